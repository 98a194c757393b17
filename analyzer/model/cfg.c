/* Dominators by the iterative algorithm of Cooper, Harvey and Kennedy, run forwards for loops and
 * backwards for control dependence. */
#include "analyzer/model/cfg.h"

typedef struct {
    Kernel *kernel;
    GArray *edges;
    uint32_t *parent; /* the immediate (post-)dominator; the virtual end is `block_count` */
    uint32_t *rank;   /* grows away from the root */
    bool *ends;       /* has an edge to the virtual end */
} Graph;

static uint32_t edge(const Graph *graph, uint32_t index)
{
    return g_array_index(graph->edges, uint32_t, index);
}

static uint32_t common_ancestor(const Graph *graph, uint32_t a, uint32_t b)
{
    while (a != b)
        if (graph->rank[a] > graph->rank[b])
            a = graph->parent[a];
        else
            b = graph->parent[b];
    return a;
}

static void solve(Graph *graph, const uint32_t *order, uint32_t count, bool backwards)
{
    const Kernel *kernel = graph->kernel;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < count; i++) {
            const Block *block = &kernel->blocks[order[i]];
            uint32_t best = graph->ends[order[i]] ? kernel->block_count : NONE;
            FOR_RANGE (e, backwards ? block->successors : block->predecessors) {
                const uint32_t other = edge(graph, e);
                if (graph->parent[other] != NONE)
                    best = best == NONE ? other : common_ancestor(graph, best, other);
            }
            changed |= graph->parent[order[i]] != best;
            graph->parent[order[i]] = best;
        }
    }
}

static void reset(Graph *graph)
{
    const uint32_t end = graph->kernel->block_count;
    for (uint32_t b = 0; b < end; b++) {
        graph->parent[b] = graph->rank[b] = NONE;
        graph->ends[b] = false;
    }
    graph->parent[end] = end;
    graph->rank[end] = 0;
}

/* Claims for `loop` the blocks that reach the latches on `pending` without passing its header. */
static void claim_body(const Graph *graph, GArray *pending, uint32_t loop)
{
    Kernel *kernel = graph->kernel;
    const uint32_t header = kernel->loops[loop].header;
    kernel->blocks[header].loop = loop;
    while (pending->len) {
        Block *block = &kernel->blocks[g_array_index(pending, uint32_t, pending->len - 1)];
        g_array_set_size(pending, pending->len - 1);
        if (block->loop == loop)
            continue;
        block->loop = loop;
        g_array_append_vals(pending,
                            &g_array_index(graph->edges, uint32_t, block->predecessors.first),
                            block->predecessors.count);
    }
}

static void find_loops(Graph *graph, uint32_t *order, Arena *arena)
{
    Kernel *kernel = graph->kernel;
    reset(graph);
    for (uint32_t b = 0; b < kernel->block_count; b++) {
        order[b] = b;
        graph->rank[b] = b + 1;
        graph->ends[b] = kernel->functions[kernel->blocks[b].function].blocks.first == b;
        kernel->blocks[b].loop = NONE;
    }
    solve(graph, order, kernel->block_count, false);

    kernel->loops = ARENA_NEW(arena, Loop, kernel->block_count);
    g_autoptr(GArray) latches = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t b = 0; b < kernel->block_count; b++) {
        FOR_RANGE (e, kernel->blocks[b].predecessors) {
            const uint32_t from = edge(graph, e);
            if (from >= b && common_ancestor(graph, from, b) == b)
                g_array_append_val(latches, from);
        }
        if (latches->len) {
            kernel->loops[kernel->loop_count] = (Loop){b, kernel->blocks[b].loop};
            claim_body(graph, latches, kernel->loop_count++);
        }
    }
}

/* Ranks the unranked blocks that reach `root`. They fill `order` downwards from `*count`, and so
 * end up in reverse post-order. */
static void walk_backwards(Graph *graph, uint32_t root, uint32_t *order, uint32_t *count)
{
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Range));
    Range visit = {root, 0};
    graph->ends[root] = true;
    graph->rank[root] = 0;
    g_array_append_val(stack, visit);
    while (stack->len) {
        Range *top = &g_array_index(stack, Range, stack->len - 1);
        const Range predecessors = graph->kernel->blocks[top->first].predecessors;
        if (top->count == predecessors.count) {
            order[--*count] = top->first;
            graph->rank[top->first] = *count + 1;
            g_array_set_size(stack, stack->len - 1);
            continue;
        }
        visit.first = edge(graph, predecessors.first + top->count++);
        if (graph->rank[visit.first] == NONE) {
            graph->rank[visit.first] = 0;
            g_array_append_val(stack, visit);
        }
    }
}

