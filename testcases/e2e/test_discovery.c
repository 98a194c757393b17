/* Which files a run checks, and how it accounts for them. */
#include "testcases/support/samples.h"

static void folders_give_kernel_files_that_git_does_not_ignore(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, ".git/info/exclude", "private.cl\n");
    scratch_write(scratch, ".gitignore", "\xef\xbb\xbf/build/\r\n*.gen.cl \r\n# a.cl\r\n");
    scratch_write(scratch, "src/.gitignore", "!kept.gen.cl\n");
    const char *const kept[] = {"a.cl", "src/b.opencl", "src/build/c.clcpp", "src/kept.gen.cl"};
    const char *const ignored[] = {"build/x.cl", "src/x.gen.cl", "src/private.cl", ".cache/x.cl"};
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++) {
        scratch_write(scratch, kept[i], SOUND_KERNEL("fine"));
        scratch_write(scratch, ignored[i], RACY_KERNEL("racy"));
    }
    assert_run(scratch, "clvet check", 0, "checked 4 of 4 files\nno findings in 4 kernels");
    assert_run(scratch, "cd src && clvet check", 0, "checked 3 of 3 files");
    assert_run(scratch, "clvet check build/x.cl", 1, "[write-collision]");
}

static void the_summary_accounts_for_every_file(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, ".clvet.yaml", "version: 1\nexclude: old/\n");
    scratch_write(scratch, "good.cl", SOUND_KERNEL("good"));
    scratch_write(scratch, "broken.cl", "kernel void broken() { ( }\n");
    scratch_write(scratch, "off.cl", "#ifdef ON\n" RACY_KERNEL("off") "#endif\n");
    scratch_write(scratch, "old/racy.cl", RACY_KERNEL("racy"));
    assert_run(scratch, "clvet check", 2,
               "not checked: broken.cl\nno kernels: off.cl\nexcluded: old/racy.cl\n"
               "checked 1 of 4 files\n");
    const json_t *files = json_object_get(
        scratch_json(scratch, scratch_run(scratch, "clvet check --format json")), "files");
    assert_string_equal(json_string_value(json_array_get(json_object_get(files, "not_checked"), 0)),
                        "broken.cl");
}

static void an_empty_run_is_no_pass(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, "host.c", "int main(void) { return 0; }\n");
    assert_run(scratch, "clvet check", 2, "found no .cl");
    assert_run(scratch, "clvet check host.c", 2, "nothing was checked");
    scratch_write(scratch, "a.cl", RACY_KERNEL("a"));
    scratch_write(scratch, ".clvet.yaml", "version: 1\nexclude: a.cl\n");
    assert_run(scratch, "clvet check", 2, "excludes every kernel file");
    assert_run(scratch, "clvet check --force-exclude .", 2, "excludes every kernel file");
}

static void force_exclude_applies_to_named_files(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, ".clvet.yaml", "version: 1\nexclude: vendor\n");
    scratch_write(scratch, "vendor/a.cl", RACY_KERNEL("a"));
    scratch_write(scratch, "host.h", "int f(void);\n");
    assert_run(scratch, "clvet check vendor/a.cl", 1, "[write-collision]");
    assert_run(scratch, "clvet check --force-exclude vendor/a.cl host.h", 0, "checked 0 of 2");
}

static void standard_input_takes_a_name_and_its_configuration(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, "src/.clvet.yaml", "version: 1\ndefines: {T: int}\n");
    scratch_write(scratch, "src/k.cl", SOUND_KERNEL("saved"));
    scratch_write(scratch, "typed", "kernel void k(global T *v) " RACY_BODY);
    assert_run(scratch, "clvet check --stdin-filename src/k.cl - < typed", 1, "src/k.cl:1:35:");
    assert_run(scratch, "clvet check --stdin-filename src/new.cl < typed", 1, "src/new.cl:1:35:");
}

static void a_header_stands_for_the_kernels_that_use_it(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, ".clvet.yaml",
                  "version: 1\ninclude-paths: inc\n"
                  "overrides:\n  - {files: late.cl, preludes: front.cl}\n");
    scratch_write(scratch, "inc/inner.h", "#define AT 0\n");
    scratch_write(scratch, "inc/outer.h", "#include \"inner.h\"\n");
    scratch_write(scratch, "front.cl", "int one(void) { return 1; }\n");
    scratch_write(scratch, "late.cl",
                  "kernel void k(global int *v) { v[get_global_id(0)] = one(); }");
    scratch_write(scratch, "src/user.cl",
                  "#include <outer.h>\nkernel void u(global int *v) { v[AT] = get_global_id(0); }");
    scratch_write(scratch, "src/other.cl", SOUND_KERNEL("other"));
    assert_run(scratch, "clvet check inc/inner.h src/user.cl", 1, "1 error in 1 of 1 kernel");
    assert_run(scratch, "clvet check --force-exclude inc/inner.h", 1, "src/user.cl:2:");
    assert_run(scratch, "clvet check front.cl", 0, "no findings in 1 kernel");
    assert_run(scratch, "clvet check .clvet.yaml", 1, "checked 3 of 3 files");
}

static void progress_shows_on_a_terminal_only(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, "a.cl", SOUND_KERNEL("a"));
    scratch_write(scratch, "b.cl", SOUND_KERNEL("b"));
    assert_string_equal(scratch_run(scratch, "clvet check").err, "");
    assert_run(scratch,
               "TERM=xterm python3 -c 'import pty; pty.spawn([\"clvet\", \"check\", \"-j1\"])' "
               "< /dev/null",
               0, "\rchecking 1/2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(folders_give_kernel_files_that_git_does_not_ignore),
        SCRATCH_TEST(the_summary_accounts_for_every_file),
        SCRATCH_TEST(an_empty_run_is_no_pass),
        SCRATCH_TEST(force_exclude_applies_to_named_files),
        SCRATCH_TEST(standard_input_takes_a_name_and_its_configuration),
        SCRATCH_TEST(a_header_stands_for_the_kernels_that_use_it),
        SCRATCH_TEST(progress_shows_on_a_terminal_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
