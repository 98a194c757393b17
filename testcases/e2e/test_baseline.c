/* `--write-baseline` and `--baseline`. */
#include "testcases/support/testing.h"

#include <string.h>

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

static void accept_all(const Scratch *scratch, const char *text)
{
    scratch_write(scratch, "app/src/k.cl", text);
    assert_run(scratch, "cd app; clvet check --write-baseline known.json", 0, "the baseline's");
    const Outcome again = recheck(scratch, text);
    assert_int_equal(again.status, 0);
    assert_string_equal(again.err, "");
}

static void a_helper_is_known_by_its_array_and_its_callers(void **state)
{
#define BUMP "void bump(global int *p, int at) { p[at]++; }\n" HEAD
    accept_all(*state, BUMP "bump(w, i);\nbump(v, 0);\n}");
    const Outcome other = recheck(*state, BUMP "bump(w, i & 7);\nbump(v, 0);\n}");
    assert_contains(other.out, "'w'");
    assert_lacks(other.out, "'v'");
    assert_int_equal(recheck(*state, BUMP "bump(w, i);\nbump(v, i / 4);\n}").status, 1);
    accept_all(*state, BUMP "global int *p = v;\nbump(p, i / 2);\n}");
    assert_int_equal(recheck(*state, BUMP "global int *p = w;\nbump(p, i / 2);\n}").status, 1);
}

static void a_warning_is_new_as_an_error_but_not_the_reverse(void **state)
{
#define LEAVE(test)                                                                                \
    HEAD "bool done = " test ";\nif (done) return;\nbarrier(CLK_LOCAL_MEM_FENCE);\nv[i] = 0;\n}"
    accept_all(*state, LEAVE("w[i] > 0"));
    assert_contains(recheck(*state, LEAVE("i % 2")).out, "error: only part");
    accept_all(*state, LEAVE("i % 2"));
    assert_int_equal(recheck(*state, LEAVE("w[i] > 0")).status, 0);
}

static void a_new_race_between_known_lines_fails(void **state)
{
#define PHASES(between)                                                                            \
    "kernel void k(global int *v, local int *t)\n{\nint me = get_local_id(0), sum = 0;\n"          \
    "t[me] = 1;\nsum += t[me ^ 1];\n" between                                                      \
    "\nt[me] = 2;\nv[get_global_id(0)] = sum + t[me ^ 1];\n}"
    accept_all(*state, PHASES("barrier(CLK_LOCAL_MEM_FENCE);"));
    assert_int_equal(recheck(*state, PHASES("")).status, 1);
}

static void an_incomplete_kernel_is_known_only_while_its_code_stays(void **state)
{
#define OPAQUE(step, helper, body)                                                                 \
    "#define STEP " step "\n#define NEXT(x) (x + STEP)\nvoid hidden(global int *p);\n"             \
    "int at(int i) { return " helper "; }\n" HEAD "hidden(v);\n" body "\n}\n"
    accept_all(*state, OPAQUE("1", "NEXT(i)", "w[at(i)] = 0;"));
    assert_int_equal(recheck(*state, "#define UNUSED 1\n" OPAQUE(
                                         "1 // one", "NEXT( i )",
                                         "/* a\nb */ w[at(i)]\n=0;") "kernel void other(void) {}")
                         .status,
                     0);
    const char *const changes[] = {OPAQUE("2", "NEXT(i)", "w[at(i)] = 0;"),
                                   OPAQUE("1", "NEXT(i) + 1", "w[at(i)] = 0;"),
                                   OPAQUE("1", "NEXT(i)", "w[at(i)] = 1;")};
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        const Outcome outcome = recheck(*state, changes[i]);
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.out, "[analysis-incomplete]");
    }
}

static void an_entry_grows_with_its_statements_and_not_their_pairs(void **state)
{
    g_autoptr(GString) text = g_string_new(HEAD);
    for (int line = 1; line <= 30; line++)
        g_string_append_printf(text, "v[i + %d] = v[i + %d];\n", line, line + 1);
    accept_all(*state, g_string_append(text, "}")->str);
    assert_in_range(strlen(scratch_read(*state, "app/known.json")), 1, 30 * 200);
}

static void a_failed_run_drops_no_entry(void **state)
{
    record(*state);
    const char *before = scratch_read(*state, "app/known.json");
    assert_run(*state, "cd app; clvet check --write-baseline known.json absent.cl", 2,
               "left as it was");
    scratch_write(*state, "app/src/k.cl", HEAD RACE);
    assert_run(*state, "cd app; clvet check --write-baseline known.json", 2, "left as it was");
    assert_string_equal(scratch_read(*state, "app/known.json"), before);
}

static void stale_entries_are_named_if_they_were_looked_for(void **state)
{
    const char *const blind[] = {"lib", "lib/calm.cl", "--kernel calm", "--ignore neighbor-write",
                                 "--exclude src"};
    scratch_write(*state, "app/lib/calm.cl", "kernel void calm(void) {}");
    record(*state);
    const Outcome repaired = recheck(*state, HEAD "}");
    assert_int_equal(repaired.status, 0);
    assert_contains(repaired.err, "known.json: warning: an entry no longer matches");
    assert_contains(repaired.err, "src/k.cl: shift: 'v'");
    for (size_t i = 0; i < G_N_ELEMENTS(blind); i++)
        assert_string_equal(
            scratch_run(*state, "cd app; clvet check --baseline known.json %s", blind[i]).err, "");
    assert_lacks(recheck(*state, "broken").err, "no longer matches");
    assert_run(*state, "cd app; rm src/k.cl; clvet check --baseline known.json", 0,
               "no longer matches");
    assert_string_equal(scratch_run(*state, "cd app; clvet check --baseline known.json lib").err,
                        "");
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
        {"--baseline newer.json", "version 3"},
        {"--baseline other.json", "not a baseline"},
        {"--write-baseline newer.json", "version 3"},
        {"--write-baseline k.cl", "will not overwrite k.cl"},
        {"--write-baseline absent/known.json", "cannot write absent/known.json"},
    };
    scratch_write(*state, "k.cl", HEAD RACE "}");
    scratch_write(*state, "newer.json", "{\"clvet_baseline\": 3}");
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
        SCRATCH_TEST(a_helper_is_known_by_its_array_and_its_callers),
        SCRATCH_TEST(a_warning_is_new_as_an_error_but_not_the_reverse),
        SCRATCH_TEST(a_new_race_between_known_lines_fails),
        SCRATCH_TEST(an_incomplete_kernel_is_known_only_while_its_code_stays),
        SCRATCH_TEST(an_entry_grows_with_its_statements_and_not_their_pairs),
        SCRATCH_TEST(a_failed_run_drops_no_entry),
        SCRATCH_TEST(stale_entries_are_named_if_they_were_looked_for),
        SCRATCH_TEST(compile_errors_are_never_accepted),
        SCRATCH_TEST(other_files_are_refused_and_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
