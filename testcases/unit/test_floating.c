/* The floating-point rules: what must fire, and near-misses that must not. */
#include "testcases/support/testing.h"

typedef struct {
    const char *body, *options;
    const char *expected; /* part of the one finding's message or advice; NULL for silence */
} Case;

static void check_cases(const Scratch *scratch, const char *rule, const Case *cases, size_t count)
{
    for (const Case *test = cases; test < cases + count; test++) {
        const char *source = arena_printf(
            scratch->arena,
            "kernel void k(global float *y, global const float *x, float a, int n,\n"
            "              global int *z, global double *d, local float *t)\n"
            "{\n    int i = get_global_id(0), me = get_local_id(0);\n    {\n%s\n}\n}\n",
            test->body);
        Report *report =
            scratch_check(scratch, scratch_write(scratch, "k.cl", source),
                          arena_printf(scratch->arena, "--select %s %s", rule, test->options));
        report_merge(report);
        const Finding *finding = report->findings->len ? report->findings->pdata[0] : NULL;
        if (report_failed(report) || report->findings->len != (test->expected != NULL))
            fail_msg("%u findings for: %s", report->findings->len, test->body);
        if (finding)
            assert_contains(arena_printf(scratch->arena, "%s; %s", finding->message,
                                         (char *)finding->notes->pdata[0]),
                            test->expected);
    }
}

static void contraction(void **state)
{
    static const Case cases[] = {
        {"y[i] = a * x[i] + 1;\ny[i] -= a * a;", "", "FP_CONTRACT OFF"},
        {"float p = a * x[i];\ny[i] = p + 1;", "", "FP_CONTRACT OFF"},
        {"if (a * x[i] + 1 > 2) z[i] = 1;", "", "FP_CONTRACT OFF"},
        {"y[i] = a * x[i] + 1;", "-cl-fast-relaxed-math", "FP_CONTRACT OFF"},
        {"#pragma OPENCL FP_CONTRACT OFF\nfloat p = a * x[i];\ny[i] = p + a * a;", "", NULL},
        {"y[i] = fma(a, x[i], 1);", "", NULL},
        {"y[i] = 0.5f * x[i] + a;", "", NULL},
        {"float unused = a * x[i] + 1;\ny[i] = a;", "", NULL},
        {"z[i] = n * i + 1;", "", NULL},
    };
    check_cases(*state, "fp-contraction", cases, G_N_ELEMENTS(cases));
}

static void inexact(void **state)
{
    static const Case cases[] = {
        {"y[i] = half_exp(x[i]);", "", "call 'exp'"},
        {"y[i] = mad(a, x[i], 1);", "", "call 'fma'"},
        {"y[i] = native_recip(x[i]);", "", "use '/'"},
        {"y[i] = x[i] / a;", "", "-cl-fp32-correctly-rounded-divide-sqrt"},
        {"y[i] = sqrt(x[i]);", "", "square root"},
        {"y[i] = x[i] + a;", "-cl-fast-relaxed-math", "build without -cl-fast-relaxed-math"},
        {"y[i] = sqrt(x[i]) / a;", "-cl-fp32-correctly-rounded-divide-sqrt", NULL},
        {"d[i] = sqrt(d[i]) / 3;", "", NULL},
        {"y[i] = x[i] / 4;", "", NULL},
        {"y[i] = x[i];", "-cl-fast-relaxed-math", NULL},
        {"z[i] = mad24(i, n, 1) / 3;", "", NULL},
    };
    check_cases(*state, "fp-inexact", cases, G_N_ELEMENTS(cases));
}

static void order(void **state)
{
    static const Case cases[] = {
        {"int old; do old = *z;\nwhile (atomic_cmpxchg(z, old, as_int(as_float(old) + x[i])) != "
         "old);",
         "", "atomics"},
        {"union { int i; float f; } old, sum;\ndo { old.i = *z; sum.f = old.f + x[i]; }\n"
         "while (atomic_cmpxchg(z, old.i, sum.i) != old.i);",
         "", "atomics"},
        {"y[i] = work_group_reduce_add(x[i]);", "-cl-std=CL2.0", "device"},
        {"t[me] = x[i];\nfor (int s = get_local_size(0) / 2; s; s /= 2) {\n"
         "barrier(CLK_LOCAL_MEM_FENCE); if (me < s) t[me] += t[me + s]; }\ny[i] = t[me];",
         "", "reqd_work_group_size"},
        {"y[i] = work_group_reduce_max(x[i]);", "-cl-std=CL2.0", NULL},
        {"atomic_add(z, (int)(x[i] + a));", "", NULL},
        {"int old; do old = *z;\nwhile (atomic_cmpxchg(z, old, as_int(fmax(as_float(old), x[i]))) "
         "!= old);",
         "", NULL},
        {"for (int k = i; k < n; k += get_global_size(0)) y[k] += x[k];", "", NULL},
        {"float sum = 0;\nfor (int k = 0; k < get_global_size(0); k++) sum += x[k];\ny[i] = sum;",
         "", NULL},
    };
    check_cases(*state, "fp-order", cases, G_N_ELEMENTS(cases));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(contraction),
        SCRATCH_TEST(inexact),
        SCRATCH_TEST(order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
