/* Order through atomics and fences. What a work-item knows to have happened is a graph of nodes;
 * vector clocks would cost the square of the number of work-items. Node 0 is "nothing".
 *
 * A Release stands for everything that its work-item did or knew until then. Each atomic location
 * has a chain of Links to the releases made through it. An Acquire takes in such a chain, but a
 * release of another group only if both sides have device scope. OpenCL 1.x atomics are relaxed
 * and its fences have work-group scope, so they never order two groups. */
#include "analyzer/engine/machine.h"

enum {
    MAX_DEPTH = 1000
};

typedef enum {
    NODE_RELEASE,
    NODE_LINK,
    NODE_ACQUIRE,
    NODE_JOIN
} NodeKind;

typedef struct {
    NodeKind kind;
    uint32_t time, stamp;
    uint32_t prior, other;
    uint32_t actor, first_actor; /* who released or acquired, and the first of their group */
    uint32_t fenced[FENCED_SPACES];
    uint8_t spaces;
    bool is_wide;
} Node;

static Node *node_at(const Machine *machine, uint32_t index)
{
    return &g_array_index(machine->orderings, Node, index);
}

void ordering_reset(Machine *machine)
{
    machine->orderings = arena_array(machine->scratch, sizeof(Node));
    g_array_set_size(machine->orderings, 1);
    index_map_clear(machine->release_index);
}

static uint32_t add(Machine *machine, NodeKind kind, const Item *item, uint32_t prior,
                    uint32_t other, int64_t spaces, int64_t scope)
{
    Node node = {kind,
                 ++machine->time,
                 0,
                 prior,
                 other,
                 item->actor,
                 machine->group.first_actor,
                 {0},
                 (uint8_t)spaces,
                 scope_is_wide(scope)};
    for (unsigned s = 0; s < FENCED_SPACES; s++)
        node.fenced[s] = machine->group.barriers.fenced[s];
    g_array_append_val(machine->orderings, node);
    machine->steps += 4;
    return machine->orderings->len - 1;
}

static bool acquires(int64_t order)
{
    return order == ORDER_ACQUIRE || order >= ORDER_ACQ_REL;
}

void ordering_atomic(Machine *machine, int64_t address, bool reads, bool writes, int64_t order,
                     int64_t scope)
{
    Item *item = machine->item;
    if (machine->orderings->len == 1 && order < ORDER_RELEASE)
        return;
    const uint64_t key = machine->regions[pointer_object(address)].space == SPACE_LOCAL
                             ? hash_mix((uint64_t)address, machine->groups->len)
                             : (uint64_t)address;
    uint32_t *chain = index_map_slot(machine->release_index, key);
    if (reads && *chain && acquires(order))
        item->knowledge = add(machine, NODE_ACQUIRE, item, item->knowledge, *chain, -1, scope);
    if (reads && *chain)
        item->observed = *chain;
    const uint32_t release = writes && order >= ORDER_RELEASE
                                 ? add(machine, NODE_RELEASE, item, item->knowledge, 0, -1, scope)
                                 : item->released;
    if (writes && release)
        *chain = add(machine, NODE_LINK, item, *chain, release, -1, scope);
}

void ordering_fence(Machine *machine, Item *item, int64_t spaces, int64_t order, int64_t scope)
{
    if (!machine->flow->atomic || scope == SCOPE_WORK_ITEM)
        return;
    if (acquires(order) && item->observed)
        item->knowledge =
            add(machine, NODE_ACQUIRE, item, item->knowledge, item->observed, spaces, scope);
    if (order >= ORDER_RELEASE)
        item->released = add(machine, NODE_RELEASE, item, item->knowledge, 0, spaces, scope);
}

void ordering_share(Machine *machine, Item *const *members, uint32_t count)
{
    uint32_t all = 0;
    for (uint32_t i = 0, last = 0; i < count; last = members[i++]->knowledge)
        if (members[i]->knowledge && members[i]->knowledge != last)
            all = add(machine, NODE_JOIN, members[i], all, members[i]->knowledge, -1,
                      SCOPE_WORK_GROUP);
    for (uint32_t i = 0; i < count; i++)
        members[i]->knowledge = all;
}

static bool covers(Machine *machine, uint32_t index, const Record *earlier, Space space,
                   unsigned depth);

static bool chain_covers(Machine *machine, const Node *acquire, const Record *earlier, Space space,
                         unsigned depth)
{
    for (const Node *link = node_at(machine, acquire->other); link->time > earlier->time;
         link = node_at(machine, link->prior)) {
        const Node *release = node_at(machine, link->other);
        const bool reaches = release->first_actor == acquire->first_actor ||
                             (release->is_wide && link->is_wide && acquire->is_wide);
        machine->steps++;
        if (reaches && covers(machine, link->other, earlier, space, depth + 1))
            return true;
    }
    return false;
}

/* Nothing older than the access can cover it, which keeps the walk short. */
static bool covers(Machine *machine, uint32_t index, const Record *earlier, Space space,
                   unsigned depth)
{
    for (Node *node = node_at(machine, index);
         node->time > earlier->time && node->stamp != machine->query_stamp;
         node = node_at(machine, node->prior)) {
        node->stamp = machine->query_stamp;
        const bool of_its_group = earlier->actor - node->first_actor < machine->actors_per_group;
        if (depth > MAX_DEPTH)
            return true;
        if (!(node->spaces >> space & 1))
            continue;
        if ((node->kind == NODE_RELEASE &&
             (earlier->actor == node->actor ||
              (of_its_group && earlier->time < node->fenced[space]))) ||
            (node->kind == NODE_ACQUIRE && chain_covers(machine, node, earlier, space, depth)) ||
            (node->kind == NODE_JOIN && covers(machine, node->other, earlier, space, depth + 1)))
            return true;
    }
    return false;
}

bool ordering_covers(Machine *machine, const Record *earlier, Space space)
{
    machine->query_stamp++;
    return covers(machine, machine->item->knowledge, earlier, space, 0);
}
