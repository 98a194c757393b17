/* The builtins table against clang's own header, and the model's arithmetic. */
#include "testcases/support/testing.h"

#include "analyzer/model/builtins.h"

#include <math.h>
#include <string.h>

/* Lines of "name(parameters)" for every function that opencl-c.h declares. */
static char **declarations(const Scratch *scratch, const char *standard)
{
    const Outcome outcome = scratch_run(
        scratch,
        "'%s' -cc1 -triple spir64 -x cl -cl-std=%s -internal-isystem '%s' -include opencl-c.h -E "
        "-P /dev/null | tr '\\n;' ' \\n' | "
        "grep -v typedef | sed -E 's/__attribute__ *\\(\\(([^()]|\\([^()]*\\))*\\)\\)//g' | grep "
        "-oE '\\w+ *\\([^()]*\\) *$' | sort -u",
        CLVET_CLANG, standard, CLVET_CLANG_HEADERS);
    assert_int_equal(outcome.status, 0);
    return arena_adopt(scratch->arena, g_strsplit(outcome.out, "\n", -1),
                       (GDestroyNotify)g_strfreev);
}

static void every_builtin_that_clang_declares_is_known(void **state)
{
    const Scratch *scratch = *state;
    const char *const standards[] = {"CL1.1", "CL1.2", "CL2.0", "CL3.0"};
    for (size_t s = 0; s < G_N_ELEMENTS(standards); s++) {
        char **lines = declarations(scratch, standards[s]);
        assert_true(g_strv_length(lines) > 5000);
        for (; *lines && **lines; lines++) {
            g_autofree char *name = g_strndup(*lines, strcspn(*lines, " ("));
            const Builtin *builtin = builtin_find(name);
            if (!builtin)
                fail_msg("%s is not in the table", *lines);
            /* What takes a pointer cannot be modelled as a pure function. */
            else if (strchr(*lines, '*') &&
                     (builtin_is_pure(builtin) || builtin->kind == BUILTIN_VARYING))
                fail_msg("%s takes a pointer, but is modelled as pure", *lines);
        }
    }
    assert_null(builtin_find("get_global_idx"));
}

static int64_t apply(MathOp op, unsigned bits, bool is_unsigned, int64_t a, int64_t b)
{
    const Instr instr = {.variant = op,
                         .type = SCALAR_INT(bits),
                         .from = SCALAR_INT(bits),
                         .flags = is_unsigned ? INSTR_UNSIGNED : 0};
    return math_apply(&instr, a, b, 0);
}

static void integers_have_their_exact_width(G_GNUC_UNUSED void **state)
{
    assert_int_equal(integer_apply(OP_ADD, INT32_MAX, 1, 32), INT32_MIN);
    assert_int_equal(integer_apply(OP_UDIV, -2, 2, 32), INT32_MAX);
    assert_int_equal(integer_apply(OP_SDIV, INT64_MIN, -1, 64), INT64_MIN);
    assert_int_equal(integer_apply(OP_LSHR, -1, 4, 8), 15);
    assert_int_equal(integer_apply(OP_ULT, 1, -1, 16), -1);
    assert_int_equal(apply(MATH_MIN, 32, true, -1, 5), 5);
    assert_int_equal(apply(MATH_ADD_SAT, 8, false, 100, 100), 127);
    assert_int_equal(apply(MATH_SUB_SAT, 8, true, 1, 2), 0);
    assert_int_equal(apply(MATH_MUL_HI, 64, true, -1, -1), -2);
    assert_int_equal(apply(MATH_MUL_HI, 32, false, -1, 1), -1);
    assert_int_equal(apply(MATH_ROTATE, 8, false, -127, 1), 3);
    assert_int_equal(apply(MATH_CLZ, 16, false, 1, 0), 15);
}

static void every_half_survives_a_round_trip(G_GNUC_UNUSED void **state)
{
    for (int64_t pattern = INT16_MIN; pattern <= INT16_MAX; pattern++)
        if (!isnan(float_decode(pattern, 16)))
            assert_int_equal(float_encode(float_decode(pattern, 16), 16), pattern);
    assert_int_equal(float_encode(1.0, 16), 0x3c00);
    assert_int_equal(float_encode(1e9, 16), 0x7c00);
}

int main(void)
{
    const struct CMUnitTest tests[] = {SCRATCH_TEST(every_builtin_that_clang_declares_is_known),
                                       cmocka_unit_test(integers_have_their_exact_width),
                                       cmocka_unit_test(every_half_survives_a_round_trip)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
