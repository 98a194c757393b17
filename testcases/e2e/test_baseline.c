/* `--write-baseline` and `--baseline`. */
#include "testcases/support/testing.h"

#define HEAD "kernel void shift(global int *v, global int *w)\n{\n    int i = get_global_id(0);\n"
#define RACE "    v[i] = v[i + 1];\n"

static void record(const Scratch *scratch)
{
    scratch_write(scratch, "app/src/k.cl", HEAD RACE "}\n");
    const Outcome outcome = scratch_run(scratch, "cd app; clvet check --write-baseline known.json");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "no findings beyond the baseline's 1");
}

static Outcome recheck(const Scratch *scratch, const char *text)
{
    scratch_write(scratch, "app/src/k.cl", text);
    return scratch_run(scratch, "cd app; clvet check --baseline known.json");
}

static void known_findings_may_move(void **state)
{
    record(*state);
    assert_int_equal(recheck(*state, "\xef\xbb\xbf// new\r\n\r\n" HEAD "w[i] = 0;\r\n"
                                     "\t/* old */ v[i]=v[i+1]; // fault\r\n}")
                         .status,
                     0);
    assert_int_equal(
        scratch_run(*state, "mv app moved; cd moved/src; clvet check k.cl --baseline ../known.json")
            .status,
        0);
}

static void new_faults_of_the_same_rule_fail(void **state)
{
    const char *const changes[] = {
        HEAD RACE "w[i] = w[i + 1];\n}",  /* another array */
        HEAD RACE "v[i] += v[i + 2];\n}", /* the same cause */
        HEAD RACE RACE "}",               /* the same text */
        HEAD "w[i] = w[i + 1];\n}",       /* one fixed and one made */
        HEAD RACE "}\nkernel void copy(global int *v)\n{\nint i = get_global_id(0);\n" RACE "}",
    };
    record(*state);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        const Outcome outcome = recheck(*state, changes[i]);
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.out, "[neighbor-write]");
    }
    assert_lacks(recheck(*state, changes[0]).out, "'v'");
}

static void rewriting_after_a_move_changes_nothing(void **state)
{
    record(*state);
    const char *before = scratch_read(*state, "app/known.json");
    assert_contains(before, "\"file\": \"src/k.cl\"");
    recheck(*state, "\n\n" HEAD RACE "}");
    assert_int_equal(scratch_run(*state, "clvet check --write-baseline app/known.json").status, 0);
    assert_string_equal(scratch_read(*state, "app/known.json"), before);
}

static void compile_errors_are_never_accepted(void **state)
{
    scratch_write(*state, "k.cl", HEAD "v[i] = MISSING;\n}");
    assert_int_equal(scratch_run(*state, "clvet check --write-baseline known.json").status, 2);
    assert_int_equal(scratch_run(*state, "clvet check --baseline known.json").status, 2);
}

static void other_files_are_refused_and_kept(void **state)
{
    const char *const cases[][2] = {
        {"--baseline absent.json", "absent.json: No such file"},
        {"--baseline newer.json", "version 2"},
        {"--baseline other.json", "not a baseline"},
        {"--write-baseline newer.json", "version 2"},
        {"--write-baseline k.cl", "will not overwrite k.cl"},
        {"--write-baseline absent/known.json", "cannot write absent/known.json"},
    };
    scratch_write(*state, "k.cl", HEAD RACE "}");
    scratch_write(*state, "newer.json", "{\"clvet_baseline\": 2}");
    scratch_write(*state, "other.json", "{\"version\": 1, \"findings\": []}");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Outcome outcome = scratch_run(*state, "clvet check %s", cases[i][0]);
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, cases[i][1]);
    }
    assert_string_equal(scratch_read(*state, "k.cl"), HEAD RACE "}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(known_findings_may_move),
        SCRATCH_TEST(new_faults_of_the_same_rule_fail),
        SCRATCH_TEST(rewriting_after_a_move_changes_nothing),
        SCRATCH_TEST(compile_errors_are_never_accepted),
        SCRATCH_TEST(other_files_are_refused_and_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
