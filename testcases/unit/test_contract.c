/* What a kernel requires of its host, and the conditions of its findings. The kernels in
 * testcases/kernels state both in comments above their headings:
 *
 *     // requires: layout pitch >= width    all of its `requires`, in order, each after its kind
 *     // requires: nothing
 *     // says: unless n % 4 == 0            a part of the message or the notes of a finding
 *
 * test_kernels.c checks where the findings are. */
#include "testcases/support/testing.h"

#include <glob.h>
#include <string.h>

#define PITCHED                                                                                    \
    "kernel void pitched(global float *m, int width, int pitch)\n"                                 \
    "{ if (get_global_id(0) < width) m[get_global_id(1) * pitch + get_global_id(0)]++; }\n"

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

/* A line for each requirement of a kernel, as the comments have them. */
static const char *requirements_of(const json_t *report, const char *name, Arena *arena)
{
    const json_t *kernels = json_object_get(report, "kernels");
    for (size_t k = 0; k < json_array_size(kernels); k++) {
        const json_t *kernel = json_array_get(kernels, k),
                     *all = json_object_get(kernel, "requires");
        if (strcmp(text_at(kernel, "name"), name) != 0)
            continue;
        const char *text = json_array_size(all) ? "" : "nothing\n";
        for (size_t i = 0; i < json_array_size(all); i++)
            text = arena_printf(arena, "%s%s %s\n", text, text_at(json_array_get(all, i), "kind"),
                                text_at(json_array_get(all, i), "condition"));
        return text;
    }
    return "no such kernel\n";
}

/* The messages and notes of a kernel's findings. */
static const char *findings_of(const json_t *report, const char *name, Arena *arena)
{
    const json_t *findings = json_object_get(report, "findings");
    const char *text = "";
    for (size_t f = 0; f < json_array_size(findings); f++) {
        const json_t *finding = json_array_get(findings, f),
                     *notes = json_object_get(finding, "notes");
        if (g_strcmp0(text_at(finding, "kernel"), name) != 0)
            continue;
        text = arena_printf(arena, "%s%s\n", text, text_at(finding, "message"));
        for (size_t i = 0; i < json_array_size(notes); i++)
            text = arena_printf(arena, "%s%s\n", text, json_string_value(json_array_get(notes, i)));
    }
    return text;
}

static const char *after_prefix(const char *line, const char *prefix)
{
    return g_str_has_prefix(line, prefix) ? line + strlen(prefix) : NULL;
}

/* Appends what differs from a file's comments to `wrong`. Returns how many kernels have any. */
static unsigned check_file(const Scratch *scratch, const char *path, GString *wrong)
{
    Arena *arena = scratch->arena;
    const char *text = scratch_read(scratch, path), *required = "", *said = NULL;
    if (!strstr(text, "// requires: ") && !strstr(text, "// says: "))
        return 0;
    scratch_write(scratch, "k.cl", text);
    const json_t *report = scratch_json(scratch, scratch_run(scratch, "clvet check --format json"));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    unsigned count = 0;
    for (char **line = lines; *line; line++) {
        const char *requirement = after_prefix(*line, "// requires: "),
                   *heading = after_prefix(*line, "kernel void ");
        required = requirement ? arena_printf(arena, "%s%s\n", required, requirement) : required;
        said = said ? said : after_prefix(*line, "// says: ");
        if (!heading)
            continue;
        const char *name = arena_printf(arena, "%.*s", (int)strcspn(heading, "("), heading),
                   *requirements = requirements_of(report, name, arena),
                   *findings = findings_of(report, name, arena);
        if (*required && strcmp(requirements, required) != 0)
            g_string_append_printf(wrong, "%s requires\n%sand not\n%s", name, requirements,
                                   required);
        if (said && !strstr(findings, said))
            g_string_append_printf(wrong, "%s does not say \"%s\" in\n%s", name, said, findings);
        count += *required || said;
        required = "";
        said = NULL;
    }
    return count;
}

static void reports_match_comments(void **state)
{
    const Scratch *scratch = *state;
    glob_t files;
    assert_int_equal(glob(CLVET_ROOT "/testcases/kernels/*.cl", 0, NULL, &files), 0);
    g_autoptr(GString) wrong = g_string_new(NULL);
    unsigned count = 0;
    for (size_t i = 0; i < files.gl_pathc; i++)
        count += check_file(scratch, files.gl_pathv[i], wrong);
    globfree(&files);
    if (wrong->len)
        fail_msg("%s", wrong->str);
    assert_true(count > 0);
}

