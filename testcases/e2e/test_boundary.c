/* What a repository's files can make clvet read and write. `repo` is the work tree, and `private`
 * lies beside it. */
#include "testcases/support/samples.h"

#define SECRET "hunter_2_token"
#define IN_REPO "cd repo; "
#define STEPPER                                                                                    \
    "kernel void k(global int *v) { v[get_global_id(0)] = v[get_global_id(0) + STEP]; }\n"
#define FIXABLE                                                                                    \
    "kernel void k(global int *v) { v[get_global_id(0)] = 0 < v[get_global_id(0)] < 9; }"

static int setup(void **state)
{
    const int result = scratch_setup(state);
    g_unsetenv("CLVET_ALLOW_PATH");
    scratch_write(*state, "private/secret.h", SECRET " oops;\n");
    scratch_write(*state, "private/step.h", "#define STEP 1\n");
    scratch_write(*state, "repo/.git/config", SECRET " oops;\n");
    scratch_write(*state, "repo/k.cl", SOUND_KERNEL("k"));
    return result;
}

static void assert_refused(const Scratch *scratch, const char *command)
{
    const Outcome outcome = scratch_run(scratch, IN_REPO "{ %s; } 2>&1", command);
    assert_lacks(outcome.out, SECRET);
    assert_contains(outcome.out, "--allow-path");
    assert_int_equal(outcome.status, 2);
}

static void no_directive_reads_outside(void **state)
{
    const Scratch *scratch = *state;
    const char *const openings[] = {
        "#include \"../private/secret.h\"",
        arena_printf(scratch->arena, "#include <%s/private/secret.h>", scratch->folder),
        "#define S(x) #x\n#define IN(x) S(../private/x.h)\n#include IN(secret)",
        "%:/**/incl\\\nude \"../private/pipe\"",
        "#include \"link.h\"",
        "#include \"linked/secret.h\"",
        "#include \"linked/../private/secret.h\"",
        "#include \".git/config\"",
        "#include \"/proc/self/environ\"",
        "#if __has_include(\"../private/secret.h\")\n#endif",
        "constant char text[] = {\n#embed \"../private/secret.h\"\n};",
    };
    scratch_run(scratch, IN_REPO "ln -s ../private/secret.h link.h; ln -s ../private linked; "
                                 "mkfifo ../private/pipe");
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++) {
        scratch_write(scratch, "repo/k.cl",
                      arena_printf(scratch->arena, "%s\n" SOUND_KERNEL("k"), openings[i]));
        assert_refused(scratch, "clvet check");
    }
    scratch_write(scratch, "repo/k.cl", "#include \"../private/secret.h\"\n" SOUND_KERNEL("k"));
    assert_refused(scratch, "clvet check - < k.cl");
    assert_refused(scratch, "clvet check --fix");
    assert_refused(scratch, "cd ..; clvet check repo/k.cl");
    assert_refused(scratch, "clvet init; cat .clvet.yaml; clvet check");
}

static void a_line_mark_quotes_nothing_outside(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, "repo/k.cl",
                  arena_printf(scratch->arena, "%%:/**/line 1 \"%s/private/secret.h\"\nint = ;\n",
                               scratch->folder));
    const Outcome outcome = scratch_run(scratch, IN_REPO "clvet check 2>&1");
    assert_contains(outcome.out, "[compile-error]");
    assert_lacks(outcome.out, SECRET);
}

/* libclang takes a file that is skipped to be empty under every name, but the child does not. */
static void the_clang_child_is_confined_too(void **state)
{
    scratch_write(*state, "repo/.clvet.yaml", "version: 1\nskip-includes: door.h\n");
    scratch_write(*state, "repo/door.h", "#include \"../private/step.h\"\n");
    scratch_write(*state, "repo/k.cl",
                  "#include \"twin.h\"\n#ifndef STEP\n#define STEP 0\n#endif\n" STEPPER);
    const Outcome outcome = scratch_run(*state, IN_REPO "ln -s door.h twin.h; clvet check 2>&1");
    assert_lacks(outcome.out, "[neighbor-write]");
    assert_int_equal(outcome.status, 2);
}

static void no_configuration_reads_outside(void **state)
{
    static const char *const settings[] = {
        "preludes: ../private/secret.h",
        "include-paths: ../private\npreludes: secret.h",
        "options: -I../private -include secret.h",
        "programs: [{files: [../private/secret.h, k.cl]}]",
        "programs: [{folder: ../private, files: [../repo/k.cl, secret.h]}]",
    };
    const Scratch *scratch = *state;
    scratch_write(scratch, "private/.git/HEAD", "");
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        scratch_write(scratch, "repo/.clvet.yaml",
                      arena_printf(scratch->arena, "version: 1\n%s\n", settings[i]));
        assert_refused(scratch, "clvet check");
        assert_refused(scratch, "clvet check k.cl");
    }
    scratch_write(scratch, "private/keys.yaml", "version: 1\n" SECRET ": 1\n");
    assert_refused(scratch, "ln -sf ../private/keys.yaml .clvet.yaml; clvet check");
}

