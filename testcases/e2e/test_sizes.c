/* Launch sizes that leave a dimension open or name a macro. */
#include "testcases/support/testing.h"

#define OWN_CELL                                                                                   \
    "(global int *v) { v[get_global_id(1) * get_global_size(0) + get_global_id(0)]++; }\n"

/* Expects a part of what the kernels assume, which is listed as "NAME: FACT; FACT;". */
static void assert_assumes(const Scratch *scratch, const char *options, const char *expected)
{
    const Outcome outcome = scratch_run(scratch, "clvet check --format json %s", options);
    assert_string_equal(outcome.err, "");
    const json_t *kernels = json_object_get(scratch_json(scratch, outcome), "kernels");
    const char *text = "";
    for (size_t k = 0; k < json_array_size(kernels); k++) {
        const json_t *kernel = json_array_get(kernels, k),
                     *assumes = json_object_get(kernel, "assumes");
        text = arena_printf(scratch->arena, "%s\n%s:", text,
                            json_string_value(json_object_get(kernel, "name")));
        for (size_t i = 0; i < json_array_size(assumes); i++)
            text = arena_printf(scratch->arena, "%s %s;", text,
                                json_string_value(json_array_get(assumes, i)));
    }
    assert_contains(text, expected);
}

static void an_open_dimension_is_still_searched(void **state)
{
    scratch_write(*state, "k.cl",
                  "kernel void column(global int *v)\n"
                  "{ v[get_global_id(0)] = get_global_id(1); }\n");
    assert_run(*state, "clvet check --global-size '*,1'", 0, "no findings");
    assert_run(*state, "clvet check --global-size '64,*'", 1, "[write-collision]");
    assert_run(*state, "clvet check --groups '*,1' --local-size '*,1'", 0, "no findings");
    assert_run(*state, "clvet check --groups '1,*' --local-size '*,1'", 1, "[write-collision]");
    assert_run(*state, "clvet check --global-offset '*'", 2, "or a macro, not '*'");
}

static void an_open_size_settles_nothing(void **state)
{
    scratch_write(*state, "far.cl",
                  "kernel void far(global int *v)\n"
                  "{ v[(ushort)get_global_id(0)] = get_global_id(0); }\n");
    assert_run(*state, "clvet check --groups '*,1' far.cl", 1, "[write-collision]");
    scratch_write(*state, "alone.cl", "kernel void alone(global int *v) { v[0]++; }\n");
    assert_run(*state, "clvet check --require-proof --global-size '*,1' alone.cl", 1, "[unproved]");
}

static void open_dimensions_come_from_weaker_facts(void **state)
{
    scratch_write(*state, "k.cl",
                  "// clvet: launch groups=1,* local-size=*,1\n"
                  "kernel void k" OWN_CELL);
    assert_assumes(*state, "", "k: local size is * x 1; number of groups is 1 x *;");
    scratch_write(*state, ".clvet.yaml",
                  "version: 1\nlaunch: {local-size: [8, '*'], global-size: '64,6'}\n");
    assert_assumes(*state, "",
                   "k: global size is * x 6; local size is 8 x 1; number of groups is 1 x *;");
    assert_assumes(*state, "--groups '*,3'", "k: local size is 8 x 1; number of groups is 1 x 3;");
    scratch_write(*state, "two.cl",
                  "// clvet: launch groups=*,2\n/* clvet: launch groups=1,* */\n"
                  "kernel void two" OWN_CELL);
    assert_assumes(*state, "two.cl", "number of groups is 1 x 2;");
}

static void open_sizes_are_checked_against_each_other(void **state)
{
    scratch_write(*state, "k.cl", "kernel void k" OWN_CELL);
    scratch_write(*state, "fixed.cl",
                  "__attribute__((reqd_work_group_size(8, 4, 1))) kernel void fixed" OWN_CELL);
    assert_assumes(*state, "--local-size '*,4' fixed.cl", "local size is 8 x 4;");
    assert_run(*state, "clvet check --local-size '*,2' fixed.cl", 2, "size * x 2 contradicts");
    assert_assumes(*state, "--global-size '64,*' --groups 4,2 k.cl", "local size is 16 x *;");
    assert_run(*state, "clvet check --global-size '64,*' --groups '4,*' --local-size '8,*' k.cl", 2,
               "global size 64 x * is not 4 x * groups of local size 8 x *");
    assert_run(*state, "clvet check --local-size '*,2097152' k.cl", 2, "limit of 1048576");
    assert_assumes(*state, "--global-offset 0,3 k.cl", "global offset is 0 x 3;");
}