static void plain_kernels_require_nothing(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, "k.cl",
                  "kernel void unguarded(global float *v) { v[get_global_id(0)]++; }\n"
                  "kernel void saxpy(global const float *x, global float *y, float a, int n)\n"
                  "{ int i = get_global_id(0); if (i < n) y[i] += a * x[i]; }\n"
                  "kernel void strided(global float *v, int n)\n"
                  "{ for (int i = get_global_id(0); i < n; i += get_global_size(0)) v[i]++; }\n");
    const json_t *report = scratch_json(scratch, scratch_run(scratch, "clvet check --format json"));
    assert_string_equal(requirements_of(report, "unguarded", scratch->arena), "nothing\n");
    assert_string_equal(requirements_of(report, "saxpy", scratch->arena), "nothing\n");
    assert_string_equal(requirements_of(report, "strided", scratch->arena), "nothing\n");
}

/* A host that pads its launch passes each size for the kernel to test, even a size of 1. */
static void a_dimension_that_is_only_tested_has_one_work_item(void **state)
{
    scratch_write(*state, "k.cl",
                  "kernel void padded(global float *v, int size_x, int size_y)\n"
                  "{ int x = get_global_id(0), y = get_global_id(1);\n"
                  "  if (x < size_x && y < size_y) v[x]++; }\n");
    assert_run(*state, "clvet check -v", 0, "requires get_global_size(1) == 1");
}

/* The rows of the tile are read up to `side`, so the group that fills them is that wide. */
static void a_group_fills_the_rows_of_its_tile(void **state)
{
    scratch_write(*state, "k.cl",
                  "kernel void sums(global const float *a, global float *c, local float *t,\n"
                  "                 int side, int n) {\n"
                  "  int x = get_local_id(0), y = get_local_id(1);\n"
                  "  float sum = 0;\n"
                  "  for (int base = 0; base < n; base += side) {\n"
                  "    t[y * side + x] = a[get_global_id(1) * n + base + x];\n"
                  "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                  "    for (int k = 0; k < side; k++) sum += t[y * side + k];\n"
                  "    barrier(CLK_LOCAL_MEM_FENCE); }\n"
                  "  c[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum; }\n");
    assert_run(*state, "clvet check -v", 0, "get_local_size(0) >= side");
}

static void verbose_output_shows_requirements(void **state)
{
    scratch_write(*state, "k.cl", PITCHED);
    assert_run(*state, "clvet check -v", 0, "requires pitch >= width");
    assert_lacks(scratch_run(*state, "clvet check 2>&1").out, "requires");
}

static void stated_arguments_replace_a_requirement(void **state)
{
    scratch_write(*state, "k.cl", PITCHED);
    const Outcome kept = scratch_run(*state, "clvet check -v --arg width=8 --arg pitch=8 2>&1");
    assert_int_equal(kept.status, 0);
    assert_lacks(kept.out, "pitch >= width");
    assert_run(*state, "clvet check --arg width=8 --arg pitch=7", 1, "[write-collision]");
}

static void hover_shows_requirements(void **state)
{
    scratch_write(*state, "k.cl", PITCHED);
    scratch_write(
        *state, "hover.py",
        "from pathlib import Path\n"
        "from lsp_client import Client\n"
        "client, path = Client('clvet'), Path('k.cl').resolve()\n"
        "client.open(path, path.read_text())\n"
        "reply = client.request('textDocument/hover',\n"
        "    textDocument={'uri': path.as_uri()}, position={'line': 0, 'character': 12})\n"
        "print(reply['result']['contents']['value'].replace('\\\\', ''))\n"
        "client.stop()\n");
    assert_run(*state, "PYTHONPATH='" CLVET_ROOT "/testcases/support' python3 -B hover.py", 0,
               "- requires: pitch >= width");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(reports_match_comments),
        SCRATCH_TEST(plain_kernels_require_nothing),
        SCRATCH_TEST(a_dimension_that_is_only_tested_has_one_work_item),
        SCRATCH_TEST(a_group_fills_the_rows_of_its_tile),
        SCRATCH_TEST(verbose_output_shows_requirements),
        SCRATCH_TEST(stated_arguments_replace_a_requirement),
        SCRATCH_TEST(hover_shows_requirements),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
