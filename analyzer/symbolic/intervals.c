/* Expands the calls that lead to shared work into one graph, and walks it from each barrier. */
#include "analyzer/symbolic/intervals.h"

#include "analyzer/model/builtins.h"
#include "analyzer/support/index_map.h"

enum {
    MOST_NODES = 40 * 1000,
    MOST_ACCESSES = 4000
};

typedef struct {
    uint32_t to;
    const LoopInstance *closes; /* the loop whose next trip this edge starts, or NULL */
} Edge;

typedef struct {
    GArray *edges;
    Range accesses;
    const LoopInstance *loop;
    unsigned fences;
    bool heads_loop;
} FlowNode;

typedef struct {
    Encoder *encoder;
    const Slice *slice;
    Intervals *intervals;
    GArray *nodes;
} Builder;

static FlowNode *node_at(const Builder *builder, uint32_t index)
{
    return &g_array_index(builder->nodes, FlowNode, index);
}

static void obstruct(const Builder *builder, const Instr *instr, const char *obstacle)
{
    if (!builder->intervals->obstacle) {
        builder->intervals->obstacle = obstacle;
        builder->intervals->obstacle_at = instr->at;
    }
}

static void connect(const Builder *builder, uint32_t from, uint32_t to, const LoopInstance *closes)
{
    g_array_append_vals(node_at(builder, from)->edges, &(Edge){to, closes}, 1);
}

static uint32_t add_node(const Builder *builder, uint32_t after, const LoopInstance *loop)
{
    const FlowNode node = {.edges = arena_array(builder->encoder->arena, sizeof(Edge)),
                           .accesses.first = builder->intervals->accesses->len,
                           .loop = loop};
    g_array_append_val(builder->nodes, node);
    if (after != NONE)
        connect(builder, after, builder->nodes->len - 1, NULL);
    return builder->nodes->len - 1;
}

static const Term *operand(const Builder *builder, const SharedOp *shared, uint32_t index)
{
    return encode_value(builder->encoder, shared->frame,
                        kernel_operand(builder->encoder->kernel, shared->instr, index));
}

/* The model folds a pixel's coordinates into one address. Here they are kept apart. */
static void place_pixel(const Builder *builder, SharedOp *shared)
{
    Encoder *encoder = builder->encoder;
    const Kernel *kernel = encoder->kernel;
    Reg pointer = kernel_operand(kernel, shared->instr, 0);
    for (const Instr *step = kernel_definition(kernel, pointer);
         step && step->op == OP_OFFSET && step->amount > PIXEL_BYTES;
         step = kernel_definition(kernel, pointer)) {
        shared->place[step->amount > (int64_t)PIXEL_BYTES << IMAGE_SHIFT ? 2 : 1] =
            encode_value(encoder, shared->frame, kernel_operand(kernel, step, 1));
        pointer = kernel_operand(kernel, step, 0);
    }
    shared->place[0] = encode_value(encoder, shared->frame, pointer);
}

static void add_access(const Builder *builder, SharedOp shared, uint32_t pointer, bool writes)
{
    Encoder *encoder = builder->encoder;
    const Instr *instr = shared.instr;
    const uint64_t named = op_is_load_or_store(instr->op) ? (uint64_t)instr->amount : 1,
                   lanes = instr->flags & INSTR_WHOLE_VECTOR
                               ? zero_extend(-1, instr->operands.count - 1)
                               : named,
                   size = scalar_bytes(instr->type);
    unsigned spaces = 0;
    shared.targets = flow_operand(encoder->flow, instr, pointer).targets;
    if (!shared.targets && writes)
        obstruct(builder, instr, "it is not known what this pointer points to");
    shared.targets &= builder->slice->watched;
    for (uint32_t o = 0; o < encoder->kernel->object_count; o++)
        if ((encoder->flow->object_bits[o] & shared.targets) &&
            space_is_shared(encoder->kernel->objects[o].space))
            spaces |= 1U << encoder->kernel->objects[o].space;
    if (!spaces || !lanes)
        return;
    if (spaces & (spaces - 1))
        obstruct(builder, instr, "this pointer may point to more than one kind of memory");
    const int64_t low = __builtin_ctzll(lanes), high = 64 - __builtin_clzll(lanes);
    const Term *scope = instr->op == OP_ATOMIC ? operand(builder, &shared, 4) : NULL;
    shared.space = (Space)__builtin_ctz(spaces);
    shared.writes = writes;
    shared.is_atomic = (instr->flags & INSTR_GUESSES) ||
                       (scope && term_is_number(scope) &&
                        (scope_is_wide(scope->value) ||
                         (scope->value == SCOPE_WORK_GROUP && shared.space == SPACE_LOCAL)));
    shared.place[0] = term_add(encoder->terms, operand(builder, &shared, pointer), low,
                               term_number(encoder->terms, (int64_t)size));
    shared.place[1] = shared.place[2] = term_number(encoder->terms, 0);
    shared.bytes = instr->op == OP_COPY || instr->op == OP_FILL
                       ? operand(builder, &shared, 2)
                       : term_number(encoder->terms, (high - low) * (int64_t)size);
    if (shared.space == SPACE_IMAGE) {
        place_pixel(builder, &shared);
        shared.bytes = term_number(encoder->terms, PIXEL_BYTES);
    }
    shared.path = encode_path(encoder, shared.frame, instr->block);
    shared.approaches = arena_array(encoder->arena, sizeof(Approach));
    if (!term_is(shared.path, false))
        g_array_append_val(builder->intervals->accesses, shared);
}