static void a_macro_has_its_value_at_each_kernel(void **state)
{
    scratch_write(*state, "body.h", "// clvet: launch local-size=SIDE\nkernel void NAME" OWN_CELL);
    scratch_write(*state, "k.cl",
                  "#define HALF(x) ((int)(x) / 2)\n#define SIDE HALF(N)\n"
                  "// clvet: launch local-size=(2 * (SIDE + 1)), SIDE groups=1\n"
                  "kernel void first" OWN_CELL "#undef SIDE\n#define SIDE 3u\n"
                  "#define NAME second\n#include \"body.h\"\n"
                  "#undef SIDE\n#undef NAME\n#define SIDE 5\n"
                  "#define NAME third\n#include \"body.h\"\n"
                  "#define SAME(...) __VA_ARGS__\n#define MAKE(name) kernel void name" OWN_CELL
                  "MAKE(made)\nSAME(kernel void wrapped" OWN_CELL ")\n#undef SIDE\n");
    assert_assumes(*state, "-DN=8 k.cl", "first: local size is 10 x 4; number of groups is 1;");
    const char *const expected[] = {"first: local size is 4;", "second: local size is 3;",
                                    "third: local size is 5;", "made: local size is 5;",
                                    "wrapped: local size is 5;"};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_assumes(*state, "-DN=8 --local-size SIDE k.cl", expected[i]);
    assert_assumes(*state, "-DN=8 --local-size SIDE -cl-std=CLC++2021 k.cl", expected[1]);
    scratch_write(*state, "host.py",
                  "text = '''\n#define W 12\n// clvet: launch local-size=W\n"
                  "kernel void inside" OWN_CELL "'''\n");
    assert_assumes(*state, "host.py", "inside: local size is 12;");
}

static void each_variant_has_its_own_size(void **state)
{
    scratch_write(*state, "k.cl",
                  "kernel void k(global int *v)\n"
                  "{ local int row[16]; row[get_local_id(0)] = 1; }\n");
    scratch_write(*state, ".clvet.yaml",
                  "version: 1\nmatrix: {A: [8, 16], B: [8, 32]}\nlaunch: {local-size: [A, 1]}\n");
    assert_run(*state, "clvet check --cache kept", 0, "no findings");
    assert_run(*state, "clvet check --cache kept --local-size A", 0, "no findings");
    assert_run(*state, "clvet check --cache kept --local-size B", 1, "B=32");
}

static void a_size_without_a_value_is_named(void **state)
{
    scratch_write(*state, "k.cl",
                  "#define REAL 2.5f\n#define NOTHING\n#define TILE 4\nkernel void k" OWN_CELL);
    assert_run(*state, "clvet check --local-size TILE,TIEL", 2,
               "kernel 'k': local-size 'TIEL' has no value");
    assert_run(*state, "clvet check --groups REAL", 2, "groups 'REAL' has no value");
    assert_run(*state, "clvet check --groups NOTHING", 2, "groups 'NOTHING' has no value");
    assert_run(*state, "clvet check --groups TILE-4", 2, "groups 'TILE-4' is 0, which is not");
    assert_run(*state, "clvet check --groups 'TILE);'", 2, "--groups takes X[,Y[,Z]]");
    assert_run(*state, "clvet check --groups 16x16", 2, "--groups takes X[,Y[,Z]]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(an_open_dimension_is_still_searched),
        SCRATCH_TEST(an_open_size_settles_nothing),
        SCRATCH_TEST(open_dimensions_come_from_weaker_facts),
        SCRATCH_TEST(open_sizes_are_checked_against_each_other),
        SCRATCH_TEST(a_macro_has_its_value_at_each_kernel),
        SCRATCH_TEST(each_variant_has_its_own_size),
        SCRATCH_TEST(a_size_without_a_value_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
