/* Slot allocation. A value that is made and used between two points where a work-item can be
 * suspended, or a call made, is a temporary; all others live in their function's frame. */
#include "analyzer/engine/code.h"

static bool ends_segment(const Instr *instr)
{
    return op_synchronises(instr->op) || instr->op == OP_CALL || op_ends_block(instr->op);
}

/* For each instruction, whether its results outlive their segment. */
static bool *find_lasting(const Slice *slice, Arena *arena)
{
    const Kernel *kernel = slice->flow->kernel;
    bool *lasting = ARENA_NEW(arena, bool, kernel->instr_count);
    uint32_t start = 0; /* the first instruction whose results are in this segment */
    for (uint32_t i = 0; i < kernel->instr_count; i++) {
        const Instr *instr = &kernel->instrs[i];
        lasting[i] |= instr->op == OP_PHI;
        for (uint32_t o = 0; slice->instrs[i] && o < instr->operands.count; o++) {
            const uint32_t definition =
                kernel->registers[kernel_operand(kernel, instr, o)].definition;
            if (definition != NONE && (definition < start || instr->op == OP_PHI))
                lasting[definition] = true;
        }
        if (op_ends_block(instr->op) || (slice->instrs[i] && ends_segment(instr)))
            start = i;
    }
    return lasting;
}

static void give(Slot *slots, Range registers, Slot *next)
{
    FOR_RANGE (r, registers)
        slots[r] = (*next)++;
}

/* Returns how many temporaries there are. Moves between phis borrow one for each phi. */
static uint32_t give_temporaries(Code *code, const bool *lasting)
{
    const Kernel *kernel = code->slice->flow->kernel;
    Slot next = code->first_temporary, end = next;
    for (uint32_t i = 0; i < kernel->instr_count; i++) {
        const Instr *instr = &kernel->instrs[i];
        if (op_ends_block(instr->op) || (code->slice->instrs[i] && ends_segment(instr)))
            next = code->first_temporary;
        if (code->slice->instrs[i] && !lasting[i])
            give(code->slots, instr->results, &next);
        next += code->slice->instrs[i] && instr->op == OP_PHI;
        end = MAX(end, next);
    }
    return end - code->first_temporary;
}

static Slot give_frame(Code *code, const Layout *layout, uint32_t f, const bool *lasting)
{
    const Kernel *kernel = code->slice->flow->kernel;
    const Function *function = &kernel->functions[f];
    Slot next = layout->frames[f] + FRAME_RESULTS;
    if (f != 0) {
        next += kernel->instrs[g_array_index(function->calls, uint32_t, 0)].results.count;
        FOR_RANGE (r, function->params)
            code->slots[r] = code->slice->registers[r] ? next++ : 0;
    }
    FOR_RANGE (b, function->blocks) {
        const uint32_t loop = kernel->blocks[b].loop;
        if (loop != NONE && kernel->loops[loop].header == b)
            code->trips[loop] = next++;
        FOR_RANGE (i, kernel->blocks[b].instrs)
            if (code->slice->instrs[i] && lasting[i])
                give(code->slots, kernel->instrs[i].results, &next);
    }
    return next;
}

/* Private variables are stacked like frames. Those whose contents are not needed take no room. */
static void give_private_memory(Code *code, Arena *arena)
{
    const Flow *flow = code->slice->flow;
    const Kernel *kernel = flow->kernel;
    g_autofree uint64_t *starts = g_new0(uint64_t, kernel->function_count);
    g_autofree uint64_t *sizes = g_new0(uint64_t, kernel->function_count);
    code->private_offsets = ARENA_NEW(arena, uint64_t, kernel->object_count);
    for (uint32_t o = 0; o < kernel->object_count; o++) {
        const Object *object = &kernel->objects[o];
        const bool stored =
            object->space == SPACE_PRIVATE && (flow->object_bits[o] & code->slice->needed);
        code->private_offsets[o] = stored ? sizes[object->function] : UINT64_MAX;
        if (stored)
            sizes[object->function] += (object->size + 3) / 4;
    }
    for (uint32_t i = 0; i < kernel->function_count; i++) {
        const uint32_t f = kernel->call_order[i];
        FOR_EACH (uint32_t, call, kernel->functions[f].calls) {
            const uint32_t caller = kernel->blocks[kernel->instrs[*call].block].function;
            starts[f] = MAX(starts[f], starts[caller] + sizes[caller]);
        }
        code->private_words = MAX(code->private_words, starts[f] + sizes[f]);
    }
    for (uint32_t o = 0; o < kernel->object_count; o++)
        if (code->private_offsets[o] != UINT64_MAX)
            code->private_offsets[o] += starts[kernel->objects[o].function];
}

Layout code_lay_out(Code *code, Arena *arena)
{
    const Kernel *kernel = code->slice->flow->kernel;
    const Layout layout = {ARENA_NEW(arena, Slot, kernel->function_count),
                           ARENA_NEW(arena, Slot, kernel->function_count)};
    code->trips = ARENA_NEW(arena, Slot, kernel->loop_count);
    const bool *lasting = find_lasting(code->slice, arena);
    code->slots = ARENA_NEW(arena, Slot, kernel->register_count);
    code->first_temporary = 1; /* slot 0 holds a zero, for values that are not needed */
    for (Reg r = 0; r < kernel->register_count; r++)
        if (code->slice->registers[r] &&
            (kernel->registers[r].is_constant || kernel->registers[r].function == 0))
            code->slots[r] = code->first_temporary++;
    code->first_frame = code->first_temporary + give_temporaries(code, lasting);
    for (uint32_t i = 0; i < kernel->function_count; i++) {
        const uint32_t f = kernel->call_order[i];
        layout.frames[f] = code->first_frame;
        FOR_EACH (uint32_t, call, kernel->functions[f].calls)
            layout.frames[f] =
                MAX(layout.frames[f],
                    layout.frame_ends[kernel->blocks[kernel->instrs[*call].block].function]);
        layout.frame_ends[f] = give_frame(code, &layout, f, lasting);
        code->slot_count = MAX(code->slot_count, layout.frame_ends[f]);
    }
    give_private_memory(code, arena);
    return layout;
}
