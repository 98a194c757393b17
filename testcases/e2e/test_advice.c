/* A finding's words and its cure fit its cause. */
#include "testcases/support/testing.h"

static const char *report_on(const Scratch *scratch, const char *options, const char *kernel)
{
    scratch_write(scratch, "k.cl", kernel);
    const Outcome outcome = scratch_run(scratch, "clvet check %s k.cl", options);
    assert_int_equal(outcome.status, 1);
    return outcome.out;
}

static void the_source_of_a_copy_is_read(void **state)
{
    assert_contains(report_on(*state, "",
                              "typedef struct { int a[8]; } Row;\n"
                              "kernel void k(global Row *to, global Row *from)\n"
                              "{ to[get_global_id(0)] = from[-1]; }\n"),
                    "'from' is read at a negative index");
    assert_contains(report_on(*state, "",
                              "kernel void k(global int *from, local int *to)\n"
                              "{ event_t e = async_work_group_copy(to, from - 1, 4, 0);\n"
                              "  wait_group_events(1, &e); }\n"),
                    "'from' is read at a negative index");
}

static void local_scratch_should_be_private(void **state)
{
    const char *out = report_on(*state, "",
                                "kernel void k(global float *v, int n) {\n"
                                "  local float window[4];\n"
                                "  int i = get_global_id(0);\n"
                                "  if (i >= n) return;\n"
                                "  window[0] = v[i];\n"
                                "  for (int j = 1; j < 4; j++) window[j] = window[j - 1] * v[i];\n"
                                "  v[i] = window[3]; }\n");
    assert_contains(out, "make 'window' private");
    assert_contains(out, "1 error in");
    assert_lacks(report_on(*state, "",
                           "kernel void k(global float *v) {\n"
                           "  local float total;\n"
                           "  total = 0; barrier(CLK_LOCAL_MEM_FENCE);\n"
                           "  total += v[get_global_id(0)]; barrier(CLK_LOCAL_MEM_FENCE);\n"
                           "  v[get_global_id(0)] /= total; }\n"),
                 "private");
}

#define LAST_GROUP(fence)                                                                          \
    "kernel void k(global int *part, global int *done, global int *first) {\n"                     \
    "  if (get_local_id(0)) return;\n"                                                             \
    "  part[get_group_id(0)] = 7;\n" fence "\n"                                                    \
    "  if (atomic_add(done, 1) + 1 != get_num_groups(0)) return;\n" fence "\n"                     \
    "  for (int g = 0; g < get_num_groups(0); g++) *first |= part[g]; }\n"

static void a_handover_needs_a_fence_of_the_device(void **state)
{
    assert_contains(report_on(*state, "", LAST_GROUP("mem_fence(CLK_GLOBAL_MEM_FENCE);")),
                    "memory_order_acq_rel, memory_scope_device");
    scratch_write(*state, "k.cl",
                  LAST_GROUP("atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, "
                             "memory_scope_device);"));
    assert_run(*state, "clvet check k.cl", 0, "no findings");
    assert_contains(report_on(*state, "",
                              "kernel void k(global int *v, global int *done) {\n"
                              "  int i = get_global_id(0); v[i] = v[i + 1];\n"
                              "  if (atomic_inc(done) == 0) done[1] = 1; }\n"),
                    "write to a second buffer");
}

#define EXCHANGE(qualifier)                                                                        \
    "kernel void k(global int *v, " qualifier " local int *t) {\n"                                 \
    "  t[get_local_id(0)] = v[get_global_id(0)];\n"                                                \
    "  v[get_global_id(0)] = t[get_local_id(0) ^ 1]; }\n"

static void lockstep_needs_volatile(void **state)
{
    assert_contains(report_on(*state, "--lockstep 32", EXCHANGE("")), "only if 't' is volatile");
    assert_lacks(report_on(*state, "", EXCHANGE("")), "volatile");
    scratch_write(*state, "k.cl", EXCHANGE("volatile"));
    assert_run(*state, "clvet check --lockstep 32 k.cl", 0, "no findings");
}

static void swizzles_store_whole_vectors(void **state)
{
    assert_contains(report_on(*state, "",
                              "kernel void k(global int4 *v) {\n"
                              "  if (get_global_id(0) == 0) v->xy = 1;\n"
                              "  if (get_global_id(0) == 1) v->w = 2; }\n"),
                    "assign one lane at a time");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_source_of_a_copy_is_read),
        SCRATCH_TEST(local_scratch_should_be_private),
        SCRATCH_TEST(a_handover_needs_a_fence_of_the_device),
        SCRATCH_TEST(lockstep_needs_volatile),
        SCRATCH_TEST(swizzles_store_whole_vectors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