static uint32_t expand(const Builder *builder, Frame *frame, uint32_t after);

/* Returns the node that the instruction leaves control in. */
static uint32_t add_instr(const Builder *builder, Frame *frame, const Instr *instr, uint32_t node)
{
    Encoder *encoder = builder->encoder;
    SharedOp shared = {.instr = instr, .frame = frame, .loop = node_at(builder, node)->loop};
    if (instr->op == OP_CALL && builder->slice->has_work[instr->amount])
        return add_node(builder, expand(builder, encode_frame(encoder, frame, instr), node),
                        shared.loop);
    if (op_accesses(instr->op)) {
        add_access(builder, shared, 0,
                   instr->op != OP_LOAD &&
                       (instr->op != OP_ATOMIC || instr->variant != ATOMIC_LOAD));
        if (instr->op == OP_COPY)
            add_access(builder, shared, 1, false);
        node_at(builder, node)->accesses.count =
            builder->intervals->accesses->len - node_at(builder, node)->accesses.first;
    }
    if (instr->op == OP_ASYNC_COPY)
        obstruct(builder, instr, "asynchronous copies are beyond the prover");
    if (instr->flags & INSTR_SPLIT)
        obstruct(builder, instr, "split barriers are beyond the prover");
    if (!op_synchronises(instr->op))
        return node;
    shared.path = encode_path(encoder, frame, instr->block);
    if (!(instr->flags & INSTR_NON_UNIFORM) || (instr->flags & INSTR_ALIKE))
        g_array_append_val(builder->intervals->meetings, shared);
    const Term *flags = instr->op == OP_BARRIER && !(instr->flags & INSTR_SUB_GROUP)
                            ? operand(builder, &shared, 0)
                            : NULL;
    node = add_node(builder, node, shared.loop);
    node_at(builder, node)->fences = flags && term_is_number(flags) ? flags->value & 7 : 0;
    return add_node(builder, node, shared.loop);
}

/* Adds a function's nodes after `after`, and returns the one in which it has returned. */
static uint32_t expand(const Builder *builder, Frame *frame, uint32_t after)
{
    Encoder *encoder = builder->encoder;
    const Kernel *kernel = encoder->kernel;
    const Range blocks = kernel->functions[frame->function].blocks;
    Range *nodes =
        ARENA_NEW(encoder->arena, Range, blocks.count); /* the first and the last of each */
    FOR_RANGE (b, blocks) {
        const uint32_t loop = kernel->blocks[b].loop;
        uint32_t node = nodes[b - blocks.first].first =
            add_node(builder, b == blocks.first ? after : NONE, encode_loop(encoder, frame, loop));
        node_at(builder, node)->heads_loop = loop != NONE && kernel->loops[loop].header == b;
        FOR_RANGE (i, kernel->blocks[b].instrs) {
            if (builder->nodes->len > MOST_NODES ||
                builder->intervals->accesses->len > MOST_ACCESSES || encoder->too_large)
                obstruct(builder, &kernel->instrs[i], "the kernel is too large for the prover");
            if (!builder->intervals->obstacle)
                node = add_instr(builder, frame, &kernel->instrs[i], node);
        }
        nodes[b - blocks.first].count = node;
    }
    const uint32_t end = add_node(builder, NONE, encode_loop(encoder, frame, NONE));
    FOR_RANGE (b, blocks) {
        const Range successors = kernel->blocks[b].successors;
        if (!successors.count)
            connect(builder, nodes[b - blocks.first].count, end, NULL);
        for (uint32_t s = 0; s < successors.count && !builder->intervals->obstacle; s++) {
            const uint32_t to = kernel->edges[successors.first + s];
            const FlowNode *first = node_at(builder, nodes[to - blocks.first].first);
            if (to <= b &&
                !(first->heads_loop && kernel_loop_holds(kernel, kernel->blocks[to].loop, b)))
                obstruct(builder, &kernel->instrs[kernel_terminator(kernel, b)],
                         "a goto enters a loop from the side");
            connect(builder, nodes[b - blocks.first].count, nodes[to - blocks.first].first,
                    to <= b ? first->loop : NULL);
        }
    }
    return end;
}

