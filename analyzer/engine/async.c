/* Asynchronous copies. A copy is an actor of its own: it makes all its accesses when the group
 * starts it, and they stay unordered, even against the work-items that started it, until the group
 * has waited for its event. */
#include "analyzer/engine/machine.h"

static void transfer(Machine *machine, const Item *item, uint32_t actor)
{
    const Value *arguments = item->arguments;
    const uint64_t size = (uint64_t)item->step->instr->amount, stride = (uint64_t)arguments[3].bits;
    const bool gathers = query_answer(machine, QUERY_SPACE, arguments[0].bits) == SPACE_LOCAL;
    /* A length from made-up contents may be huge, so it is capped. */
    const uint64_t count =
        arguments[2].origin ? MIN((uint64_t)arguments[2].bits, 1024) : (uint64_t)arguments[2].bits;
    for (uint64_t i = 0; i < count && machine->run.steps++ <= machine->effort.max_steps; i++) {
        const Value target =
            value_from(pointer_add(arguments[0].bits, i * size * (gathers ? 1 : stride)),
                       arguments[0], arguments[0]);
        const Value source =
            value_from(pointer_add(arguments[1].bits, i * size * (gathers ? stride : 1)),
                       arguments[1], arguments[1]);
        Access to, from;
        if (!access_locate(machine, item->site, target, 0, size, true, &to) ||
            !access_locate(machine, item->site, source, 0, size, false, &from))
            return;
        to.record.actor = from.record.actor = actor;
        access_transfer(machine, &to, &from, size, item->step->flags & STEP_MOVES);
    }
}

void async_start(Machine *machine, Item *const *members, uint32_t count)
{
    const uint32_t index = machine->copies->len,
                   shared_event = (uint32_t)members[0]->arguments[4].bits;
    const AsyncCopy copy = {members[0]->site, machine->groups->len - 1,
                            shared_event ? shared_event : index + 1, false};
    g_array_append_val(machine->copies, copy);
    machine->item = members[0];
    transfer(machine, members[0], ACTOR_COPY | index);
    for (uint32_t i = 0; i < count; i++)
        members[i]->result = (Value){.bits = copy.event};
}

void async_wait(Machine *machine, Item *const *members, uint32_t count)
{
    machine->item = members[0];
    const Value *arguments = members[0]->arguments;
    Access events;
    if (arguments[0].bits <= 0 || !access_locate(machine, members[0]->site, arguments[1], 0,
                                                 8 * (uint64_t)arguments[0].bits, false, &events))
        return;
    for (int64_t e = 0; e < arguments[0].bits && events.in_bounds; e++) {
        const Value event = memory_read(machine, &events, events.offset + 8 * e, SCALAR_INT(64));
        for (guint c = machine->copies->len; c > 0 && in_this_group(machine, ACTOR_COPY | (c - 1));
             c--) {
            AsyncCopy *copy = &g_array_index(machine->copies, AsyncCopy, c - 1);
            if (copy->event == event.bits && !copy->awaited)
                copy->awaited = ++machine->time;
            machine->run.steps++;
        }
        for (uint32_t i = 1; i < count; i++) {
            machine->item = members[i];
            fault_compare(machine, members[0], members[i], event,
                          memory_read(machine, &events, events.offset + 8 * e, SCALAR_INT(64)));
        }
        machine->item = members[0];
    }
}

void async_end_group(Machine *machine)
{
    for (guint c = 0; c < machine->copies->len && !machine->group.diverged && !machine->run.cut;
         c++) {
        const AsyncCopy *copy = &g_array_index(machine->copies, AsyncCopy, c);
        if (!copy->awaited && in_this_group(machine, ACTOR_COPY | c))
            fault_note(machine, FAULT_UNAWAITED, copy->site, NONE, ACTOR_COPY | c);
    }
}
