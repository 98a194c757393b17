/* Help, the options that only shape a run, and what the usual slips get told. */
#include "testcases/support/samples.h"

static void slips_are_refused_with_what_was_meant(void **state)
{
    static const char *const cases[][2] = {
        {"chcek a.cl", "did you mean 'check'?"},
        {"a.cl", "did you mean 'clvet check a.cl'?"},
        {"lint", "'clvet --help' lists the commands"},
        {"--verison", "did you mean '--version'?"},
        {"--fix", "as in 'clvet check --fix'"},
        {"check --local_size=16", "unknown option '--local_size'; did you mean '--local-size'?"},
        {"check --output-format json", "did you mean '--format'?"},
        {"check -output report", "did you mean '--output'?"},
        {"check -O2", "unknown option '-O2'; 'clvet check --help' lists the options"},
        {"check --fix=no", "--fix takes no value"},
        {"check --format brief", "unknown format 'brief'"},
        {"check --format", "--format needs a value: text|json"},
        {"check --color yes", "auto, always or never"},
        {"check -cl-std CL2.0", "as in -cl-std=CL2.0"},
        {"check --select neighbour-write", "did you mean 'neighbor-write'?"},
        {"check --select all", "did you mean 'ALL'?"},
        {"check --kernel b", "no such kernel: a.cl\n"},
        {"check --kernel ''", "no kernel is named ''"},
        {"check ''", "a path is empty"},
        {"check --fix --stdin-filename a.cl < a.cl", "--diff prints"},
        {"check --diff --write-baseline known.json", "changes nothing"},
        {"explain missing_barrier", "did you mean 'missing-barrier'?"},
        {"init --froce", "did you mean '--force'?"},
        {"init absent", "there is no folder 'absent'"},
        {"--version > /dev/full", "No space left"},
    };
    const Scratch *scratch = *state;
    scratch_write(scratch, "a.cl", SOUND_KERNEL("a"));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_run(scratch, arena_printf(scratch->arena, "clvet %s", cases[i][0]), 2, cases[i][1]);
    assert_string_equal(scratch_run(scratch, "ls -A").out, "a.cl\n");
}

static void the_usual_spellings_work(void **state)
{
    scratch_write(*state, "-k.cl", SOUND_KERNEL("a") SOUND_KERNEL("b") RACY_KERNEL("c"));
    assert_run(*state, "clvet -V", 0, "clvet " CLVET_VERSION);
    assert_run(*state, "clvet help init", 0, "--force");
    assert_run(*state, "clvet explain fp-", 0, "\n# fp-order\n");
    assert_run(*state, "clvet init -j1", 0, "wrote");
    assert_run(*state, "clvet check --kernel 'a, b' -oreport -- -k.cl; cat report", 0,
               "no findings in 2 kernels");
}

static void help_is_narrow_ascii_and_lists_what_applies(void **state)
{
    assert_run(
        *state,
        "for c in $(clvet --help | grep -oP '^  \\K[a-z]+'); do clvet $c --help; done > all; "
        "! LC_ALL=C grep -P '.{101}|[^ -~]' all && grep -c ^Usage all",
        0, "7\n");
    const char *run = scratch_run(*state, "clvet run --help").out;
    assert_contains(run, "--lockstep");
    assert_lacks(run, "--global-size");
}

static void exclude_leaves_files_out(void **state)
{
    scratch_write(*state, "src/a.cl", SOUND_KERNEL("a"));
    scratch_write(*state, "src/old/b.cl", RACY_KERNEL("b"));
    assert_run(*state, "clvet check --exclude old", 0, "excluded: src/old/b.cl\n");
    assert_run(*state, "mkdir x; cd x; clvet check --exclude ../src/old ../src", 0, "1 of 2 files");
    assert_run(*state, "clvet check --exclude old src/old/b.cl", 1, "[write-collision]");
    assert_run(*state, "clvet check --exclude '*.cl'", 2, "every kernel file here is excluded");
}

static void the_colour_option_wins_over_the_environment(void **state)
{
    scratch_write(*state, "a.cl", RACY_KERNEL("a"));
    assert_run(*state, "NO_COLOR=1 clvet check --color=always", 1, "\033[1;31merror:");
    assert_lacks(scratch_run(*state, "FORCE_COLOR=1 clvet check --color never").out, "\033");
}

#define ON_TERMINAL "python3 -c 'import pty; pty.spawn([\"clvet\", \"check\"])' < /dev/null"

static void a_terminal_is_told_of_fixes(void **state)
{
    scratch_write(*state, "a.cl", RACY_KERNEL("a"));
    assert_lacks(scratch_run(*state, ON_TERMINAL).out, "--fix");
    scratch_write(*state, "b.cl", "bool inside(int x) { return 0 < x < 9; }\n" SOUND_KERNEL("b"));
    assert_run(*state, ON_TERMINAL, 0, "--fix may cure 1 of these");
    assert_lacks(scratch_run(*state, "clvet check 2>&1").out, "--fix");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(slips_are_refused_with_what_was_meant),
        SCRATCH_TEST(the_usual_spellings_work),
        SCRATCH_TEST(help_is_narrow_ascii_and_lists_what_applies),
        SCRATCH_TEST(exclude_leaves_files_out),
        SCRATCH_TEST(the_colour_option_wins_over_the_environment),
        SCRATCH_TEST(a_terminal_is_told_of_fixes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
