/* Experiments for faults that no order of work-items need make visible. */
#include "runtime_verify/draft.h"

#include "rules/launch_json.h"
#include "runtime_verify/taint.h"

#include <inttypes.h>

/* "16" or "3,7". */
static const char *item_name(const Observation *seen, unsigned event, bool of_group, Arena *arena)
{
    const WorkItem *item = &seen->events[event].item;
    const char *name = "";
    for (unsigned d = 0; d < MIN(seen->witness.launch->dimensions, 3); d++)
        name = arena_printf(arena, "%s%s%" PRIu64, name, d ? "," : "",
                            of_group ? item->group_id[d]
                                     : launch_global_id(seen->witness.launch, item, d));
    return name;
}

/* Whether work-items would reach this barrier just as often if no barrier waited. */
static bool arrivals_are_fixed(const Subject *subject, const Observation *seen)
{
    const Flow *flow = subject->outcome->flow;
    const Kernel *kernel = flow->kernel;
    Taint taint = taint_new(flow, subject->arena);
    for (const Instr *instr = kernel->instrs; instr < kernel->instrs + kernel->instr_count; instr++)
        if (flow_reads(flow, instr) & flow->shared & flow->written)
            taint_add_results(&taint, instr);
    taint_spread(&taint);
    bool are_fixed = seen->events[0].op == OP_BARRIER && !seen->events[0].of_sub_group;
    for (const Instr *instr = kernel->instrs; instr < kernel->instrs + kernel->instr_count; instr++)
        if (instr->op == OP_BARRIER && instr->at.line == seen->at.line)
            are_fixed &= !taint.blocks[instr->block] && position_equal(instr->at, seen->at);
    return are_fixed;
}

/* What a device does at a divergent barrier is undefined, and often looks fine. So barriers become
 * probes, and the witness's two work-items say each time that they reach this one. */
bool probe_barrier(const Draft *draft, const Observation *seen)
{
    /* The lines of a program in strings are not its host's. */
    if (draft->subject->outcome->program->at.file || !arrivals_are_fixed(draft->subject, seen))
        return false;
    Arena *arena = draft->subject->arena;
    const char *tests[2];
    for (unsigned e = 0; e < 2; e++) {
        tests[e] = "1";
        for (unsigned d = 0; d < MIN(seen->witness.launch->dimensions, 3); d++) {
            const uint64_t id = launch_global_id(seen->witness.launch, &seen->events[e].item, d);
            tests[e] = arena_printf(arena, "%s && get_global_id(%u) == %" PRIu64, tests[e], d, id);
        }
    }
    draft_program(draft, "probed",
                  arena_printf(arena,
                               "void clvet_arrive(int line)\n{\n"
                               "    if (line == %u && %s) printf(\"" ARRIVAL_MARK "0\\n\");\n"
                               "    if (line == %u && %s) printf(\"" ARRIVAL_MARK "1\\n\");\n}\n"
                               "#undef barrier\n#undef work_group_barrier\n"
                               "#define barrier(flags) clvet_arrive(__LINE__)\n"
                               "#define work_group_barrier clvet_arrive(__LINE__), (void)\n",
                               seen->at.line, tests[0], seen->at.line, tests[1]),
                  "", false);
    draft_run(draft, "runs", "probed", "barriers probed");
    json_object_set_new(draft->json, "arrivals",
                        json_pack("{ss ss}", "first", item_name(seen, 0, false, arena), "second",
                                  item_name(seen, 1, false, arena)));
    return true;
}

/* A wait for other groups is to blame for a hang if one group alone gets through, so quickly that
 * all of them in turn would have. Its first run includes compiling, so it runs twice. */
void probe_wait(const Draft *draft)
{
    const Launch *launch = &draft->setup->launch;
    draft_program(draft, "plain", "", "", false);
    for (unsigned i = 0; i < 2; i++)
        json_object_set_new(draft_run(draft, "runs", "plain", "one work-group"), "global_size",
                            json_sizes(launch->local_size, launch->dimensions));
    json_object_set_new(draft_run(draft, "runs", "plain", "all work-groups"), "may_hang",
                        json_true());
    json_object_set(draft->json, "simulator_runs", json_object_get(draft->json, "runs"));
}

static void append_choice(GString *text, const char *query, const uint64_t first[3],
                          const uint64_t second[3], Arena *arena)
{
    g_string_append_printf(
        text,
        "size_t clvet_%s(uint d) { return get_global_offset(0) == 1 ? %s : %s; }\n"
        "#define get_%s clvet_%s\n",
        query, size_by_dimension(first, arena), size_by_dimension(second, arena), query, query);
}

static const char *impersonation(const Observation *seen, bool of_group, Arena *arena)
{
    const Launch *launch = seen->witness.launch;
    const WorkItem *a = &seen->events[0].item, *b = &seen->events[1].item;
    const uint64_t groups[] = {launch_groups(launch, 0), launch_groups(launch, 1),
                               launch_groups(launch, 2)};
    g_autoptr(GString) text = g_string_new(NULL);
    append_choice(text, "group_id", a->group_id, b->group_id, arena);
    append_choice(text, "num_groups", groups, groups, arena);
    append_choice(text, "global_size", launch->global_size, launch->global_size, arena);
    append_choice(text, "local_size", launch->local_size, launch->local_size, arena);
    if (!of_group)
        append_choice(text, "local_id", a->local_id, b->local_id, arena);
    g_string_append(text, derived_ids(launch, arena));
    return arena_strdup(arena, text->str);
}

/* Updates such as `sum += x` give one result in every order, and lose one only when they overlap,
 * which few cores seldom do. But either writer may be the first to run. If each, run alone, changes
 * the element, then that is what each would store if both read before either wrote. */
void probe_writers(const Draft *draft, const Observation *seen)
{
    const Flow *flow = draft->subject->outcome->flow;
    Arena *arena = draft->subject->arena;
    const bool of_group =
        !g_str_equal(item_name(seen, 0, true, arena), item_name(seen, 1, true, arena));
    const bool needs_group =
        flow->synchronises || flow->sees_sub_groups || flow->kernel->required_size[0];
    if (!draft->watch.spot || flow->atomic || !draft_is_uniform(draft) ||
        (needs_group && !of_group))
        return;
    const uint64_t one[] = {1, 1, 1}, *size = of_group ? seen->witness.launch->local_size : one;
    draft_program(draft, "alone", impersonation(seen, of_group, arena), "", false);
    for (unsigned e = 0; e < 2; e++)
        json_object_update_new(
            draft_run(draft, "runs", "alone",
                      arena_printf(arena, "%s %s", of_group ? "group" : "work-item",
                                   item_name(seen, e, of_group, arena))),
            json_pack("{so so s[i] sb sb sb}", "global_size",
                      json_sizes(size, seen->witness.launch->dimensions), "local_size",
                      json_sizes(size, seen->witness.launch->dimensions), "global_offset",
                      (int)e + 1, "reference", e == 0, "alone", 1, "updates",
                      (seen->conflict.traits & TRAIT_UPDATE) != 0));
}
