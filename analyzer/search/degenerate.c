/* Nearly every race vanishes for some arguments: a grid one column wide, a pool of one element, a
 * launch that covers half its data. No kernel is written for those alone, so they excuse nothing
 * unless every witness has them too. */
#include "analyzer/search/degenerate.h"

#include <stdlib.h>

enum {
    LEAST_BREADTH = 4,
    MOST_BREADTH = 8,
    BORDER = 2,      /* of a grid, which a launch may leave out */
    SHORT_REACH = 2, /* the first passes of a scan */
};

static const Instr *instr_at(const Evidence *evidence, uint32_t site)
{
    return &evidence->flow->kernel->instrs[machine_site(evidence->machine, site).instr];
}

static bool copies(const Kernel *kernel, const Instr *store)
{
    const Instr *value =
        store->op == OP_STORE ? kernel_definition(kernel, kernel_operand(kernel, store, 1)) : NULL;
    return value && value->op == OP_LOAD;
}

/* Whether an address takes arguments besides divisors, which a launch may simply have wrong. */
static bool has_strides(const Evidence *evidence, const Instr *access)
{
    const Flow *flow = evidence->flow;
    for (uint32_t i = 0; i < flow->kernel->input_count; i++)
        if ((flow_operand(flow, access, 0).depends & flow_input(i)) &&
            !(evidence->planner->usages[i].roles & ROLE_DIVISOR))
            return true;
    return false;
}

static bool is_degenerate(const Evidence *evidence, const Fault *fault, const Trial *trial,
                          uint32_t input)
{
    const Flow *flow = evidence->flow;
    const Launch *launch = &trial->launch;
    const uint32_t *sites = fault->example.sites;
    const Instr *write = instr_at(evidence, sites[0]), *other = instr_at(evidence, sites[1]);
    const Depends bit = flow_input(input);
    const bool guards = flow->guards[write->block] & bit,
               places_write = flow_operand(flow, write, 0).depends & bit,
               places_other = flow_operand(flow, other, 0).depends & bit;
    const Usage *usage = &evidence->planner->usages[input];
    const int64_t value = launch->inputs[input];
    const unsigned d = usage->bound - OF_GLOBAL_X;

    /* A host that passes `n` for `if (i < n)` launches that many. */
    if ((usage->roles & ROLE_EXTENT) && guards && d < 3 &&
        value > (int64_t)(launch->global_offset[d] + launch->global_size[d]) + BORDER)
        return true;
    /* `if (i >= k) a[i] += a[i - k]` is safe only in its last pass. */
    if ((usage->roles & ROLE_EXTENT) && guards && places_other && !places_write &&
        !run_first_item_uses(&trial->run, sites[0]) && !copies(flow->kernel, write) &&
        value > SHORT_REACH)
        return true;
    /* `a[i ^ j]` belongs to another work-item. */
    if ((usage->roles & ROLE_PARTNER) && places_other && value >= (int64_t)launch->global_size[0])
        return true;
    /* `sum[i / k] += x` and `sum[i % k] += x` are there to add several up. */
    if ((usage->roles & ROLE_DIVISOR) && places_write && (fault->traits & TRAIT_UPDATE) &&
        !(trial->run.divisors & bit) && !has_strides(evidence, write))
        return true;
    /* A kernel that never asks about its group does not mean a loop to end within one. */
    return (usage->roles & ROLE_TRIPS) && guards && flow->synchronises &&
           flow_ignores_groups(flow) && (fault->traits & TRAIT_ACROSS_GROUPS) &&
           value <= 2 * (int64_t)launch_group_size(launch);
}

static Depends degenerate_inputs(const Evidence *evidence, const Fault *fault, const Trial *trial)
{
    Depends inputs = 0;
    for (uint32_t i = 0; i < evidence->flow->kernel->input_count; i++)
        if (evidence->flow->kernel->inputs[i].type && is_degenerate(evidence, fault, trial, i))
            inputs |= flow_input(i);
    return inputs;
}

void degenerate_note_witness(const Evidence *evidence, Suspect *suspect, const Trial *trial,
                             const Fault *fault)
{
    suspect->sound_inputs |= ~degenerate_inputs(evidence, fault, trial);
    const WorkItem *items = fault->example.items;
    for (unsigned d = 0; d < 3; d++) {
        const uint64_t groups = items[0].group_id[d] - items[1].group_id[d];
        const int64_t apart = llabs((int64_t)(groups * trial->launch.local_size[d] +
                                              items[0].local_id[d] - items[1].local_id[d]));
        const unsigned room = apart ? (unsigned)CLAMP(apart + 1, LEAST_BREADTH, MOST_BREADTH) : 0;
        const unsigned breadth =
            MIN(room, run_distinct_ids(&trial->run, fault->example.sites[0], d));
        suspect->breadths[d] = MAX(suspect->breadths[d], breadth);
    }
}

bool degenerate_values(const Evidence *evidence, const Suspect *suspect, const Trial *trial)
{
    return degenerate_inputs(evidence, suspect->fault, trial) & suspect->sound_inputs;
}

bool degenerate_breadth(const Evidence *evidence, const Suspect *suspect, const Trial *trial)
{
    const uint32_t site = suspect->fault->example.sites[0];
    const Instr *write = instr_at(evidence, site);
    const Depends guard = evidence->flow->guards[write->block],
                  address = flow_operand(evidence->flow, write, 0).depends;
    /* Where a match in data guards the write, it may be the made-up contents that narrow it. */
    if (!(guard & ON_INPUTS) || (guard & ON_MATCH))
        return false;
    /* Plain stores with strides are often launched a row or a layer thick, though not a column. */
    if ((suspect->fault->traits & (TRAIT_BOTH_WRITE | TRAIT_UPDATE)) == TRAIT_BOTH_WRITE &&
        (address & (ON_INPUTS | ON_DATA)))
        return (address & ON_X) && !(address & ON_DATA) && suspect->breadths[0] > 1 &&
               run_distinct_ids(&trial->run, site, 0) == 1;
    for (unsigned d = 0; d < 3; d++)
        if (run_distinct_ids(&trial->run, site, d) < suspect->breadths[d])
            return true;
    return false;
}
