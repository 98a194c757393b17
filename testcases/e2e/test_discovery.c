/* Which files a run checks, and how it accounts for them. */
#include "project/path.h"
#include "project/walk.h"
#include "testcases/support/samples.h"

#include <unistd.h>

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

#define NEW_REPOSITORY "unset ${!GIT_*} ${!XDG_*}; export HOME=$PWD; git init -q; "

static void git_never_ignores_a_tracked_file(void **state)
{
    scratch_write(*state, ".gitignore", "build/\n");
    scratch_write(*state, "build/deep/tracked.cl", RACY_KERNEL("a"));
    scratch_write(*state, "build/made.cl", RACY_KERNEL("b"));
    assert_run(*state, NEW_REPOSITORY "git add -f build/deep; clvet check", 1, "1 of 1 kernel");
    assert_run(*state, "PATH=$(dirname \"$(command -v clvet)\") clvet check", 1, "2 of 2 kernels");
}

static const char *random_pattern(GRand *random, Arena *arena)
{
    static const char *const openings[] = {"", "", "", "!", "!", "/", "!/", "./", "\\"},
                             *const endings[] = {"", "", "", "/", "/", " ", "\\"};
    static const char *const names[] = {"d",   "e",  "f",           "é",     "*",    "**",
                                        "***", "?",  "??",          "[d-e]", "[!d]", "[d",
                                        "d*",  "*f", "[[:alpha:]]", "",      "."};
#define PICK(list) (list)[g_rand_int_range(random, 0, G_N_ELEMENTS(list))]
    const char *text = PICK(openings);
    for (int left = g_rand_int_range(random, 1, 4); left--;)
        text = arena_printf(arena, "%s%s%s", text, PICK(names), left ? "/" : "");
    return arena_printf(arena, "%s%s", text, PICK(endings));
}

/* Each trial is a folder with the same files and a .gitignore of its own. */
static void patterns_ignore_what_git_ignores(void **state)
{
    static const char *const files[] = {"f",     "é",     "[d",  "d/f",    "d/df",
                                        "d/d/f", "d/e/é", "e/d", "e/e/d/f"};
    const Scratch *scratch = *state;
    Arena *arena = scratch->arena;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 400; trial++) {
        const char *patterns = "";
        for (int line = 0; line < 3; line++)
            patterns = arena_printf(arena, "%s%s\n", patterns, random_pattern(random, arena));
        scratch_write(scratch, arena_printf(arena, "%d/.gitignore", trial), patterns);
        for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
            scratch_write(scratch, arena_printf(arena, "%d/%s", trial, files[i]), "");
    }
    const Outcome git = scratch_run(
        scratch, NEW_REPOSITORY "git ls-files -z --others --exclude-standard | tr '\\0' '\\n' | "
                                "grep -v gitignore | LC_ALL=C sort");
    const GPtrArray *ours = walk_folder(scratch->folder, report_new(arena)).files;
    g_autoptr(GString) listed = g_string_new(NULL);
    for (guint i = 0; i < ours->len; i++)
        g_string_append_printf(listed, "%s\n", path_within(scratch->folder, ours->pdata[i]));
    scratch_write(scratch, "ours", listed->str);
    scratch_write(scratch, "git's", git.out);
    assert_in_range(ours->len, 400, 400 * (G_N_ELEMENTS(files) - 1));
    assert_run(
        scratch,
        "LC_ALL=C sort ours | diff - git?s | grep -m1 -oP '^[<>] \\K.*' | "
        "while read -r p; do echo \"$p\"; cat ${p%%/*}/.gitignore; done | grep . || echo same",
        0, "same");
}

static void kernels_that_are_passed_over_are_listed(void **state)
{
    scratch_write(*state, "elsewhere/k.cl", RACY_KERNEL("a"));
    scratch_write(*state, "app/k.cl", "#include \"used.h\"\n");
    scratch_write(*state, "app/used.h", SOUND_KERNEL("used"));
    scratch_write(*state, "app/.hidden/k.cl", RACY_KERNEL("b"));
    scratch_write(*state, "app/host.py", "text = \"\"\"" RACY_KERNEL("d") "\"\"\"\n");
    scratch_write(*state, "app/.clvet.yaml", "version: 1\nembedded: []\n");
    scratch_write(*state, "app/plain.py", "kernel = None\n");
    assert_run(*state,
               "cd app; ln -s ../elsewhere far; ln -s . near; " NEW_REPOSITORY
               "git add .; clvet check",
               0, "excluded: host.py, .hidden/k.cl, far\nchecked 1 of 4 files");
}

