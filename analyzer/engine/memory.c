/* Values in memory. Shared memory is sparse, in small pages, because strides can be huge and no
 * buffer's size need be known. A byte that nothing wrote holds the object's initial contents. */
#include "analyzer/engine/machine.h"

#include <string.h>

/* A new page counts as this many steps, so that the step budget bounds memory too. */
enum {
    PAGE_STEPS = 24
};

enum {
    WHOLE_CELL = 15 /* Cell.written */
};

static void heap_destroy(void *heap)
{
    g_ptr_array_unref(((Heap *)heap)->pages);
    g_free(((Heap *)heap)->records);
}

void heap_init(Heap *heap, Arena *arena)
{
    *heap = (Heap){.index = index_map_new(arena), .pages = g_ptr_array_new_with_free_func(g_free)};
    arena_adopt(arena, heap, heap_destroy);
}

void heap_clear(Machine *machine, Heap *heap)
{
    index_map_clear(heap->index);
    heap->used = heap->free_records = 0;
    heap->record_count = 1;
    for (uint32_t o = 0; o < machine->kernel->object_count; o++)
        if (machine->regions[o].heap == heap)
            machine->regions[o].page = NULL;
}

void memory_turn_page(Machine *machine, Region *region, uint64_t key)
{
    enum {
        PAGES_AT_ONCE = 32,
        CELLS_AT_ONCE = PAGES_AT_ONCE * PAGE_CELLS
    };
    Heap *heap = region->heap;
    uint32_t *slot = index_map_slot(heap->index, (uint64_t)(region - machine->regions) << 48 | key);
    const bool is_new = !*slot;
    if (is_new && heap->used == heap->pages->len * PAGES_AT_ONCE)
        g_ptr_array_add(heap->pages, g_new(Cell, CELLS_AT_ONCE));
    if (is_new)
        *slot = ++heap->used;
    Cell *page = (Cell *)heap->pages->pdata[(*slot - 1) / PAGES_AT_ONCE] +
                 (size_t)((*slot - 1) % PAGES_AT_ONCE) * PAGE_CELLS;
    if (is_new) {
        memset(page, 0, PAGE_CELLS * sizeof(Cell));
        machine->run.steps += PAGE_STEPS;
    }
    region->page_key = key;
    region->page = page;
}

static Value initial_value(const Machine *machine, const Access *access, int64_t offset,
                           Scalar type)
{
    const Region *region = access->region;
    uint64_t bits = 0;
    if (region->initial && access->in_bounds) {
        for (uint32_t i = 0; i < scalar_bytes(type); i++)
            bits |= (uint64_t)region->initial[offset + i] << 8 * i;
        return (Value){.bits = sign_extend(bits, type.bits)};
    }
    const int64_t contents =
        region->space == SPACE_LOCAL || region->space == SPACE_PRIVATE ? 0 : region->contents;
    return (Value){contents_value(&machine->constants, contents, access->object, offset, type),
                   .origin = (uint32_t)hash_mix(access->object, (uint64_t)offset) | 1U << 31};
}

static bool is_stored(const Access *access)
{
    return access->region->heap ||
           (access->region->private_offset != UINT64_MAX && access->in_bounds);
}

/* 0xff for each of four bits. */
static uint32_t byte_mask(unsigned bytes)
{
    return (bytes * 0x204081U & 0x01010101U) * 0xffU;
}

/* undefined.c judges it at the next barrier. */
static void note_unwritten(Machine *machine, const Access *access, int64_t offset, uint8_t bytes)
{
    const Record *record = &access->record;
    const PendingRead read = {record->site, record->actor,
                              pointer_add(pointer_to(access->object), (uint64_t)offset), bytes,
                              record->flags & RECORD_ATOMIC};
    site_state(machine, record->site)->unwritten_reads++;
    if (!site_state(machine, record->site)->read_undefined && !machine->group.diverged)
        g_array_append_val(machine->pending_reads, read);
}

Value memory_read(Machine *machine, const Access *access, int64_t offset, Scalar type)
{
    if (!is_stored(access))
        return initial_value(machine, access, offset, type);
    if (type.bits == 32 && offset % 4 == 0) { /* as most are */
        const Cell *cell = memory_cell(machine, access->region, offset);
        if (cell->written == WHOLE_CELL)
            return (Value){(int32_t)cell->bits, .origin = cell->origin,
                           .undefined = cell->undefined};
        if (!cell->written && access->region->heap == &machine->global)
            return initial_value(machine, access, offset, type);
    }
    Value value = {0};
    uint64_t bits = 0, missing = 0;
    for (uint32_t done = 0, bytes = scalar_bytes(type); done < bytes;) {
        const uint32_t skip = (uint32_t)(offset + done) & 3, count = MIN(4 - skip, bytes - done);
        const unsigned wanted = ((1U << count) - 1) << skip;
        const Cell *cell = memory_cell(machine, access->region, offset + done);
        const unsigned unwritten = access->region->heap ? wanted & ~(unsigned)cell->written : 0;
        bits |= (uint64_t)((cell->bits & byte_mask(wanted & ~unwritten)) >> 8 * skip) << 8 * done;
        if (unwritten != wanted)
            value =
                value_from(0, value, (Value){.origin = cell->origin, .undefined = cell->undefined});
        if (unwritten) {
            missing |= (uint64_t)(byte_mask(unwritten) >> 8 * skip) << 8 * done;
            if (access->region->space == SPACE_LOCAL && access->in_bounds &&
                !access->record.origin) {
                note_unwritten(machine, access, offset + done, (uint8_t)unwritten);
                value.undefined = access->record.site + 1;
            }
        }
        done += count;
    }
    const Value initial = missing ? initial_value(machine, access, offset, type) : (Value){0};
    return value_from(sign_extend(bits | ((uint64_t)initial.bits & missing), type.bits), value,
                      initial);
}

bool memory_write(Machine *machine, const Access *access, int64_t offset, uint32_t bytes,
                  Value value)
{
    bool same = true;
    for (uint32_t done = 0; done < MIN(bytes, sizeof value.bits) && is_stored(access);) {
        const uint32_t skip = (uint32_t)(offset + done) & 3, count = MIN(4 - skip, bytes - done);
        const unsigned wanted = ((1U << count) - 1) << skip;
        const uint32_t mask = byte_mask(wanted),
                       bits = (uint32_t)((uint64_t)value.bits >> 8 * done) << 8 * skip & mask;
        Cell *cell = memory_cell(machine, access->region, offset + done);
        same &= (cell->written & wanted) == wanted && (cell->bits & mask) == bits &&
                (count < 4 || cell->origin == value.origin);
        cell->bits = (cell->bits & ~mask) | bits;
        cell->written |= wanted;
        cell->origin = value.origin || count == 4 ? value.origin : cell->origin;
        cell->undefined = value.undefined;
        done += count;
    }
    machine->changes += !same && access->region->heap;
    return same;
}
