/* A witness holds everything that is needed to make its launch again. */
#include "rules/launch_json.h"
#include "rules/witness.h"

static json_t *work_item(const Observation *seen, const Event *event)
{
    const Launch *launch = seen->witness.launch;
    const WorkItem *item = &event->item;
    const uint64_t id[] = {launch_global_id(launch, item, 0), launch_global_id(launch, item, 1),
                           launch_global_id(launch, item, 2)};
    const char *action = op_synchronises(event->op) && seen->kind != OBSERVED_CONFLICT ? "waits"
                         : op_ends_block(event->op)                                    ? "branches"
                                                    : witness_verb(event);
    return json_pack("{so so so ss}", "global_id", json_sizes(id, launch->dimensions), "local_id",
                     json_sizes(item->local_id, launch->dimensions), "group_id",
                     json_sizes(item->group_id, launch->dimensions), "action",
                     event->at.file ? action : "ends");
}

void witness_to_json(const Observation *seen, json_t *witness)
{
    json_t *items = json_array();
    for (unsigned e = 0; e < 2; e++)
        if (seen->events[e].at.file || seen->kind == OBSERVED_DIVERGENCE)
            json_array_append_new(items, work_item(seen, &seen->events[e]));
    json_object_set_new(witness, "launch", launch_to_json(seen->kernel, seen->witness.launch));
    json_object_set_new(witness, "work_items", items);
    if (seen->memory.element)
        json_object_update_new(witness, json_pack("{ss ss ss sI sI}", "array", seen->memory.array,
                                                  "element", seen->memory.element, "space",
                                                  space_name(seen->memory.space), "offset",
                                                  (json_int_t)seen->memory.offset, "bytes",
                                                  (json_int_t)seen->memory.bytes));
}
