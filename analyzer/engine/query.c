/* The work-item functions, for the running work-item. */
#include "analyzer/engine/machine.h"

static uint64_t global_id(const Machine *machine, unsigned d)
{
    return machine->group.id[d] * machine->launch->local_size[d] + machine->item->local_id[d];
}

static uint64_t in_dimension(const Machine *machine, Query query, uint64_t dimension)
{
    const Launch *launch = machine->launch;
    const unsigned d = (unsigned)dimension;
    if (dimension >= 3) /* ids are 0 and sizes are 1 */
        return !query_is_id(query) && query != QUERY_GLOBAL_OFFSET;
    switch (query) {
    case QUERY_GLOBAL_ID:
        return launch->global_offset[d] + global_id(machine, d);
    case QUERY_LOCAL_ID:
        return machine->item->local_id[d];
    case QUERY_GROUP_ID:
        return machine->group.id[d];
    case QUERY_GLOBAL_SIZE:
        return launch->global_size[d];
    case QUERY_LOCAL_SIZE:
        return machine->group.size[d];
    case QUERY_ENQUEUED_SIZE:
        return launch->local_size[d];
    case QUERY_GROUP_COUNT:
        return launch_groups(launch, d);
    default:
        return launch->global_offset[d];
    }
}

uint64_t query_answer(const Machine *machine, Query query, int64_t operand)
{
    const uint64_t *global = machine->launch->global_size;
    const uint32_t width = machine->launch->sub_group_size, items = machine->group.item_count;
    const Item *item = machine->item;
    switch (query) {
    case QUERY_DIMENSIONS:
        return machine->launch->dimensions;
    case QUERY_GLOBAL_LINEAR_ID:
        return (global_id(machine, 2) * global[1] + global_id(machine, 1)) * global[0] +
               global_id(machine, 0);
    case QUERY_LOCAL_LINEAR_ID:
        return item->linear_id;
    case QUERY_SUB_GROUP_ID:
        return item->sub_group;
    case QUERY_SUB_GROUP_LOCAL_ID:
        return item->linear_id % width;
    case QUERY_SUB_GROUP_SIZE:
        return MIN(width, items - item->sub_group * width);
    case QUERY_MAX_SUB_GROUP_SIZE:
        return width;
    case QUERY_SUB_GROUP_COUNT:
        return (items + width - 1) / width;
    case QUERY_ENQUEUED_SUB_GROUP_COUNT:
        return (machine->actors_per_group + width - 1) / width;
    case QUERY_IMAGE_WIDTH:
    case QUERY_IMAGE_HEIGHT:
    case QUERY_IMAGE_DEPTH: {
        const uint32_t input = image_size_input(machine->kernel, pointer_object(operand), query);
        return input == NONE ? 1 : (uint64_t)machine->launch->inputs[input];
    }
    case QUERY_SPACE:
        return pointer_object(operand) < machine->kernel->object_count
                   ? machine->regions[pointer_object(operand)].space
                   : SPACE_CONSTANT;
    default:
        return in_dimension(machine, query, (uint64_t)operand);
    }
}
