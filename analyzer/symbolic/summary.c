/* Walks the slice in the order of the source, and into each call that touches memory. */
#include "analyzer/symbolic/summary.h"

#include "analyzer/model/builtins.h"

#include <math.h>

/* Past this many, the rest of a kernel gives no evidence. */
enum {
    MOST_VISITS = 4000,
    MOST_ARMS = 3
};

typedef struct {
    Summary summary;
    const Slice *slice;
    Encoder *encoder;
    bool *matters; /* for each function */
    GHashTable *seen, *known;
    unsigned visits;
} Walker;

#define TELLING (ON_INPUTS | ON_IDS | ON_SIZE)

static bool tells(const Walker *walker, const Instr *instr)
{
    const Flow *flow = walker->slice->flow;
    if (!walker->slice->instrs[instr - flow->kernel->instrs])
        return false;
    if (instr->op == OP_CALL || op_synchronises(instr->op))
        return instr->op != OP_CALL || walker->matters[instr->amount];
    if (instr->op == OP_BRANCH || instr->op == OP_SWITCH)
        return flow_operand(flow, instr, 0).depends & ON_INPUTS;
    if (!op_accesses(instr->op))
        return false;
    const Depends depends = flow_operand(flow, instr, 0).depends;
    return slice_watches(walker->slice, instr) ||
           ((depends & TELLING) && !(depends & ON_VARYING)) ||
           walker->slice->moves[instr - flow->kernel->instrs] ||
           (flow->guards[instr->block] & ON_INPUTS);
}

static void keep(Walker *walker, const Reference *reference)
{
    g_array_append_vals(walker->summary.references, reference, 1);
    term_gather(reference->offset, walker->summary.terms, walker->seen);
}

static void keep_coordinates(Walker *walker, Reference pixel)
{
    Terms *terms = walker->encoder->terms;
    const Term *rest = pixel.offset;
    const uint32_t image = pixel.object;
    pixel.object = NONE;
    pixel.bytes = term_number(terms, 1);
    for (unsigned d = 3; d-- > 0;) {
        const int64_t unit = (int64_t)PIXEL_BYTES << (d * IMAGE_SHIFT);
        const Term *before = rest;
        const Sum sum = term_as_sum(&before);
        pixel.array = image + ((d + 1) << 16);
        pixel.offset = term_number(terms, llround((double)sum.constant / (double)unit));
        for (uint32_t i = 0; i < sum.count; i++)
            if (sum.factors[i] % unit == 0)
                pixel.offset = term_add(terms, pixel.offset, sum.factors[i] / unit, sum.parts[i]);
        rest = term_add(terms, rest, -unit, pixel.offset);
        if (!d || !term_is_number(pixel.offset))
            keep(walker, &pixel);
    }
}

/* A pointer that is chosen among several gives a reference for each. */
static void add_reference(Walker *walker, Reference reference, const Term *pointer,
                          const Term *path, unsigned arms)
{
    Terms *terms = walker->encoder->terms;
    const Flow *flow = walker->slice->flow;
    const Sum sum = term_as_sum(&pointer);
    for (uint32_t i = 0; i < sum.count && arms; i++) {
        const Term *choice = sum.parts[i];
        if (choice->kind != TERM_CHOICE || sum.factors[i] != 1 ||
            term_as_sum(&choice->parts[1]).constant < POINTER_BIAS)
            continue;
        for (uint32_t arm = 1; arm <= 2; arm++)
            add_reference(
                walker, reference,
                term_add(terms, term_add(terms, pointer, -1, choice), 1, choice->parts[arm]),
                term_and(terms, path,
                         arm == 1 ? choice->parts[0] : term_not(terms, choice->parts[0])),
                arms - 1);
        return;
    }
    const uint32_t object = pointer_object(sum.constant);
    const bool is_known = object < flow->kernel->object_count;
    reference.array = reference.object = is_known ? object : NONE;
    reference.offset = is_known ? term_plus(terms, pointer, -pointer_to(object)) : pointer;
    reference.is_watched = is_known && space_is_shared(flow->kernel->objects[object].space) &&
                           (flow->object_bits[object] & walker->slice->watched);
    reference.facts = facts_of(walker->encoder, path);
    const uint64_t key = hash_mix(hash_mix(pointer->id, path->id) +
                                      (uint64_t)(reference.instr - flow->kernel->instrs),
                                  (uint64_t)reference.bytes->id << 1 | reference.writes);
    if (term_is(path, false) || !g_hash_table_add(walker->known, GSIZE_TO_POINTER(key)))
        return;
    if (is_known && flow->kernel->objects[object].space == SPACE_IMAGE)
        keep_coordinates(walker, reference);
    else
        keep(walker, &reference);
    term_gather(path, walker->summary.terms, walker->seen);
}