static void find_post_dominators(Graph *graph, uint32_t *order)
{
    Kernel *kernel = graph->kernel;
    uint32_t unranked = kernel->block_count;
    reset(graph);
    for (uint32_t b = 0; b < kernel->block_count; b++)
        if (!kernel->blocks[b].successors.count)
            walk_backwards(graph, b, order, &unranked);
    for (uint32_t b = kernel->block_count; b-- > 0;) /* endless loops */
        if (graph->rank[b] == NONE)
            walk_backwards(graph, b, order, &unranked);
    solve(graph, order, kernel->block_count, true);
    for (uint32_t b = 0; b < kernel->block_count; b++)
        kernel->blocks[b].post_dominator =
            graph->parent[b] == kernel->block_count ? NONE : graph->parent[b];
}

/* The first pass counts each block's controllers; the second stores them. */
static void visit_controllers(const Graph *graph, bool store)
{
    Block *blocks = graph->kernel->blocks;
    for (uint32_t b = 0; b < graph->kernel->block_count; b++) {
        if (blocks[b].successors.count < 2)
            continue;
        FOR_RANGE (e, blocks[b].successors)
            for (uint32_t c = edge(graph, e); c != NONE && c != blocks[b].post_dominator;
                 c = blocks[c].post_dominator) {
                Range *list = &blocks[c].controllers;
                if (store)
                    g_array_index(graph->edges, uint32_t, list->first + list->count) = b;
                list->count++;
            }
    }
}

static void find_controllers(const Graph *graph)
{
    visit_controllers(graph, false);
    uint32_t end = graph->edges->len;
    for (uint32_t b = 0; b < graph->kernel->block_count; b++) {
        Range *list = &graph->kernel->blocks[b].controllers;
        list->first = end;
        end += list->count;
        list->count = 0;
    }
    g_array_set_size(graph->edges, end);
    visit_controllers(graph, true);
}

/* Fills the call order downwards from `*count`, callees first. A call of a function that is still
 * open is recursive, which OpenCL forbids; it is not followed. */
static void order_calls(Kernel *kernel, uint32_t function, uint8_t *states, uint32_t *count)
{
    enum {
        UNSEEN,
        OPEN,
        CLOSED
    };
    states[function] = OPEN;
    FOR_RANGE (b, kernel->functions[function].blocks)
        FOR_RANGE (i, kernel->blocks[b].instrs) {
            Instr *call = &kernel->instrs[i];
            if (call->op == OP_CALL && states[call->amount] == UNSEEN)
                order_calls(kernel, (uint32_t)call->amount, states, count);
            if (call->op != OP_CALL || states[call->amount] != OPEN)
                continue;
            GArray *calls = kernel->functions[call->amount].calls;
            for (guint c = calls->len; c-- > 0;)
                if (g_array_index(calls, uint32_t, c) == i)
                    g_array_remove_index(calls, c);
            call->op = OP_UNKNOWN;
            call->variant = UNKNOWN_RECURSION;
        }
    states[function] = CLOSED;
    kernel->call_order[--*count] = function;
}

void cfg_analyze(Kernel *kernel, GArray *edges, Arena *arena)
{
    g_autoptr(Arena) scratch = arena_new();
    const uint32_t nodes = kernel->block_count + 1;
    Graph graph = {kernel, edges, ARENA_NEW(scratch, uint32_t, nodes),
                   ARENA_NEW(scratch, uint32_t, nodes), ARENA_NEW(scratch, bool, nodes)};
    uint32_t *order = ARENA_NEW(scratch, uint32_t, nodes);
    find_loops(&graph, order, arena);
    find_post_dominators(&graph, order);
    find_controllers(&graph);
    kernel->edges = arena_copy(arena, edges->data, edges->len, sizeof(uint32_t)); /* never NULL */
    uint32_t unordered = kernel->function_count;
    kernel->call_order = ARENA_NEW(arena, uint32_t, unordered);
    order_calls(kernel, 0, ARENA_NEW(scratch, uint8_t, unordered), &unordered);
}
