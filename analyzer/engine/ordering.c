/* Order through atomics and fences. What a work-item knows to have happened is a graph of nodes;
 * vector clocks would cost the square of the number of work-items. Node 0 is "nothing".
 *
 * A Release stands for everything that its work-item did or knew until then. Each atomic location
 * has a chain of Links to the releases made through it: its release sequences. An Acquire takes in
 * the chains that its work-item has Seen, but a release only if every scope on the way holds both
 * work-items. Each node orders only its own kinds of memory. OpenCL 1.x atomics are relaxed and its
 * fences have work-group scope, so they never order two groups. */
#include "analyzer/engine/machine.h"

enum {
    BUFFER_SPACES = 1 << SPACE_LOCAL | 1 << SPACE_GLOBAL
};

/* What `prior` and `other` hold follows each name. */
typedef enum {
    NODE_RELEASE, /* knowledge; an earlier fence of the work-item that orders more */
    NODE_LINK,    /* the rest of the chain; a Release */
    NODE_SEEN,    /* what was seen before; a chain */
    NODE_ACQUIRE, /* knowledge; a Seen */
    NODE_JOIN     /* knowledge; more knowledge */
} NodeKind;

typedef struct {
    NodeKind kind;
    uint32_t time;
    uint32_t stamp, below; /* the last OrderQuery to reach it, and the next node on its stack */
    uint32_t prior, other;
    uint32_t actor;
    uint32_t fenced[2][FENCED_SPACES]; /* by the barriers of its group, and of its sub-group */
    uint8_t spaces, scope;
} OrderNode;

/* How far apart two work-items are. A scope is the set of the distances that it includes. */
typedef enum {
    SAME_ITEM = 1,
    SAME_SUB_GROUP = 2,
    OTHER_SUB_GROUP = 4,
    OTHER_GROUP = 8
} Distance;

static uint8_t distances_in(int64_t scope)
{
    if (scope == SCOPE_WORK_GROUP || scope_is_wide(scope))
        return SAME_ITEM | SAME_SUB_GROUP | OTHER_SUB_GROUP |
               (scope_is_wide(scope) ? OTHER_GROUP : 0);
    return SAME_ITEM | (scope == SCOPE_SUB_GROUP ? SAME_SUB_GROUP : 0);
}

static Distance distance_between(const Machine *machine, uint32_t a, uint32_t b)
{
    const uint32_t size = machine->actors_per_group, width = machine->launch->sub_group_size;
    if (a == b)
        return SAME_ITEM;
    if (a / size != b / size)
        return OTHER_GROUP;
    return a % size / width == b % size / width ? SAME_SUB_GROUP : OTHER_SUB_GROUP;
}

static OrderNode *node_at(const Machine *machine, uint32_t index)
{
    return &g_array_index(machine->orderings, OrderNode, index);
}

void ordering_reset(Machine *machine)
{
    machine->orderings = arena_array(machine->scratch, sizeof(OrderNode));
    g_array_set_size(machine->orderings, 1);
    index_map_clear(machine->release_index);
    machine->releases_widely = false;
}

static uint32_t add(Machine *machine, NodeKind kind, const Item *item, uint32_t prior,
                    uint32_t other, int64_t spaces, int64_t scope)
{
    OrderNode node = {.kind = kind,
                      .time = ++machine->time,
                      .prior = prior,
                      .other = other,
                      .actor = item->actor,
                      .spaces = spaces & BUFFER_SPACES,
                      .scope = distances_in(scope)};
    for (unsigned s = 0; s < FENCED_SPACES; s++) {
        node.fenced[0][s] = machine->group.barriers.fenced[s];
        node.fenced[1][s] = machine->group.sub_groups[item->sub_group].fenced[s];
    }
    g_array_append_val(machine->orderings, node);
    machine->releases_widely |= kind == NODE_RELEASE && scope_is_wide(scope);
    machine->run.steps += 4;
    return machine->orderings->len - 1;
}