static void hosts_are_found_without_a_list(void **state)
{
    scratch_write(*state, "old.py", "text = '''" SOUND_KERNEL("a") "'''\n");
    assert_run(*state, "clvet check", 0, "no findings in 1 kernel");
    scratch_write(*state, "src/new.rs", "const S: &str = r\"" RACY_KERNEL("b") "\";\n");
    assert_run(*state, "clvet check", 1, "src/new.rs:1:");
    assert_run(*state, "clvet check --force-exclude src/new.rs", 1, "src/new.rs:1:");
    scratch_write(*state, ".clvet.yaml", "version: 1\nembedded: old.py\n");
    assert_run(*state, "clvet check", 0, "excluded: src/new.rs");
}

static void a_copy_of_a_kernel_file_is_passed_over_until_it_differs(void **state)
{
    scratch_write(*state, "fill.cl", "// Fills.\n" SOUND_KERNEL("fill"));
    scratch_write(*state, "fill_cl.h", "auto s = R\"(" SOUND_KERNEL("fill") ")\";\n");
    assert_run(*state, "clvet check", 0, "excluded: fill_cl.h");
    scratch_write(*state, "fill_cl.h", "auto s = R\"(" RACY_KERNEL("fill") ")\";\n");
    assert_run(*state, "clvet check", 1, "fill_cl.h:1:");
}

static void kernel_files_may_have_any_suffix(void **state)
{
    const char *text = "#define ENTRY __kernel\nENTRY void k(global int *v) " RACY_BODY "\n";
    scratch_write(*state, "a.cu", text);
    scratch_write(*state, "b.c", text);
    scratch_write(*state, ".clvet.yaml", "version: 1\nkernel-files: ['*.cu', b.c]\n");
    assert_run(*state, "clvet check", 1, "checked 2 of 2 files");
    assert_run(*state, "clvet check --force-exclude b.c", 1, "b.c:2:");
}

/* Root may read anything, unless it gives up those capabilities. */
static void an_unreadable_folder_is_not_called_missing(void **state)
{
    static const char *const commands[] = {"check",        "check shut",         "check shut/in",
                                           "init shut/in", "check shut/in/k.cl", "check listed"};
    const Scratch *scratch = *state;
    scratch_write(scratch, "shut/in/k.cl", SOUND_KERNEL("k"));
    scratch_write(scratch, "listed/.clvet.yaml",
                  "version: 1\nprograms: [{files: ../shut/in/k.cl}]\n");
    const char *user = getuid() ? "" : "setpriv --bounding-set -dac_override,-dac_read_search";
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(commands); i++) {
        const Outcome outcome = scratch_run(scratch, "chmod %s shut; %s clvet %s; chmod 700 shut",
                                            i % 2 ? "400" : "000", user, commands[i / 2]);
        assert_contains(outcome.err, "Permission denied");
    }
}

static void the_summary_accounts_for_every_file(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, ".clvet.yaml", "version: 1\nexclude: old/\nundefines: ON\n");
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
        SCRATCH_TEST(git_never_ignores_a_tracked_file),
        SCRATCH_TEST(patterns_ignore_what_git_ignores),
        SCRATCH_TEST(kernels_that_are_passed_over_are_listed),
        SCRATCH_TEST(hosts_are_found_without_a_list),
        SCRATCH_TEST(a_copy_of_a_kernel_file_is_passed_over_until_it_differs),
        SCRATCH_TEST(kernel_files_may_have_any_suffix),
        SCRATCH_TEST(an_unreadable_folder_is_not_called_missing),
        SCRATCH_TEST(the_summary_accounts_for_every_file),
        SCRATCH_TEST(an_empty_run_is_no_pass),
        SCRATCH_TEST(force_exclude_applies_to_named_files),
        SCRATCH_TEST(standard_input_takes_a_name_and_its_configuration),
        SCRATCH_TEST(a_header_stands_for_the_kernels_that_use_it),
        SCRATCH_TEST(progress_shows_on_a_terminal_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
