/* The results of work-group and sub-group functions. None of them orders memory: the memory model
 * gives that only to barriers. */
#include "analyzer/engine/machine.h"

static void combine(Item *const *members, uint32_t count)
{
    const Instr *instr = members[0]->step->instr;
    const AtomicOp op = (AtomicOp)instr->amount;
    Value total = {.bits = atomic_identity(instr, op)};
    for (uint32_t i = 0; i < count; i++) {
        const Value before = total, own = members[i]->arguments[0];
        total = value_from(atomic_apply(instr, op, total.bits, own.bits), total, own);
        members[i]->result = instr->variant == COLLECTIVE_EXCLUSIVE ? before : total;
    }
    for (uint32_t i = 0; i < count && instr->variant != COLLECTIVE_INCLUSIVE &&
                         instr->variant != COLLECTIVE_EXCLUSIVE;
         i++)
        members[i]->result = total;
}

/* Of the aligned run of work-items among which `item` exchanges values. */
static uint64_t span_of(const Machine *machine, const Item *item)
{
    const uint64_t cluster = (uint64_t)item->arguments[3].bits,
                   width = machine->launch->sub_group_size;
    if (!(item->step->instr->flags & INSTR_SUB_GROUP))
        return machine->group.item_count;
    return cluster ? MIN(cluster, width) : width;
}

static void combine_clusters(const Machine *machine, Item *const *members, uint32_t count)
{
    const uint64_t span = span_of(machine, members[0]);
    for (uint32_t first = 0, end = 1; first < count; end++)
        if (end == count || members[end]->linear_id / span != members[first]->linear_id / span) {
            combine(members + first, end - first);
            first = end;
        }
}

/* One 32-bit word of a ballot. */
static Value ballot(const Machine *machine, Item *const *members, uint32_t count)
{
    Value word = {0};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t id = members[i]->linear_id % machine->launch->sub_group_size;
        const bool votes =
            members[i]->arguments[0].bits && id / 32 == members[i]->arguments[2].bits;
        word = value_from(sign_extend((uint64_t)word.bits | (uint64_t)votes << id % 32, 32), word,
                          members[i]->arguments[0]);
    }
    return word;
}

/* The value that a broadcast or a shuffle brings to `item`. */
static Value fetch(const Machine *machine, const Item *item)
{
    const Instr *instr = item->step->instr;
    const uint64_t width = span_of(machine, item);
    const uint64_t own = item->linear_id % width, index = (uint64_t)item->arguments[2].bits;
    uint64_t source = index;
    if (instr->variant == COLLECTIVE_XOR)
        source = own ^ index;
    else if (instr->variant != COLLECTIVE_BROADCAST)
        source = instr->variant == COLLECTIVE_UP ? own - index : own + index;
    const uint64_t linear_id = item->linear_id - own + source % width;
    const Item *other = linear_id < machine->group.item_count ? &machine->items[linear_id] : item;
    const bool wraps = source >= width && instr->variant != COLLECTIVE_ROTATE;
    const Value value = other->arguments[wraps];
    return value_from(value.bits, value, item->arguments[2]);
}

void collective_complete(Machine *machine, Item *const *members, uint32_t count)
{
    const Collective which = members[0]->step->instr->variant;
    if (collective_combines(which)) {
        combine_clusters(machine, members, count);
        return;
    }
    const Value shared =
        which == COLLECTIVE_BALLOT ? ballot(machine, members, count) : members[0]->arguments[0];
    for (uint32_t i = 0; i < count; i++)
        if (which == COLLECTIVE_ELECT)
            members[i]->result = (Value){.bits = i == 0};
        else
            members[i]->result = which == COLLECTIVE_BALLOT || which == COLLECTIVE_FIRST
                                     ? shared
                                     : fetch(machine, members[i]);
}
