/* A barrier lies between two accesses, but does not fence their memory. */
#include "rules/fix/barriers.h"
#include "rules/witness.h"

#include <string.h>

static bool claims(const Observation *seen)
{
    return !(seen->conflict.traits & (TRAIT_ACROSS_GROUPS | TRAIT_NO_BARRIER));
}

static bool is_own_pixel(const Observation *seen)
{
    return seen->memory.space == SPACE_IMAGE &&
           memcmp(&seen->events[0].item, &seen->events[1].item, sizeof(WorkItem)) == 0;
}

static void describe_own_pixel(const Observation *seen, Finding *finding)
{
    finding_say(finding, "a work-item reads back its own write to '%s' with no image fence between",
                seen->memory.array);
    witness_conflict(seen, finding);
    finding_note(finding, "before the read, call atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, "
                          "memory_order_acq_rel, memory_scope_work_item)");
}

static void describe(const Observation *seen, Finding *finding)
{
    if (is_own_pixel(seen)) {
        describe_own_pixel(seen, finding);
        return;
    }
    finding_say(finding, "the barrier between the accesses to '%s' does not fence %s memory",
                seen->memory.array, space_name(seen->memory.space));
    witness_conflict(seen, finding);
    finding_blame(finding, "barrier", seen->conflict.barrier, "");
    finding_blame(finding, "macro", seen->conflict.barrier_macro, "");
    if (seen->conflict.barrier_is_narrow && seen->memory.space != SPACE_LOCAL) {
        finding_relate(finding, seen->conflict.barrier,
                       "this barrier's scope is less than the work-group");
        finding_note(finding, "give the barrier memory_scope_work_group");
        return;
    }
    finding_relate(finding, seen->conflict.barrier, "this barrier's flags lack %s",
                   space_fence(seen->memory.space));
    finding_note(finding, "add %s to the barrier's flags", space_fence(seen->memory.space));
}

static void propose(const Observation *seen, const Outline *outline, Finding *finding)
{
    Arena *arena = finding->arena;
    const AstNode *call = node_above(outline_at(outline, seen->conflict.barrier), NODE_CALL);
    const AstNode *flags = node_is_barrier(call) ? node_child(call, 1) : NULL;
    if (flags && flags->start > call->start) {
        const char *fence = space_fence(seen->memory.space), *text = node_text(flags, arena);
        const char *wider = strchr(text, '?') ? arena_printf(arena, "(%s) | %s", text, fence)
                                              : arena_printf(arena, "%s | %s", text, fence);
        patch_edit(patch_new(finding, call->file,
                             arena_printf(arena, "Add %s to the barrier's flags", fence)),
                   flags->start, flags->end, strcmp(text, "0") == 0 ? fence : wider);
    }
    propose_barriers(seen, outline, finding); /* for a barrier that a macro holds */
}

const Rule rule_barrier_fence = {
    .name = "barrier-fence",
    .summary = "A barrier separates the accesses, but its flags omit their memory",
    .reason = "A barrier makes the work-items of a group wait for each other, but it orders\n"
              "only the kinds of memory that its flags name. Without the right flag the\n"
              "compiler and the caches may keep a write from the other work-items until long\n"
              "after the barrier.\n"
              "\n"
              "Name every memory that the group exchanges: `CLK_LOCAL_MEM_FENCE`,\n"
              "`CLK_GLOBAL_MEM_FENCE`, `CLK_IMAGE_MEM_FENCE`, or several joined with `|`.\n"
              "A work-item needs an image fence even to read back a pixel that it wrote.\n",
    .faulty = "kernel void swap_pairs(global float *v)\n"
              "{\n"
              "    size_t i = get_global_id(0);\n"
              "    float other = v[i ^ 1];\n"
              "    barrier(CLK_LOCAL_MEM_FENCE);\n"
              "    v[i] = other;\n"
              "}\n",
    .repaired = "kernel void swap_pairs(global float *v)\n"
                "{\n"
                "    size_t i = get_global_id(0);\n"
                "    float other = v[i ^ 1];\n"
                "    barrier(CLK_GLOBAL_MEM_FENCE);\n"
                "    v[i] = other;\n"
                "}\n",
    .kinds = OBSERVED_CONFLICT,
    .claims = claims,
    .describe = describe,
    .propose = propose,
};
