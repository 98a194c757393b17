/* Finds conflicts. Two accesses conflict when different work-items make them, they share a byte,
 * one writes, they are not both atomic, and nothing orders them.
 *
 * Each cell keeps a few records for each site: enough that if any earlier access from that site
 * conflicts with a new one, within the group or across groups, one of the kept ones does. */
#include "analyzer/engine/machine.h"

static uint32_t linear_id(const Machine *machine, uint32_t actor)
{
    return actor - machine->group.first_actor;
}

/* The barriers that two accesses of the running group have in common, if one lies between them. */
static const Barriers *barriers_between(const Machine *machine, const Record *earlier,
                                        const Record *later)
{
    const Group *group = &machine->group;
    if (earlier->time < group->barriers.time)
        return &group->barriers;
    const Barriers *own = &group->sub_groups[machine->item->sub_group];
    return earlier->time < own->time && !((earlier->actor | later->actor) & ACTOR_COPY) &&
                   linear_id(machine, earlier->actor) / machine->launch->sub_group_size ==
                       machine->item->sub_group
               ? own
               : NULL;
}

/* Whether a record is ordered before everything that the running group will still do. */
static bool is_settled(const Machine *machine, const Record *record, Space space)
{
    if (!in_this_group(machine, record->actor))
        return false;
    if (record->actor & ACTOR_COPY)
        return g_array_index(machine->copies, AsyncCopy, record->actor & ~ACTOR_COPY).awaited;
    return record->time < machine->group.barriers.fenced[space];
}

/* The narrowest aligned block of work-items that holds both. */
static uint32_t width_of(const Machine *machine, const Record *a, const Record *b)
{
    const uint32_t apart = linear_id(machine, a->actor) ^ linear_id(machine, b->actor);
    return (a->actor | b->actor) & ACTOR_COPY ? UINT32_MAX : 1U << g_bit_storage(apart);
}

/* A work-item sees its own writes to an image only after a fence. */
static bool reads_back_unfenced(const Machine *machine, const Record *earlier, const Record *later)
{
    const Item *item = machine->item;
    return !(later->flags & RECORD_WRITES) && earlier->time >= item->image_fenced &&
           earlier->time >= machine->group.sub_groups[item->sub_group].fenced[SPACE_IMAGE];
}

static bool is_ordered(Machine *machine, const Record *earlier, const Record *later, Space space)
{
    const unsigned both = earlier->flags & later->flags, either = earlier->flags | later->flags;
    const bool together = in_this_group(machine, earlier->actor);
    if (earlier->actor == later->actor && space != SPACE_IMAGE)
        return true;
    if (is_settled(machine, earlier, space))
        return true;
    if (earlier->actor == later->actor)
        return !reads_back_unfenced(machine, earlier, later);
    if ((both & RECORD_ATOMIC) && !(either & (together ? RECORD_SUB_GROUP : RECORD_NARROW)))
        return true;
    if (together && !((earlier->actor | later->actor) & ACTOR_COPY)) {
        const uint32_t id = linear_id(machine, earlier->actor), lockstep = machine->device.lockstep;
        if (((both & RECORD_ATOMIC) ||
             earlier->time < machine->group.sub_groups[machine->item->sub_group].fenced[space]) &&
            id / machine->launch->sub_group_size == machine->item->sub_group)
            return true;
        /* Work-items in lock-step are ordered by their instructions, but not within one. */
        if (lockstep && (both & RECORD_VOLATILE) &&
            id / lockstep == machine->item->linear_id / lockstep &&
            (earlier->site != later->site || earlier->trip != later->trip))
            return true;
    }
    return machine->item->knowledge && ordering_covers(machine, earlier, space);
}

/* A record on a list by the same work-item as `like`, of the same bytes. */
static inline const Record *own_record(const Heap *heap, uint32_t list, const Record *like)
{
    for (; list; list = heap->records[list].next)
        if (heap->records[list].actor == like->actor && (heap->records[list].bytes & like->bytes))
            return &heap->records[list];
    return NULL;
}