/* NULL while there is nothing to order. */
static uint32_t *chain_of(Machine *machine, int64_t address, int64_t order)
{
    if (machine->orderings->len == 1 && !order_releases(order))
        return NULL;
    return index_map_slot(machine->release_index,
                          machine->regions[pointer_object(address)].space == SPACE_LOCAL
                              ? hash_mix((uint64_t)address, machine->groups->len)
                              : (uint64_t)address);
}

/* An atomic orders the kind of memory that it lies in; a sequentially consistent one, both. */
static int64_t spaces_of(const Machine *machine, int64_t address, int64_t order)
{
    return order == ORDER_SEQ_CST ? BUFFER_SPACES
                                  : 1 << machine->regions[pointer_object(address)].space;
}

void ordering_read(Machine *machine, int64_t address, int64_t order, int64_t scope)
{
    Item *item = machine->item;
    const uint32_t *chain = chain_of(machine, address, order);
    if (!chain || !*chain)
        return;
    if (node_at(machine, item->observed)->other != *chain) {
        /* A loop that polls one place needs to remember only its last look. */
        const uint32_t before = item->observed_address == address
                                    ? node_at(machine, item->observed)->prior
                                    : item->observed;
        item->observed = add(machine, NODE_SEEN, item, before, *chain, -1, scope);
        item->observed_address = address;
    }
    if (order_acquires(order))
        item->knowledge = add(machine, NODE_ACQUIRE, item, item->knowledge,
                              add(machine, NODE_SEEN, item, 0, *chain, -1, scope),
                              spaces_of(machine, address, order), scope);
}

void ordering_write(Machine *machine, int64_t address, bool updates, int64_t order, int64_t scope)
{
    const Item *item = machine->item;
    uint32_t *chain = chain_of(machine, address, order);
    if (!chain)
        return;
    if (!updates) { /* a store ends the release sequences of all other work-items */
        while (*chain && node_at(machine, *chain)->actor != item->actor)
            *chain = node_at(machine, *chain)->prior;
        if (*chain)
            *chain = add(machine, NODE_LINK, item, 0, node_at(machine, *chain)->other, -1, scope);
    }
    const uint32_t release = order_releases(order)
                                 ? add(machine, NODE_RELEASE, item, item->knowledge, item->released,
                                       spaces_of(machine, address, order), scope)
                                 : item->released;
    if (release)
        *chain = add(machine, NODE_LINK, item, *chain, release, -1, scope);
}

void ordering_fence(Machine *machine, Item *item, int64_t spaces, int64_t order, int64_t scope)
{
    if ((spaces >> SPACE_IMAGE & 1) && order != ORDER_RELAXED)
        item->image_fenced = ++machine->time;
    if (!machine->flow->atomic || scope == SCOPE_WORK_ITEM)
        return;
    if (order_acquires(order) && item->observed)
        item->knowledge =
            add(machine, NODE_ACQUIRE, item, item->knowledge, item->observed, spaces, scope);
    if (!order_releases(order))
        return;
    const OrderNode *last = node_at(machine, item->released);
    const bool replaces = !(last->spaces & ~spaces) && !(last->scope & ~distances_in(scope));
    item->released = add(machine, NODE_RELEASE, item, item->knowledge,
                         replaces ? last->other : item->released, spaces, scope);
}

void ordering_barrier(Machine *machine, Item *const *members, uint32_t count, int64_t spaces,
                      int64_t scope)
{
    /* A barrier is also a fence, which matters if its scope reaches past those who meet at it. */
    const Distance beyond =
        members[0]->step->instr->flags & INSTR_SUB_GROUP ? OTHER_SUB_GROUP : OTHER_GROUP;
    for (uint32_t i = 0; i < count && (distances_in(scope) & beyond); i++)
        ordering_fence(machine, members[i], spaces, ORDER_ACQ_REL, scope);
    uint32_t all = 0;
    for (uint32_t i = 0, last = 0; i < count; last = members[i++]->knowledge)
        if (members[i]->knowledge && members[i]->knowledge != last)
            all = add(machine, NODE_JOIN, members[i], all, members[i]->knowledge, spaces, scope);
    /* Each work-item keeps its own knowledge of the memory that the barrier does not fence. */
    for (uint32_t i = 0, last = 0, joined = all; i < count && all; i++) {
        const uint32_t kept = BUFFER_SPACES & ~spaces ? members[i]->knowledge : 0;
        if (kept != last)
            joined = kept ? add(machine, NODE_JOIN, members[i], all, kept, ~spaces, scope) : all;
        last = kept;
        members[i]->knowledge = joined;
    }
}

