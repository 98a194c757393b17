/* `--fail-on` and the key `fail-on`. */
#include "testcases/support/testing.h"

#define WARNS                                                                                      \
    "kernel void tally(global const int *kind, global int *seen)\n"                                \
    "{ seen[kind[get_global_id(0)]]++; }\n"
#define ERRS "kernel void slide(global int *v) { v[get_global_id(0)] = v[get_global_id(0) + 1]; }\n"
#define LENIENT "version: 1\nfail-on: error\n"

static void only_errors_fail(void **state)
{
    scratch_write(*state, "warns.cl", WARNS);
    scratch_write(*state, "errs.cl", ERRS);
    assert_run(*state, "clvet check warns.cl", 1, "warning:");
    assert_run(*state, "clvet check --fail-on warning warns.cl", 1, "warning:");
    assert_run(*state, "clvet check --fail-on error warns.cl", 0, "warning:");
    assert_run(*state, "clvet check --fail-on error", 1, "error:");
    assert_run(*state, "clvet check --fail-on error --exit-zero", 0, "error:");
    assert_run(*state, "clvet check --fail-on note", 2, "takes error or warning, not 'note'");
    assert_run(*state, "clvet compare --fail-on error warns.cl", 2, "takes no --fail-on");
}

static void what_was_not_analysed_or_proved_still_fails(void **state)
{
    scratch_write(*state, "broken.cl", "kernel void broken(global int *v) { v[0] = ; }\n");
    scratch_write(*state, "opaque.cl",
                  "void fill(global int *p);\n"
                  "kernel void opaque(global int *v) { fill(v + get_global_id(0)); }\n");
    scratch_write(*state, "place.cl",
                  "kernel void place(global int *v, global const int *at)\n"
                  "{ v[at[get_global_id(0)]] = get_global_id(0); }\n");
    assert_run(*state, "clvet check --fail-on error broken.cl", 2, "[compile-error]");
    assert_run(*state, "clvet check --fail-on error opaque.cl", 1, "[analysis-incomplete]");
    assert_run(*state, "clvet check --fail-on error place.cl", 0, "no findings");
    assert_run(*state, "clvet check --fail-on error --require-proof place.cl", 1, "[unproved]");
}

static void each_file_follows_its_configuration(void **state)
{
    scratch_write(*state, "lenient/.clvet.yaml", LENIENT);
    scratch_write(*state, "lenient/k.cl", WARNS);
    scratch_write(*state, "strict/k.cl", "kernel void idle(void) {}\n");
    assert_run(*state, "clvet check", 0, "warning:");
    assert_run(*state, "clvet check --fail-on warning", 1, "warning:");
    scratch_write(*state, "strict/k.cl", WARNS);
    assert_run(*state, "clvet check", 1, "warning:");

    scratch_write(*state, "tally.h", WARNS);
    scratch_write(*state, "lenient/k.cl", "#include \"../tally.h\"\n");
    scratch_write(*state, "strict/k.cl", "#include \"../tally.h\"\n");
    assert_run(*state, "clvet check lenient", 0, "warning:");
    assert_run(*state, "clvet check", 1, "warning:");
}

static void a_diff_for_warnings_passes(void **state)
{
    scratch_write(*state, "k.cl",
                  "kernel void late(global int *v, int n)\n"
                  "{\n"
                  "    if (get_global_id(0) < n) {\n"
                  "        v[get_global_id(0)] = 0;\n"
                  "        barrier(CLK_GLOBAL_MEM_FENCE);\n"
                  "    }\n"
                  "}\n");
    assert_run(*state, "clvet check --diff", 1, "would fix 1");
    assert_run(*state, "clvet check --diff --fail-on error", 0, "would fix 1");
}

static void a_recorded_program_follows_it_too(void **state)
{
#define HOST " -- " HOSTS "/host build '' k.cl kernel tally buffer - 256 buffer - 256 launch 64 8"
    scratch_write(*state, "k.cl",
                  "kernel void tally(global const uint *kind, global int *seen)\n"
                  "{ seen[kind[get_global_id(0)] % 4]++; }\n");
    assert_run(*state, "clvet run" HOST, 1, "warning:");
    assert_run(*state, "clvet run --fail-on error" HOST, 0, "warning:");
    scratch_write(*state, ".clvet.yaml", LENIENT);
    assert_run(*state, "clvet run" HOST, 0, "warning:");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(only_errors_fail),
        SCRATCH_TEST(what_was_not_analysed_or_proved_still_fails),
        SCRATCH_TEST(each_file_follows_its_configuration),
        SCRATCH_TEST(a_diff_for_warnings_passes),
        SCRATCH_TEST(a_recorded_program_follows_it_too),
    };
    g_setenv("OCL_ICD_VENDORS", "pocl.icd", TRUE);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