static const Term *operand(const Walker *walker, Frame *frame, const Instr *instr, uint32_t index)
{
    return encode_value(walker->encoder, frame,
                        kernel_operand(walker->encoder->kernel, instr, index));
}

static void visit_access(Walker *walker, Frame *frame, const Instr *instr)
{
    Terms *terms = walker->encoder->terms;
    const bool has_lanes = instr->op == OP_LOAD || instr->op == OP_STORE,
               copies = instr->op == OP_COPY || instr->op == OP_ASYNC_COPY;
    const uint64_t lanes = has_lanes && instr->amount ? (uint64_t)instr->amount : 1;
    const int64_t size = scalar_bytes(instr->type), low = __builtin_ctzll(lanes);
    const Term *path = encode_path(walker->encoder, frame, instr->block);
    Reference reference = {instr,
                           .bytes = term_number(terms, (64 - __builtin_clzll(lanes) - low) * size),
                           .writes = instr->op != OP_LOAD};
    if (copies || instr->op == OP_FILL)
        reference.bytes = term_scale(terms, instr->op == OP_ASYNC_COPY ? instr->amount : 1,
                                     operand(walker, frame, instr, 2));
    encode_remember(walker->encoder, frame, instr);
    add_reference(walker, reference, term_plus(terms, operand(walker, frame, instr, 0), low * size),
                  path, MOST_ARMS);
    reference.writes = false;
    if (copies)
        add_reference(walker, reference, operand(walker, frame, instr, 1), path, MOST_ARMS);
}

static void walk(Walker *walker, Frame *frame)
{
    Encoder *encoder = walker->encoder;
    const Kernel *kernel = encoder->kernel;
    FOR_RANGE (b, kernel->functions[frame->function].blocks)
        FOR_RANGE (i, kernel->blocks[b].instrs) {
            const Instr *instr = &kernel->instrs[i];
            if (!tells(walker, instr) || walker->visits++ > MOST_VISITS || encoder->too_large)
                continue;
            if (instr->op == OP_CALL) {
                walk(walker, encode_frame(encoder, frame, instr));
            } else if (op_accesses(instr->op) || instr->op == OP_ASYNC_COPY) {
                visit_access(walker, frame, instr);
            } else if (op_synchronises(instr->op)) {
                const Term *zero = term_number(encoder->terms, 0);
                add_reference(walker, (Reference){instr, .bytes = zero}, zero,
                              encode_path(encoder, frame, b), 0);
            } else {
                const Test test = {b, instr->op == OP_BRANCH ? encode_edge(encoder, frame, b, 0)
                                                             : operand(walker, frame, instr, 0)};
                g_array_append_val(walker->summary.tests, test);
                term_gather(test.truth, walker->summary.terms, walker->seen);
            }
        }
}

Summary summary_of(const Slice *slice, Encoder *encoder)
{
    const Kernel *kernel = encoder->kernel;
    Arena *arena = encoder->arena;
    Walker walker = {{encoder, arena_array(arena, sizeof(Reference)),
                      arena_array(arena, sizeof(Test)), arena_list(arena)},
                     slice,
                     encoder,
                     ARENA_NEW(arena, bool, kernel->function_count),
                     arena_table(arena, NULL, NULL),
                     arena_table(arena, NULL, NULL),
                     0};
    for (uint32_t f = kernel->function_count; f-- > 0;)
        FOR_RANGE (b, kernel->functions[kernel->call_order[f]].blocks)
            FOR_RANGE (i, kernel->blocks[b].instrs)
                walker.matters[kernel->call_order[f]] |= tells(&walker, &kernel->instrs[i]);
    walk(&walker, encoder->root);
    return walker.summary;
}

bool reference_updates(const Summary *summary, const Reference *write)
{
    FOR_EACH (Reference, other, summary->references)
        if (!other->writes && other->object == write->object && other->offset == write->offset)
            return true;
    return false;
}
