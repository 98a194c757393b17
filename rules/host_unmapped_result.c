/* A kernel's result lies in a CL_MEM_USE_HOST_PTR buffer that the host never maps. */
#include "rules/rule.h"

static void describe(const Observation *seen, Finding *finding)
{
    finding_say(finding,
                "'%s' is %sa CL_MEM_USE_HOST_PTR buffer that is never mapped or read back,",
                seen->buffer.name, seen->buffer.is_copied ? "copied into " : "");
    finding_condition(finding, "so this result is undefined if the host uses its own pointer");
    finding_set_subject(finding, seen->buffer.name);
    finding_blame(finding, "buffer", seen->kernel->at, seen->buffer.name);
    finding_note(finding,
                 "call clEnqueueMapBuffer with CL_MAP_READ, or clEnqueueReadBuffer, before "
                 "using the result; clFinish is not enough");
}

#define LAUNCH                                                                                     \
    "out = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, bytes, result, &status);\n"                \
    "clSetKernelArg(kernel, 0, sizeof out, &out);\n"                                               \
    "clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL);\n"

const Rule rule_host_unmapped_result = {
    .name = "host-unmapped-result",
    .summary = "A kernel writes a `CL_MEM_USE_HOST_PTR` buffer that is never mapped or read back",
    .reason =
        "A driver may keep such a buffer in the device's memory, and need only bring the\n"
        "host's copy up to date when it is mapped. A program that reads its own pointer\n"
        "after `clFinish` works on a CPU and sees old data on a discrete GPU.\n"
        "\n"
        "Only `clvet run` sees this. It cannot see the host's loads, so it reports a buffer\n"
        "that its last launch writes and that no map, read or copy fetches after any launch.\n"
        "The same holds for such a buffer into which a kernel's result is copied.\n"
        "If the host does not want the contents, say so with `CL_MEM_HOST_NO_ACCESS`.\n",
    .faulty = LAUNCH "clFinish(queue);\n"
                     "printf(\"%f\\n\", result[0]);\n",
    .repaired = LAUNCH "clEnqueueMapBuffer(queue, out, CL_TRUE, CL_MAP_READ, 0, bytes, 0, NULL, "
                       "NULL, &status);\n"
                       "printf(\"%f\\n\", result[0]);\n",
    .needs_host = true,
    .kinds = OBSERVED_UNFETCHED,
    .describe = describe,
};