/* Whether every order of the two accesses gives the same values. */
static bool is_harmless(const Heap *heap, const Cell *cell, const Record *earlier,
                        const Record *later)
{
    const bool equal = earlier->bytes == later->bytes && earlier->value == later->value;
    if ((earlier->flags | later->flags) & RECORD_ATOMIC ||
        (earlier->actor | later->actor) & ACTOR_COPY || earlier->actor == later->actor)
        return false;
    if (later->flags & RECORD_WRITES)
        return equal || ((later->flags & RECORD_SILENT) &&
                         (earlier->bytes != later->bytes || !(earlier->flags & RECORD_WRITES)));
    if (earlier->flags & RECORD_SILENT)
        return true;
    /* The reader wrote the same value itself, so it cannot see an older one. */
    return equal && own_record(heap, cell->writes, later);
}

static Depends address_depends(const Machine *machine, const Record *record)
{
    const Instr *instr = site_instr(machine, record->site);
    const bool is_source =
        (instr->op == OP_COPY || instr->op == OP_ASYNC_COPY) && !(record->flags & RECORD_WRITES);
    return flow_operand(machine->flow, instr, is_source).depends;
}

static unsigned traits_of(const Machine *machine, const Access *access, const Cell *cell,
                          const Record *earlier, const Record *later)
{
    unsigned traits = earlier->trip == later->trip ? TRAIT_SAME_TRIP : 0;
    if (in_this_group(machine, earlier->actor))
        traits |= TRAIT_WITHIN_GROUP |
                  (earlier->actor == later->actor || barriers_between(machine, earlier, later)
                       ? 0
                       : TRAIT_NO_BARRIER);
    else
        traits |=
            TRAIT_ACROSS_GROUPS | (earlier->barriers == later->barriers ? TRAIT_ACROSS_IN_STEP : 0);
    if (earlier->flags & later->flags & RECORD_ATOMIC)
        traits |= TRAIT_NARROW_SCOPE;
    if ((earlier->flags ^ later->flags) & RECORD_ATOMIC)
        traits |= TRAIT_ONE_ATOMIC;
    if (earlier->flags & later->flags & RECORD_WRITES)
        traits |= TRAIT_BOTH_WRITE |
                  (own_record(access->region->heap, cell->reads, later) ? TRAIT_UPDATE : 0);
    if ((earlier->origin != later->origin || (traits & TRAIT_ONE_ATOMIC)) &&
        ((address_depends(machine, earlier) | address_depends(machine, later)) & ON_VARYING))
        traits |= TRAIT_DATA_INDEX;
    return traits;
}

static Example example_of(const Machine *machine, const Access *access, int64_t offset,
                          uint32_t bytes, const Record *earlier, const Record *later)
{
    const Record *first = earlier->flags & RECORD_WRITES ? earlier : later,
                 *second = first == earlier ? later : earlier;
    const Barriers *between =
        in_this_group(machine, earlier->actor) ? barriers_between(machine, earlier, later) : NULL;
    return (Example){
        {first->site, second->site},
        {actor_identity(machine, first->actor), actor_identity(machine, second->actor)},
        {true, second->flags & RECORD_WRITES},
        access->object,
        offset,
        bytes,
        between ? between->site : machine->group.barriers.site};
}

/* The first of the two records writes. */
static unsigned tags_of(const Record *first, const Record *second, bool is_same_value)
{
    unsigned tags = first->flags & second->flags & RECORD_MATCHED ? TAG_MATCHED : 0;
    if (first->origin != second->origin)
        tags |=
            (first->origin ? TAG_FIRST_FROM_DATA : 0) | (second->origin ? TAG_SECOND_FROM_DATA : 0);
    return tags | (is_same_value && !(first->flags & RECORD_FROM_DATA) ? TAG_NO_DATA_STORED : 0);
}