static void a_link_is_not_named_by_its_name(void **state)
{
    scratch_write(*state, "repo/k.cl", "#include <secret.h>\n" SOUND_KERNEL("k"));
    scratch_run(*state, IN_REPO "ln -s ../private include; ln -s ../private/secret.h link.cl");
    assert_refused(*state, "clvet check link.cl");
    assert_refused(*state, "clvet check include/secret.h");
    assert_refused(*state, "clvet check include");
    assert_refused(*state, "clvet check -I include k.cl");
    assert_refused(*state, "clvet check --baseline link.cl");
}

static void what_the_user_names_is_read(void **state)
{
    static const char *const commands[] = {
        "clvet check --allow-path ../private --cache cache",
        "CLVET_ALLOW_PATH=/absent:../private clvet check",
        "clvet check -I ../private",
        "clvet check -include ../private/step.h",
        "clvet init --allow-path ../private; clvet check --allow-path ..",
        "ln -s repo ../alias; cd ../alias; clvet check --allow-path ../private",
    };
    const Scratch *scratch = *state;
    scratch_write(scratch, "repo/k.cl", "#include \"../private/step.h\"\n" STEPPER);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        assert_run(scratch, arena_printf(scratch->arena, IN_REPO "%s", commands[i]), 1,
                   "[neighbor-write]");
    assert_refused(scratch, "clvet check --cache cache");
    assert_refused(scratch, "clvet check --allow-path ../priv");
    assert_run(scratch, "rm -r repo/.git; clvet check repo", 1, "[neighbor-write]");
}

static void submodules_and_inner_links_are_inside(void **state)
{
    scratch_write(*state, "repo/.gitmodules", "");
    scratch_write(*state, "repo/real.h", "#define STEP 1\n");
    scratch_write(*state, "repo/sub/.git", "gitdir: ../.git/modules/sub\n");
    scratch_write(*state, "repo/sub/k.cl", "#include \"link.h\"\n" STEPPER);
    assert_run(*state, "cd repo/sub; ln -s ../real.h link.h; clvet check k.cl", 1,
               "[neighbor-write]");
}

static void nothing_is_written_through_a_link(void **state)
{
    static const char *const commands[] = {
        "clvet check -o file",
        "clvet check -o folder/new",
        "ln -s ../private/new dangling; clvet check -o dangling",
        "ln -s .git/config inner; clvet check -o inner",
        "clvet check --write-baseline file",
        "clvet check --cache folder/cache",
        "clvet check --save-experiments folder",
        "ln -s ../private/fixable.cl link.cl; clvet check --fix link.cl",
        "clvet check --fix --allow-path ../private link.cl",
        "ln -s file .clvet.yaml; clvet init --force",
    };
    scratch_write(*state, "private/fixable.cl", FIXABLE);
    scratch_run(*state, IN_REPO "ln -s ../private/secret.h file; ln -s ../private folder");
    const char *const look = "find private; cat private/* repo/.git/config";
    const char *before = scratch_run(*state, "%s", look).out;
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        assert_refused(*state, commands[i]);
        assert_string_equal(scratch_run(*state, "%s", look).out, before);
    }
    assert_run(*state, IN_REPO "rm .clvet.yaml; clvet check k.cl -o ../report; cat ../report", 0,
               "no findings");
}

static void an_experiment_holds_and_names_nothing_outside(void **state)
{
    scratch_write(*state, "repo/k.cl",
                  "#ifdef SOME_DEVICE\n#include \"../private/secret.h\"\n"
                  "%:/**/inc\\\nlude NAME\n#endif\n" RACY_KERNEL("k"));
    const Outcome outcome =
        scratch_run(*state, IN_REPO "clvet check --save-experiments saved >&2; cat saved/*");
    assert_lacks(outcome.out, SECRET);
    assert_contains(outcome.out, "#error clvet could not paste in: include");
    assert_contains(outcome.out, "%:/**/error clvet could not paste in: inc");
}

#define BOUNDARY_TEST(test) cmocka_unit_test_setup_teardown(test, setup, scratch_teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        BOUNDARY_TEST(no_directive_reads_outside),
        BOUNDARY_TEST(a_line_mark_quotes_nothing_outside),
        BOUNDARY_TEST(the_clang_child_is_confined_too),
        BOUNDARY_TEST(no_configuration_reads_outside),
        BOUNDARY_TEST(a_link_is_not_named_by_its_name),
        BOUNDARY_TEST(what_the_user_names_is_read),
        BOUNDARY_TEST(submodules_and_inner_links_are_inside),
        BOUNDARY_TEST(an_experiment_holds_and_names_nothing_outside),
        BOUNDARY_TEST(nothing_is_written_through_a_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
