/* A kernel does to a buffer what the flags that the host created it with forbid. */
#include "rules/rule.h"

static void describe(const Observation *seen, Finding *finding)
{
    const bool writes = seen->buffer.writes;
    finding_say(finding, "'%s' was created with %s, but is %s", seen->buffer.name,
                writes ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY", writes ? "written" : "read");
    if (seen->buffer.on_data)
        finding_condition(finding, "for some contents of the buffers");
    finding_set_subject(finding, seen->buffer.name);
    finding_blame(finding, writes ? "write" : "read", seen->kernel->at, seen->buffer.name);
    finding_note(finding, "create the buffer with CL_MEM_READ_WRITE");
}

#define KERNEL                                                                                     \
    "kernel void add(global const float *v, global float *sum)\n"                                  \
    "{\n"                                                                                          \
    "    sum[get_global_id(0)] += v[get_global_id(0)];\n"                                          \
    "}\n"                                                                                          \
    "\n"                                                                                           \
    "/* On the host: */\n"

const Rule rule_host_buffer_flags = {
    .name = "host-buffer-flags",
    .summary = "A kernel reads a write-only buffer or writes a read-only one",
    .reason = "`CL_MEM_WRITE_ONLY` and `CL_MEM_READ_ONLY` say what kernels do with a buffer, not\n"
              "what the host does. Anything else is undefined, even reading back what the kernel\n"
              "has just written. Most drivers ignore the flags, so the fault stays hidden until\n"
              "one places or caches the buffer by them.\n"
              "\n"
              "Only `clvet run` sees the flags.\n",
    .faulty = KERNEL "sum = clCreateBuffer(context, CL_MEM_WRITE_ONLY, bytes, NULL, &status);\n",
    .repaired = KERNEL "sum = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &status);\n",
    .needs_host = true,
    .kinds = OBSERVED_FORBIDDEN,
    .describe = describe,
};
