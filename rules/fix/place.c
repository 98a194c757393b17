/* A barrier can go before or after any statement that holds one of the accesses, or a call that
 * leads to one. Which of these places the whole group reaches is left to the next analysis; here
 * they are only put in the order in which a programmer would try them. */
#include "rules/fix/barriers.h"

#include "rules/witness.h"

typedef struct {
    Finding *finding;
    const char *barrier, *title;
    GHashTable *tried[2]; /* the statements that have a proposal before them, and after */
} Places;

/* The statements that hold an event, from the kernel's outermost to the event's own. */
static GPtrArray *statements_around(const Event *event, const Outline *outline, Arena *arena)
{
    GPtrArray *chain = arena_list(arena);
    for (guint i = 0; i <= event->calls->len; i++) {
        const Position at = i ? g_array_index(event->calls, Remark, i - 1).at : event->at;
        for (const AstNode *node = outline_at(outline, at); node; node = node->parent)
            if (node->is_statement)
                g_ptr_array_insert(chain, 0, (void *)node);
    }
    return chain;
}

static void place(const Places *places, const AstNode *statement, bool is_after)
{
    if (!statement || !statement_has_room(statement) ||
        !g_hash_table_add(places->tried[is_after], (void *)statement))
        return;
    Patch *patch = patch_new(places->finding, statement->file, places->title);
    (is_after ? patch_after : patch_before)(patch, statement, places->barrier);
}

static const AstNode *link_at(const GPtrArray *chain, guint depth)
{
    return depth < chain->len ? chain->pdata[depth] : NULL;
}

/* At the end of each loop that holds both accesses, or else at its start; the innermost first. */
static void place_between_trips(const Places *places, const GPtrArray *chain, guint shared)
{
    for (guint depth = shared; depth-- > 0;) {
        const AstNode *body = chain->pdata[depth];
        if (body->parent->kind != NODE_LOOP)
            continue;
        const bool is_block = body->kind == NODE_BLOCK;
        place(places, is_block ? node_child(body, body->children->len - 1) : body, true);
        place(places, is_block ? node_child(body, 0) : body, false);
    }
}

/* After what holds the one access and before what holds the other, the outermost first. */
static void place_between(const Places *places, const GPtrArray *from, const GPtrArray *to,
                          guint shared)
{
    for (guint depth = shared; depth < MAX(from->len, to->len); depth++) {
        place(places, link_at(from, depth), true);
        place(places, link_at(to, depth), false);
    }
}

typedef enum {
    USE_NONE,
    USE_READ,
    USE_WRITE
} Use;

static Use use_of(const AstNode *statement, const char *array, Arena *arena)
{
    const GPtrArray *all = node_all(statement, arena);
    Use use = USE_NONE;
    for (guint i = 0; i < all->len; i++) {
        const AstNode *node = all->pdata[i], *assignment = node_above(node, NODE_ASSIGNMENT);
        if (use != USE_WRITE && node->kind == NODE_NAME && g_str_equal(node->name, array))
            use = assignment && node_holds(node_child(assignment, 0), node) ? USE_WRITE : USE_READ;
    }
    return use;
}

/* The last of the statements from `first` up to `end` that go on using an array as `first` does. A
 * barrier belongs after them all, even those that no witness has shown in a conflict. */
static const AstNode *end_of_phase(const AstNode *first, const AstNode *end, const char *array,
                                   Arena *arena)
{
    const Use phase = use_of(first, array, arena);
    const AstNode *last = first;
    FOR_EACH_POINTER (const AstNode, next, first->parent->children) {
        if (next->start < first->end || next->end > end->start)
            continue;
        const Use use = use_of(next, array, arena);
        if (use && use != phase)
            break;
        last = use ? next : last;
    }
    return last;
}

void propose_barriers(const Observation *seen, const Outline *outline, Finding *finding)
{
    if (seen->conflict.traits & TRAIT_ACROSS_GROUPS) /* no barrier orders those */
        return;
    Arena *arena = finding->arena;
    const char *call = arena_printf(arena, "barrier(%s)", space_fence(seen->memory.space));
    const Places places = {finding,
                           arena_printf(arena, "%s;", call),
                           arena_printf(arena, "Insert %s", call),
                           {arena_table(arena, NULL, NULL), arena_table(arena, NULL, NULL)}};
    const GPtrArray *chains[] = {statements_around(&seen->events[0], outline, arena),
                                 statements_around(&seen->events[1], outline, arena)};
    guint shared = 0;
    while (link_at(chains[0], shared) && link_at(chains[0], shared) == link_at(chains[1], shared))
        shared++;
    const AstNode *write = link_at(chains[0], shared), *other = link_at(chains[1], shared);
    /* A statement's calls come before its own write, and after its own reads. */
    const bool is_write_first = write && (!other || write->start < other->start);
    const GPtrArray *earlier = chains[!is_write_first], *later = chains[is_write_first];
    if (seen->conflict.next_trip)
        place_between_trips(&places, earlier, shared);
    if (!write && shared && !seen->events[1].writes)
        propose_split(chains[0]->pdata[shared - 1], places.barrier, finding);
    if (write && other && write->parent == other->parent && write->parent->kind == NODE_BLOCK)
        place(&places,
              end_of_phase(earlier->pdata[shared], later->pdata[shared], seen->memory.array, arena),
              true);
    place_between(&places, earlier, later, shared);
    place_between_trips(&places, earlier, shared);
    if (seen->conflict.loop.file)
        place_between(&places, later, earlier, shared - (shared && !(write && other)));
}
