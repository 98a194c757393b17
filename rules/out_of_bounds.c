/* An index is negative, or past the end of an array whose size is known. */
#include "rules/witness.h"

#include <inttypes.h>

static void describe(const Observation *seen, Finding *finding)
{
    const Event *event = &seen->events[0];
    const char *done = event->writes ? "written" : "read";
    if (seen->memory.offset < 0)
        finding_say(finding, "'%s' is %s at a negative index", seen->memory.array, done);
    else if (seen->overrun.limit % seen->overrun.element_size == 0 &&
             seen->overrun.limit > seen->overrun.element_size)
        finding_say(finding, "'%s' is %s past its %" PRIu64 " elements", seen->memory.array, done,
                    seen->overrun.limit / seen->overrun.element_size);
    else
        finding_say(finding, "'%s' is %s past its %" PRIu64 " bytes", seen->memory.array, done,
                    seen->overrun.limit);
    if (seen->memory.offset >= 0 && seen->overrun.is_implied)
        finding_condition(finding, "if it is only as large as the kernel's guards suggest");
    else if (seen->memory.offset >= 0 && seen->overrun.grows_with_launch &&
             !seen->witness.groups_stated)
        finding_condition(finding, "in a launch with more work-items than that");
    finding_relate(finding, seen->at, "%s %s %s here", witness_actor(seen, 0, finding->arena),
                   witness_verb(event), seen->memory.element);
    finding_blame(finding, "access", seen->at, "");
    witness_blame_array(seen, finding);
    if (!event->calls->len) /* one wrong index into several arrays, as in y[i] = x[i] */
        finding_blame(
            finding, "index", seen->kernel->at,
            arena_printf(finding->arena, "%s %u %" PRId64, seen->function, seen->overrun.block,
                         seen->memory.offset / (int64_t)MAX(seen->overrun.element_size, 1)));
    witness_attach(seen, finding);
    finding_note(finding, "test or clamp the index before the access%s",
                 seen->memory.offset < 0 ? "" : ", or make the array larger");
}

const Rule rule_out_of_bounds = {
    .name = "out-of-bounds",
    .summary = "A negative index, or one past a fixed-size array or a buffer of stated size",
    .reason = "Devices do not check indices. An access outside an array reads or damages\n"
              "whatever lies next to it, which differs from one device to the next, or stops\n"
              "the whole context.\n"
              "\n"
              "clvet knows the size of every array that the kernel declares. It knows a\n"
              "buffer's size only from `--buffer NAME=BYTES`; without that, only negative\n"
              "indices are found. Indices that come from a buffer's contents are trusted.\n",
    .faulty = "kernel void slope(global const float *v, global float *out)\n"
              "{\n"
              "    int i = get_global_id(0);\n"
              "    out[i] = v[i] - v[i - 1];\n"
              "}\n",
    .repaired = "kernel void slope(global const float *v, global float *out)\n"
                "{\n"
                "    int i = get_global_id(0);\n"
                "    out[i] = v[i] - v[max(i - 1, 0)];\n"
                "}\n",
    .kinds = OBSERVED_OVERRUN,
    .describe = describe,
};
