/* A finding's words and its cure fit its cause. */
#include "testcases/support/testing.h"

#include <string.h>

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

/* Expects a single finding, whose text holds `part`. */
static const char *one_finding(const Scratch *scratch, const char *part, const char *kernel)
{
    const char *out = report_on(scratch, "", kernel);
    if (!strstr(out, "\n1 error in") && !strstr(out, "\n1 warning in"))
        fail_msg("expected one finding in:\n%s", out);
    assert_contains(out, part);
    return out;
}

static void a_value_from_one_work_item_is_not_scratch(void **state)
{
    one_finding(*state, "[missing-barrier]",
                "kernel void k(global int *v, global int *next, int n) {\n"
                "  local int ticket;\n"
                "  if (get_local_id(0) == 0) ticket = atomic_inc(next);\n"
                "  if (get_global_id(0) < n) v[get_global_id(0)] = ticket; }\n");
}

#define OVERLAPPING_RUNS                                                                           \
    "kernel void k(global const int *in, global int *out) {\n"                                     \
    "  int i = get_global_id(0);\n"                                                                \
    "  for (int j = 0; j < 4; j++)\n"                                                              \
    "    if (j < 3) out[i + j] = in[i];\n"                                                         \
    "    else out[i + j] = -in[i]; }\n"

static void one_store_has_one_rule(void **state)
{
    assert_contains(one_finding(*state, "[write-collision]", OVERLAPPING_RUNS), "k.cl:5:");
    scratch_write(*state, "k.cl", "// clvet: ignore[write-collision]\n" OVERLAPPING_RUNS);
    assert_run(*state, "clvet check k.cl", 0, "no findings");
}

static void no_barrier_is_advised_for_a_store_that_crosses_groups(void **state)
{
    assert_lacks(one_finding(*state, "error: 'v' is overwritten",
                             "kernel void k(global int *v, global int *w) {\n"
                             "  int i = get_global_id(0);\n"
                             "  v[i] = i;\n"
                             "  w[i] = v[i ^ 1];\n"
                             "  w[i] += v[i + 1]; }\n"),
                 "add barrier");
    assert_contains(one_finding(*state, "error: 'v' is overwritten",
                                "kernel void k(global int *v, global int *ends, int n) {\n"
                                "  int i = get_global_id(0);\n"
                                "  if (i >= 1 && i <= n) v[i] = i;\n"
                                "  if (i == 0) ends[0] = v[1];\n"
                                "  if (i == 0) ends[1] = v[n]; }\n"),
                    "split the kernel in two");
}

static void a_second_buffer_does_not_part_two_writers(void **state)
{
    assert_lacks(one_finding(*state, "let only one work-item write each element",
                             "kernel void k(global float *level) {\n"
                             "  int i = get_global_id(0);\n"
                             "  float flow = level[i] / 4;\n"
                             "  level[i] -= flow;\n"
                             "  level[i + 1] += flow; }\n"),
                 "second buffer");
}

static void a_skipped_barrier_explains_its_races(void **state)
{
    const char *out = one_finding(*state, "[barrier-divergence]",
                                  "kernel void k(global int *v, local int *t, int n) {\n"
                                  "  int me = get_local_id(0);\n"
                                  "  for (int step = 0; step < n; step++) {\n"
                                  "    int at = 2 * me + step % 2;\n"
                                  "    if (at + 1 < n) {\n"
                                  "      t[at] = step;\n"
                                  "      t[at + 1] = me;\n"
                                  "      barrier(CLK_LOCAL_MEM_FENCE); } } }\n");
    assert_contains(out, "go different ways here");
    assert_contains(out, "k.cl:6:");
}

static void a_barrier_goes_between_calls(void **state)
{
    const char *out = one_finding(*state, "between the two calls",
                                  "void mix_in(local int *t, int side) {\n"
                                  "  int at = 2 * get_local_id(0) + side;\n"
                                  "  t[at] += t[(at + 1) % (2 * get_local_size(0))]; }\n"
                                  "kernel void k(local int *t) {\n"
                                  "  mix_in(t, 0);\n"
                                  "  mix_in(t, 1);\n"
                                  "  barrier(CLK_LOCAL_MEM_FENCE);\n"
                                  "  mix_in(t, 0);\n"
                                  "  mix_in(t, 1); }\n");
    assert_contains(out, "k.cl:9:");
}

static void one_barrier_is_blamed_once(void **state)
{
    one_finding(*state, "[cross-group-barrier]",
                "kernel void k(global int *a, global int *b, global int *out) {\n"
                "  int i = get_global_id(0);\n"
                "  a[i] = i; b[i] = -i;\n"
                "  barrier(CLK_GLOBAL_MEM_FENCE);\n"
                "  out[i] = a[i + 1] * b[i + 1]; }\n");
    one_finding(*state, "[barrier-fence]",
                "#define WAIT barrier(CLK_LOCAL_MEM_FENCE)\n"
                "kernel void k(global int *a, global int *b, global int *c) {\n"
                "  int i = get_global_id(0);\n"
                "  a[i] = i; WAIT;\n"
                "  b[i] = a[i ^ 1]; WAIT;\n"
                "  c[i] = b[i ^ 1]; }\n");
}

static void one_index_overruns_several_arrays(void **state)
{
    const char *out = one_finding(*state, "assume bytes(from) >= 2 * last + 2",
                                  "kernel void k(global short *from, global int *to, int last) {\n"
                                  "  int i = get_global_id(0);\n"
                                  "  if (i <= last) to[i] = from[i]; }\n");
    assert_contains(out, "assume bytes(to) >= 4 * last + 4");
    assert_contains(report_on(*state, "",
                              "kernel void k(global int *out) {\n"
                              "  int a[4], b[4];\n"
                              "  for (int j = 0; j <= 4; j++) a[j] = j;\n"
                              "  for (int j = 0; j <= 4; j++) b[j] = j;\n"
                              "  out[get_global_id(0)] = a[1] + b[1]; }\n"),
                    "2 errors in");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_source_of_a_copy_is_read),
        SCRATCH_TEST(local_scratch_should_be_private),
        SCRATCH_TEST(a_handover_needs_a_fence_of_the_device),
        SCRATCH_TEST(lockstep_needs_volatile),
        SCRATCH_TEST(swizzles_store_whole_vectors),
        SCRATCH_TEST(a_value_from_one_work_item_is_not_scratch),
        SCRATCH_TEST(one_store_has_one_rule),
        SCRATCH_TEST(no_barrier_is_advised_for_a_store_that_crosses_groups),
        SCRATCH_TEST(a_second_buffer_does_not_part_two_writers),
        SCRATCH_TEST(a_skipped_barrier_explains_its_races),
        SCRATCH_TEST(a_barrier_goes_between_calls),
        SCRATCH_TEST(one_barrier_is_blamed_once),
        SCRATCH_TEST(one_index_overruns_several_arrays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
