/* A witness holds everything that is needed to make its launch again. */
#include "rules/witness_json.h"

#include "rules/witness.h"

#include <inttypes.h>
#include <math.h>

char *input_text(const Input *input, int64_t bits)
{
    const Scalar type = input->type->scalar;
    char real[G_ASCII_DTOSTR_BUF_SIZE];
    if (type.is_float)
        return g_strdup(g_ascii_formatd(real, sizeof real, "%g", float_decode(bits, type.bits)));
    return input->type->is_unsigned ? g_strdup_printf("%" PRIu64, zero_extend(bits, type.bits))
                                    : g_strdup_printf("%" PRId64, bits);
}

static json_t *numbers(const uint64_t *values, unsigned count)
{
    json_t *array = json_array();
    for (unsigned d = 0; d < MIN(count, 3); d++)
        json_array_append_new(array, json_integer((json_int_t)values[d]));
    return array;
}

static json_t *scalar(const Input *input, int64_t bits)
{
    const Scalar type = input->type->scalar;
    if (type.is_float && isfinite(float_decode(bits, type.bits)))
        return json_real(float_decode(bits, type.bits));
    if (!type.is_float && (!input->type->is_unsigned || zero_extend(bits, type.bits) <= INT64_MAX))
        return json_integer(input->type->is_unsigned ? (json_int_t)zero_extend(bits, type.bits)
                                                     : bits);
    g_autofree char *text = input_text(input, bits);
    return json_string(text);
}

static json_t *contents(int64_t pattern)
{
    if (pattern >= 0)
        return json_integer(pattern);
    if (pattern == CONTENTS_ASCENDING)
        return json_string("distinct");
    return json_sprintf("mixed-%" PRId64, CONTENTS_MIXED - pattern + 1);
}

json_t *launch_to_json(const Kernel *kernel, const Launch *launch)
{
    json_t *arguments = json_object(), *buffers = json_object();
    for (uint32_t i = 0; i < kernel->input_count; i++) {
        const Input *input = &kernel->inputs[i];
        const uint32_t object = kernel->params[input->param].object;
        if (input->type)
            json_object_set_new(arguments, input->name, scalar(input, launch->inputs[i]));
        else if (object != NONE && kernel->objects[object].space != SPACE_LOCAL)
            json_object_set_new(buffers, input->name, contents(launch->inputs[i]));
    }
    return json_pack("{so so so si so so}", "global_size",
                     numbers(launch->global_size, launch->dimensions), "local_size",
                     numbers(launch->local_size, launch->dimensions), "global_offset",
                     numbers(launch->global_offset, launch->dimensions), "sub_group_size",
                     (int)launch->sub_group_size, "arguments", arguments, "contents", buffers);
}

static json_t *work_item(const Observation *seen, const Event *event)
{
    const Launch *launch = seen->witness.launch;
    const WorkItem *item = &event->item;
    const uint64_t id[] = {launch_global_id(launch, item, 0), launch_global_id(launch, item, 1),
                           launch_global_id(launch, item, 2)};
    const char *action = op_synchronises(event->op) && seen->kind != OBSERVED_CONFLICT ? "waits"
                         : op_ends_block(event->op)                                    ? "branches"
                                                    : witness_verb(event);
    return json_pack("{so so so ss}", "global_id", numbers(id, launch->dimensions), "local_id",
                     numbers(item->local_id, launch->dimensions), "group_id",
                     numbers(item->group_id, launch->dimensions), "action",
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