static void note_conflict(Machine *machine, const Access *access, int64_t offset, uint32_t bytes,
                          const Cell *cell, const Record *earlier, const Record *later)
{
    const unsigned traits = traits_of(machine, access, cell, earlier, later);
    const bool within = traits & TRAIT_WITHIN_GROUP;
    machine->run.steps += 2;
    if (within && machine->group.derailed)
        return;
    const bool harmless =
        machine->effort.precise && is_harmless(access->region->heap, cell, earlier, later);
    const FaultKey key = {harmless ? FAULT_SAME_VALUE : FAULT_RACE,
                          {MIN(earlier->site, later->site), MAX(earlier->site, later->site)},
                          NONE};
    Fault *fault = fault_get(machine, key, traits,
                             earlier->flags & RECORD_WRITES ? tags_of(earlier, later, harmless)
                                                            : tags_of(later, earlier, harmless));
    if (!fault->count && !fault->tentative)
        fault->example = example_of(machine, access, offset, bytes, earlier, later);
    if (fault->example.barrier == NONE && !within) /* then the barrier comes later in this group */
        fault->example.barrier = machine->last_barrier;
    fault->width = MAX(fault->width, within ? width_of(machine, earlier, later) : UINT32_MAX);
    *(within ? &fault->tentative : &fault->count) += 1;
}

static uint32_t new_record(Heap *heap)
{
    const uint32_t spare = heap->free_records;
    if (spare) {
        heap->free_records = heap->records[spare].next;
        return spare;
    }
    if (heap->record_count >= heap->record_capacity) {
        heap->record_capacity = MAX(256, heap->record_capacity * 2);
        heap->records = g_renew(Record, heap->records, heap->record_capacity);
    }
    return heap->record_count++;
}

/* For each site a cell keeps the first access from other groups, and the first and the latest
 * unsettled ones from this group. Settled records of local memory can never conflict again. */
static void remember(Machine *machine, Heap *heap, uint32_t *list, const Record *record,
                     Space space)
{
    uint32_t target = 0, newest_here = 0, newest_elsewhere = 0, here = 0, elsewhere = 0, walked = 0;
    for (uint32_t *link = list; *link && !target; walked++) {
        const uint32_t index = *link;
        Record *old = &heap->records[index];
        if (old->site == record->site && old->bytes == record->bytes) {
            if (old->actor == record->actor || is_settled(machine, old, space))
                target = index;
            else if (in_this_group(machine, old->actor))
                newest_here = here++ ? newest_here : index;
            else
                newest_elsewhere = elsewhere++ ? newest_elsewhere : index;
        } else if (space == SPACE_LOCAL && is_settled(machine, old, space)) {
            *link = old->next;
            old->next = heap->free_records;
            heap->free_records = index;
            continue;
        }
        link = &old->next;
    }
    machine->run.steps += walked / 4;
    if (!target)
        target = here > 1 ? newest_here : elsewhere > 1 ? newest_elsewhere : 0;
    const uint32_t next = target ? heap->records[target].next : *list;
    if (!target)
        target = *list = new_record(heap);
    heap->records[target] = *record;
    heap->records[target].next = next;
}

void shadow_access(Machine *machine, const Access *access, int64_t offset, uint32_t bytes,
                   Value value)
{
    Region *region = access->region;
    Heap *heap = region->heap;
    Record record = access->record;
    const bool writes = record.flags & RECORD_WRITES;
    record.flags |= value.origin ? RECORD_FROM_DATA : 0;
    for (uint32_t done = 0; done < bytes;) {
        const uint32_t skip = (uint32_t)(offset + done) & 3, count = MIN(4 - skip, bytes - done);
        Cell *cell = memory_cell(machine, region, offset + done);
        record.bytes = (uint8_t)(((1U << count) - 1) << skip);
        record.value =
            (uint32_t)zero_extend(value.bits >> 8 * done, 8 * count) + value.origin * 0x9e3779b1U;
        const Record *read =
            writes && !cell->writes ? own_record(heap, cell->reads, &record) : NULL;
        if (read && read->value == record.value &&
            read->bytes == record.bytes) /* it puts back what was there */
            record.flags |= RECORD_SILENT;
        for (int list = 0; list <= (int)writes; list++)
            for (uint32_t r = list ? cell->reads : cell->writes; r; r = heap->records[r].next)
                if ((heap->records[r].bytes & record.bytes) &&
                    !is_ordered(machine, &heap->records[r], &record, region->space)) {
                    const Record later = record; /* so that `record` can stay in registers */
                    note_conflict(machine, access, offset, bytes, cell, &heap->records[r], &later);
                }
        remember(machine, heap, writes ? &cell->writes : &cell->reads, &record, region->space);
        done += count;
    }
}
