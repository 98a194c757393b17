/* Checks every file in testcases/kernels against its own comments.
 *
 *     // options: --lockstep 32       once, for the whole file
 *     // expect: neighbor-write        an error is reported on this line
 *     // expect: warning barrier-divergence, out-of-bounds
 *
 * Any other finding fails the test, so a kernel with no such comment is a near-miss that must stay
 * silent, and must be fully analysed. */
#include "testcases/support/testing.h"

#include <glob.h>
#include <string.h>

static GHashTable *expectations_in(char **lines, Arena *arena)
{
    GHashTable *expected = arena_table(arena, g_str_hash, g_str_equal);
    for (guint line = 0; lines[line]; line++) {
        const char *comment = strstr(lines[line], "// expect:");
        g_auto(GStrv) rules = g_strsplit(comment ? comment + strlen("// expect:") : "", ",", -1);
        for (char **rule = rules; *rule; rule++)
            g_hash_table_add(expected, arena_printf(arena, "%u: %s", line + 1, g_strstrip(*rule)));
    }
    return expected;
}

static int setup(void **state)
{
    const char *path = *state;
    const int result = scratch_setup(state);
    const Scratch *scratch = *state;
    scratch_write(scratch, "path", path);
    return result;
}

static void findings_match_comments(void **state)
{
    const Scratch *scratch = *state;
    const char *path = scratch_read(scratch, "path"), *text = scratch_read(scratch, path);
    const char *options = strstr(text, "// options:");
    options = options ? options + strlen("// options:") : "";
    const Report *report = scratch_check(
        scratch, path, arena_printf(scratch->arena, "%.*s", (int)strcspn(options, "\n"), options));
    GHashTable *expected = expectations_in(
        arena_adopt(scratch->arena, g_strsplit(text, "\n", -1), (GDestroyNotify)g_strfreev),
        scratch->arena);
    const char *wrong = "";
    for (guint i = 0; i < report->findings->len; i++) {
        const Finding *finding = report->findings->pdata[i];
        const char *key = arena_printf(scratch->arena, "%u: %s%s", finding->at.line,
                                       finding->severity == SEVERITY_WARNING ? "warning " : "",
                                       finding->rule->name);
        if (!g_hash_table_remove(expected, key))
            wrong = arena_printf(scratch->arena, "%sunexpected at %s (%s)\n", wrong, key,
                                 finding->message);
    }
    const char **missing =
        arena_adopt(scratch->arena, g_hash_table_get_keys_as_array(expected, NULL), g_free);
    for (; *missing; missing++)
        wrong = arena_printf(scratch->arena, "%smissing at %s\n", wrong, *missing);
    FOR_EACH (Remark, problem, report->problems)
        wrong = arena_printf(scratch->arena, "%s%s\n", wrong, problem->text);
    if (*wrong)
        fail_msg("%s\n%s", path, wrong);
    assert_true(report->kernels->len > 0);
}

int main(void)
{
    glob_t files;
    if (glob(CLVET_ROOT "/testcases/kernels/*.cl*", 0, NULL, &files) != 0)
        return 1;
    g_autofree struct CMUnitTest *tests = g_new0(struct CMUnitTest, files.gl_pathc);
    for (size_t i = 0; i < files.gl_pathc; i++)
        tests[i] = (struct CMUnitTest){strrchr(files.gl_pathv[i], '/') + 1, findings_match_comments,
                                       setup, scratch_teardown, files.gl_pathv[i]};
    const int failures = _cmocka_run_group_tests("kernels", tests, files.gl_pathc, NULL, NULL);
    globfree(&files);
    return failures != 0;
}
