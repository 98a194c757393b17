/* Assumptions: reading them, and finding arguments that meet them. */
#include "testcases/support/testing.h"

#include "analyzer/source/expression.h"

static void expressions_follow_c(void **state)
{
    static const struct {
        const char *text;
        long double value;
    } cases[] = {{"1 + 2 * 3 << 1", 14}, {"7 / 2", 3},
                 {"7 / 2.0f", 3.5},      {"-7 % 4", -3},
                 {"0x10u | 010", 24},    {"1 < 2 == 1", 1},
                 {"~5 & 7 ^ 1", 3},      {"!3 || 0 ? 8 : 9", 9},
                 {"1 / 0", 0},           {"18446744073709551615 > 1", 1}};
    const Scratch *scratch = *state;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Expression *expression = expression_parse(cases[i].text, scratch->arena, NULL);
        if (!expression || expression_evaluate(expression, NULL).value != cases[i].value)
            fail_msg("%s", cases[i].text);
    }
}

static void malformed_and_oversized_expressions_are_refused(void **state)
{
    const Scratch *scratch = *state;
    g_autofree char *deep = g_strnfill(MAX_EXPRESSION_DEPTH + 1, '(');
    g_autofree char *huge = g_strnfill(MAX_EXPRESSION_BYTES + 1, '1');
    const char *const cases[] = {
        "", "n +", "(n", "n m", "n ? 1", "n @ 2", "1e309", "18446744073709551616", deep, huge};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_null(expression_parse(cases[i], scratch->arena, NULL));
}

/* Seeded conditions that a hidden pair of values meets; the launch found must meet them too. */
static void launches_meet_their_assumptions(void **state)
{
    const Scratch *scratch = *state;
    const char *path = scratch_write(
        scratch, "k.cl",
        "kernel void k(global int *v, int a, long b) { v[get_global_id(0)] = a + b; }\n");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 12; round++) {
        const int step = g_rand_int_range(random, 2, 40),
                  a = step * g_rand_int_range(random, 3, 900),
                  b = g_rand_int_range(random, -500, 500);
        const Report *report = scratch_check(
            scratch, path,
            arena_printf(scratch->arena,
                         "--assume 'a %% %d == 0 && a >= %d' --assume 'a + 2 * b <= %d'", step,
                         a - 1, a + 2 * b));
        json_int_t x = 0, y = 0;
        assert_int_equal(report->kernels->len, 1);
        assert_int_equal(json_unpack(((KernelReport *)report->kernels->pdata[0])->details,
                                     "{s{s{sI sI}}}", "launch", "arguments", "a", &x, "b", &y),
                         0);
        assert_true(x % step == 0 && x >= a - 1 && x + 2 * y <= a + 2 * b);
    }
}

/* The search for values once took hours to give up on the first of these. */
static void long_assumptions_are_settled(void **state)
{
    const Scratch *scratch = *state;
    const char *path = scratch_write(
        scratch, "k.cl", "kernel void k(global int *v, int a) { v[get_global_id(0)] = a; }\n");
    g_autoptr(GString) impossible = g_string_new("--assume='0>0"), choice = g_string_new("a==7000");
    for (int i = 1; i < 1000; i++) {
        g_string_append(impossible, "+a*a");
        g_string_append_printf(choice, "||a==%d", 7000 + i);
    }
    const Report *report = scratch_check(scratch, path, g_string_append_c(impossible, '\'')->str);
    assert_int_equal(report->problems->len, 1);
    assert_contains(g_array_index(report->problems, Remark, 0).text, "found no argument values");
    assert_false(report_failed(
        scratch_check(scratch, path, arena_printf(scratch->arena, "--assume='%s'", choice->str))));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(expressions_follow_c),
        SCRATCH_TEST(malformed_and_oversized_expressions_are_refused),
        SCRATCH_TEST(launches_meet_their_assumptions), SCRATCH_TEST(long_assumptions_are_settled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