typedef struct {
    uint32_t node;
    const LoopInstance *crossed;
} Visit;

/* Walks from `start` until barriers that fence `space`. With `is_barrier` it notes the approach at
 * each access; else `start` heads a loop, and the result is whether a trip can end unfenced. */
static bool walk(const Builder *builder, uint32_t start, Space space, bool is_barrier,
                 IndexMap *seen)
{
    const LoopInstance *inside = node_at(builder, start)->loop;
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Visit));
    g_array_append_vals(pending, &(Visit){start, NULL}, 1);
    index_map_clear(seen);
    for (guint next = 0; next < pending->len; next++) {
        const Visit visit = g_array_index(pending, Visit, next);
        const FlowNode *node = node_at(builder, visit.node);
        FOR_RANGE (a, node->accesses) {
            const SharedOp *access = &g_array_index(builder->intervals->accesses, SharedOp, a);
            if (is_barrier && access->space == space)
                g_array_append_vals(access->approaches, &(Approach){start, inside, visit.crossed},
                                    1);
        }
        FOR_EACH (Edge, edge, node->edges) {
            if (!is_barrier && edge->closes == inside)
                return true;
            const bool widens =
                edge->closes && loop_encloses(edge->closes, visit.crossed ? visit.crossed : inside);
            const Visit onward = {edge->to, widens ? edge->closes : visit.crossed};
            const FlowNode *to = node_at(builder, edge->to);
            if (!(to->fences >> space & 1) && (is_barrier || loop_encloses(inside, to->loop)) &&
                !(*index_map_slot(seen, (uint64_t)onward.node << 32 |
                                            (onward.crossed ? onward.crossed->id + 1 : 0)))++)
                g_array_append_val(pending, onward);
        }
    }
    return false;
}

static void find_approaches(const Builder *builder)
{
    Intervals *intervals = builder->intervals;
    IndexMap *seen = index_map_new(builder->encoder->arena);
    unsigned spaces = 0;
    FOR_EACH (SharedOp, access, intervals->accesses)
        spaces |= 1U << access->space;
    intervals->always_fenced =
        ARENA_NEW(builder->encoder->arena, uint8_t, builder->encoder->loop_count);
    for (Space space = 0; space < (Space)FENCED_SPACES; space++)
        for (uint32_t n = 0; n < builder->nodes->len && (spaces >> space & 1); n++) {
            const FlowNode *node = node_at(builder, n);
            if (n == 0 || (node->fences >> space & 1))
                walk(builder, n, space, true, seen);
            if (node->heads_loop && !walk(builder, n, space, false, seen))
                intervals->always_fenced[node->loop->id] |= 1U << space;
        }
}

const Intervals *intervals_find(Encoder *encoder, const Slice *slice)
{
    const Kernel *kernel = encoder->kernel;
    Arena *arena = encoder->arena;
    Intervals *intervals = ARENA_NEW(arena, Intervals, 1);
    *intervals = (Intervals){.accesses = arena_array(arena, sizeof(SharedOp)),
                             .meetings = arena_array(arena, sizeof(SharedOp))};
    const Builder builder = {encoder, slice, intervals, arena_array(arena, sizeof(FlowNode))};
    expand(&builder, encoder->root, add_node(&builder, NONE, NULL));
    if (encoder->too_large)
        obstruct(&builder, kernel->instrs, "the kernel is too large for the prover");
    if (!intervals->obstacle)
        find_approaches(&builder);
    return intervals;
}

TripClass intervals_trip(const Intervals *intervals, const SharedOp *access,
                         const Approach *approach, const LoopInstance *loop)
{
    if (loop_encloses(loop, approach->inside) &&
        (!approach->crossed ||
         (loop != approach->crossed && loop_encloses(loop, approach->crossed))))
        return TRIP_OF_START;
    if (!(intervals->always_fenced[loop->id] >> access->space & 1))
        return TRIP_ANY;
    return loop == approach->crossed ? TRIP_AFTER_START : TRIP_FIRST;
}
