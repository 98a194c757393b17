/* Each conditional warning in testcases/kernels offers comments that make it go away. */
#include "rules/witness.h"
#include "testcases/support/testing.h"

#include <glob.h>
#include <string.h>

/* The file's text with the finding's comments pasted above its kernel. */
static const char *paste(const char *text, const Report *report, const Finding *finding)
{
    const char *comments = "", *heading = text;
    FOR_EACH_POINTER (const char, note, finding->notes) {
        const char *start = strstr(note, "// clvet: ");
        if (g_str_has_prefix(note, SETTLING_NOTE))
            comments =
                arena_printf(report->arena, "%s%.*s\n", comments, (int)strcspn(start, "'"), start);
    }
    FOR_EACH_POINTER (const KernelReport, kernel, report->kernels)
        for (uint32_t line = 1;
             strcmp(kernel->name, finding->kernel) == 0 && line < kernel->at.line; line++)
            heading = strchr(heading, '\n') + 1;
    return arena_printf(report->arena, "%.*s%s%s", (int)(heading - text), text, comments, heading);
}

/* Returns how many warnings the file has. */
static unsigned settle_file(const Scratch *scratch, const char *path)
{
    const char *text = scratch_read(scratch, path), *options = strstr(text, "// options:");
    options = options ? options + strlen("// options:") : "";
    options = arena_printf(scratch->arena, "%.*s", (int)strcspn(options, "\n"), options);
    const Report *report = scratch_check(scratch, path, options);
    unsigned count = 0;
    FOR_EACH_POINTER (const Finding, finding, report->findings) {
        if (finding->severity != SEVERITY_WARNING || !json_object_size(finding->witness))
            continue;
        const char *copy =
            scratch_write(scratch, strrchr(path, '/') + 1, paste(text, report, finding));
        const Report *after =
            scratch_check(scratch, copy,
                          arena_printf(scratch->arena, "%s --kernel %s", options, finding->kernel));
        if (after->problems->len || after->kernels->len != 1 || after->findings->len)
            fail_msg("%s:%u is not settled: %s", path, finding->at.line, finding->message);
        count++;
    }
    return count;
}

static void pasted_comments_settle_warnings(void **state)
{
    glob_t files;
    unsigned count = 0;
    assert_int_equal(glob(CLVET_ROOT "/testcases/kernels/*.cl*", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++)
        count += settle_file(*state, files.gl_pathv[i]);
    globfree(&files);
    assert_true(count >= 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {SCRATCH_TEST(pasted_comments_settle_warnings)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
