/* One statement makes several work-items write one element. */
#include "rules/witness.h"

static bool claims(const Observation *seen)
{
    if (seen->conflict.traits & TRAIT_SCRATCH)
        return true;
    /* Within a group, writes from different trips of a loop can be kept apart by a barrier. */
    return seen->conflict.same_statement && (seen->conflict.traits & TRAIT_BOTH_WRITE) &&
           (seen->conflict.traits & (TRAIT_ACROSS_GROUPS | TRAIT_SAME_TRIP));
}

static void describe_scratch(const Observation *seen, Finding *finding)
{
    finding_say(finding, "every work-item uses '%s' as its own, but the whole group shares it",
                seen->memory.array);
    witness_conflict(seen, finding);
    witness_blame_array(seen, finding);
    finding->weight = seen->conflict.same_statement;
    finding_note(finding,
                 "make '%s' private, by declaring it without 'local', or give each work-item a "
                 "part of its own",
                 seen->memory.array);
}

static void describe(const Observation *seen, Finding *finding)
{
    if (seen->conflict.traits & TRAIT_SCRATCH) {
        describe_scratch(seen, finding);
        return;
    }
    const bool updates = seen->conflict.traits & TRAIT_UPDATE,
               is_atomic = seen->conflict.traits & TRAIT_NARROW_SCOPE;
    const bool across = seen->conflict.traits & TRAIT_ACROSS_GROUPS;
    if (is_atomic)
        finding_say(finding, "%s update one element of '%s' with an atomic of too narrow a scope",
                    across ? "work-groups" : "sub-groups", seen->memory.array);
    else if (updates)
        finding_say(finding, "several work-items update one element of '%s' without an atomic",
                    seen->memory.array);
    else
        finding_say(finding, "several work-items write different values to one element of '%s'",
                    seen->memory.array);
    witness_conflict(seen, finding);
    witness_blame_array(seen, finding);
    if (across)
        witness_blame_stores(seen, finding);
    if (witness_note_special_cure(seen, finding))
        return;
    if (is_atomic && !across)
        finding_note(finding, "an atomic with sub-group scope does not reach the rest of the "
                              "group; use memory_scope_work_group");
    else if (is_atomic)
        finding_note(
            finding,
            "an atomic with work-group scope does not reach other groups; use memory_scope_device");
    else if (updates)
        finding_note(finding, "updates get lost; use an atomic function, or give each work-item "
                              "its own element and combine them afterwards");
    else
        finding_note(finding, "any one of them may win; give each work-item its own element, or "
                              "let only one of them write");
    if (!(seen->conflict.traits & TRAIT_WITHIN_GROUP))
        witness_note_single_group(seen, finding);
}

const Rule rule_write_collision = {
    .name = "write-collision",
    .summary = "One statement makes several work-items write one element: different values, or an "
               "update without an atomic",
    .reason = "When several work-items store to one element, any one of them may win. When they\n"
              "update it, as in `*sum += x`, each reads the old value before the others have\n"
              "written, and updates are lost. A device that runs work-items one after another\n"
              "hides the loss.\n"
              "\n"
              "A barrier cannot order a statement against itself. Give each work-item an\n"
              "element of its own, let only one of them write, or use an atomic function.\n",
    .faulty = "kernel void count_dark(global const uchar *pixel, global int *count)\n"
              "{\n"
              "    if (pixel[get_global_id(0)] < 32)\n"
              "        *count += 1;\n"
              "}\n",
    .repaired = "kernel void count_dark(global const uchar *pixel, global int *count)\n"
                "{\n"
                "    if (pixel[get_global_id(0)] < 32)\n"
                "        atomic_inc(count);\n"
                "}\n",
    .kinds = OBSERVED_CONFLICT,
    .claims = claims,
    .describe = describe,
};