/* The question whether an earlier access is ordered before the running work-item. */
typedef struct {
    Machine *machine;
    const Record *earlier;
    Space space;
    uint32_t pending; /* the top of a stack of knowledge that is yet to be searched */
} OrderQuery;

/* Whether the access came before a release in its own work-item, or by a barrier or a wait. */
static bool precedes(const OrderQuery *query, const OrderNode *release)
{
    const Machine *machine = query->machine;
    const Record *earlier = query->earlier;
    if (earlier->actor & ACTOR_COPY) {
        const AsyncCopy *copy =
            &g_array_index(machine->copies, AsyncCopy, earlier->actor & ~ACTOR_COPY);
        return copy->group == release->actor / machine->actors_per_group && copy->awaited &&
               copy->awaited < release->time;
    }
    const Distance apart = distance_between(machine, earlier->actor, release->actor);
    return apart == SAME_ITEM ||
           (apart != OTHER_GROUP && earlier->time < release->fenced[0][query->space]) ||
           (apart == SAME_SUB_GROUP && earlier->time < release->fenced[1][query->space]);
}

/* Nothing older than the access can cover it, which keeps each walk short. */
static OrderNode *newer(const OrderQuery *query, uint32_t index)
{
    OrderNode *node = node_at(query->machine, index);
    return node->time > query->earlier->time ? node : NULL;
}

static void postpone(OrderQuery *query, uint32_t knowledge)
{
    OrderNode *node = newer(query, knowledge);
    if (!node || node->stamp == query->machine->query_stamp)
        return;
    node->stamp = query->machine->query_stamp;
    node->below = query->pending;
    query->pending = knowledge;
}

static bool releases_cover(OrderQuery *query, uint32_t index, Distance apart)
{
    for (const OrderNode *release = newer(query, index); release;
         release = newer(query, release->other)) {
        query->machine->run.steps += release->other != 0;
        if (!(release->scope & apart) || !(release->spaces >> query->space & 1))
            continue;
        if (precedes(query, release))
            return true;
        postpone(query, release->prior);
    }
    return false;
}

static bool acquire_covers(OrderQuery *query, const OrderNode *acquire)
{
    for (const OrderNode *seen = newer(query, acquire->other); seen;
         seen = newer(query, seen->prior))
        for (const OrderNode *link = newer(query, seen->other); link;
             link = newer(query, link->prior)) {
            const Distance apart = distance_between(query->machine, link->actor, acquire->actor);
            if (++query->machine->run.steps > query->machine->effort.max_steps)
                return true; /* the run ends here, and no race has been shown */
            if ((link->scope & seen->scope & acquire->scope & apart) &&
                releases_cover(query, link->other, apart))
                return true;
        }
    return false;
}

/* Knowledge may pass through any number of work-items, so this does not recurse. */
static bool covers(OrderQuery *query, uint32_t knowledge)
{
    postpone(query, knowledge);
    while (query->pending) {
        const OrderNode *node = node_at(query->machine, query->pending);
        query->pending = node->below;
        postpone(query, node->prior);
        if (!(node->spaces >> query->space & 1))
            continue;
        if (node->kind == NODE_JOIN)
            postpone(query, node->other);
        else if (acquire_covers(query, node))
            return true;
    }
    return false;
}

bool ordering_covers(Machine *machine, const Record *earlier, Space space)
{
    /* Without this, each holder of an OpenCL 1.x lock would search all earlier ones in vain. */
    if (!machine->releases_widely && !in_this_group(machine, earlier->actor))
        return false;
    machine->query_stamp++;
    return covers(&(OrderQuery){machine, earlier, space, 0}, machine->item->knowledge);
}
