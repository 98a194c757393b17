/* An error from clang. */
#include "rules/rule.h"

static void describe(const Observation *seen, Finding *finding)
{
    finding_say(finding, "%s", seen->error.message);
    FOR_EACH (Remark, note, seen->error.notes)
        finding_relate(finding, note->at, "%s", note->text);
    finding_blame(finding, "error", seen->at, seen->error.message);
}

const Rule rule_compile_error = {
    .name = "compile-error",
    .summary =
        "Code does not compile, so the kernels that use it were not checked; the exit status is 2",
    .reason = "clvet compiles each file with clang, as a driver would. Give it the build\n"
              "options that the host passes to `clBuildProgram`: `-D` for macros, `-I` for\n"
              "include folders and `-include` for text that the host puts in front. `clvet init`\n"
              "works them out and writes them to `.clvet.yaml`. This rule cannot be turned off.\n",
    .faulty = "kernel void clear(global float *v)\n"
              "{\n"
              "    v[get_global_id(0)] = BACKGROUND;\n"
              "}\n",
    .repaired = "#define BACKGROUND 0.5f\n"
                "\n"
                "kernel void clear(global float *v)\n"
                "{\n"
                "    v[get_global_id(0)] = BACKGROUND;\n"
                "}\n",
    .kinds = OBSERVED_COMPILE_ERROR,
    .describe = describe,
};
