/* Finds the loads of local memory that no write can race with. Most kernels fill a tile or a table,
 * pass a barrier and then only read, and remembering those reads would be most of a run's work.
 *
 * An object is open at a point if it may be written after the last barrier on some way there. Only
 * barriers in the kernel's own body close one. */
#include "analyzer/model/settled.h"

typedef struct {
    const Flow *flow;
    const Kernel *kernel;
    Targets *by_function; /* what a call may write */
    Targets *from_block;  /* what may be written from the start of a block on */
    Targets *open;        /* at the start of each block */
    Targets in_flight;    /* an asynchronous copy writes on past barriers */
} Finder;

static Targets writes_of(const Finder *finder, const Instr *instr)
{
    if (instr->op == OP_CALL)
        return finder->by_function[instr->amount];
    return flow_writes_wildly(finder->flow, instr) ? ~(Targets)0 : flow_writes(finder->flow, instr);
}

/* What may be written from an instruction of `block` on. */
static Targets writes_from(const Finder *finder, const Block *block, uint32_t first)
{
    Targets writes = 0;
    for (uint32_t i = first; i < block->instrs.first + block->instrs.count; i++)
        writes |= writes_of(finder, &finder->kernel->instrs[i]);
    FOR_RANGE (e, block->successors)
        writes |= finder->from_block[finder->kernel->edges[e]];
    return writes;
}

static bool widen(Targets *set, Targets more)
{
    const bool grows = more & ~*set;
    *set |= more;
    return grows;
}

static void find_writes(Finder *finder)
{
    const Kernel *kernel = finder->kernel;
    for (const Instr *instr = kernel->instrs; instr < kernel->instrs + kernel->instr_count; instr++)
        finder->in_flight |= instr->op == OP_ASYNC_COPY ? flow_writes(finder->flow, instr) : 0;
    for (uint32_t f = kernel->function_count; f-- > 0;) {
        const Range blocks = kernel->functions[kernel->call_order[f]].blocks;
        for (bool grew = true; grew;) {
            grew = false;
            for (uint32_t b = blocks.first + blocks.count; b-- > blocks.first;)
                grew |= widen(&finder->from_block[b], writes_from(finder, &kernel->blocks[b],
                                                                  kernel->blocks[b].instrs.first));
        }
        finder->by_function[kernel->call_order[f]] = finder->from_block[blocks.first];
    }
}

static bool fences_group(const Kernel *kernel, const Instr *instr)
{
    if (instr->op != OP_BARRIER || (instr->flags & (INSTR_SUB_GROUP | INSTR_NARROW | INSTR_SPLIT)))
        return false;
    const Register *spaces = &kernel->registers[kernel_operand(kernel, instr, 0)];
    return spaces->is_constant && (spaces->value & 1 << SPACE_LOCAL);
}

/* Marks the loads of a block, and passes on what is open. Returns whether any set grew. */
static bool visit(const Finder *finder, uint32_t b, Targets others, bool *settled)
{
    const Kernel *kernel = finder->kernel;
    const Block *block = &kernel->blocks[b];
    Targets open = finder->open[b];
    bool grew = false;
    FOR_RANGE (i, block->instrs) {
        const Instr *instr = &kernel->instrs[i];
        const Targets reads = instr->op == OP_LOAD ? flow_reads(finder->flow, instr) : 0;
        settled[i] = reads && !(reads & (open | others | finder->in_flight));
        if (block->function == 0 && fences_group(kernel, instr))
            open = writes_from(finder, block, i);
        if (instr->op == OP_CALL)
            grew |= widen(&finder->open[kernel->functions[instr->amount].blocks.first], open);
    }
    FOR_RANGE (e, block->successors)
        grew |= widen(&finder->open[kernel->edges[e]], open);
    return grew;
}

bool *settled_loads(const Flow *flow, Arena *arena)
{
    const Kernel *kernel = flow->kernel;
    bool *settled = ARENA_NEW(arena, bool, kernel->instr_count);
    if (!flow->local || !flow->synchronises)
        return settled;
    g_autoptr(Arena) scratch = arena_new();
    Finder finder = {flow,
                     kernel,
                     ARENA_NEW(scratch, Targets, kernel->function_count),
                     ARENA_NEW(scratch, Targets, kernel->block_count),
                     ARENA_NEW(scratch, Targets, kernel->block_count),
                     0};
    find_writes(&finder);
    Targets others = 0; /* objects may share a bit */
    for (uint32_t o = 0; o < kernel->object_count; o++)
        others |= kernel->objects[o].space == SPACE_LOCAL ? 0 : flow->object_bits[o];
    finder.open[0] = ~(Targets)0;
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t f = 0; f < kernel->function_count; f++)
            FOR_RANGE (b, kernel->functions[kernel->call_order[f]].blocks)
                grew |= visit(&finder, b, others, settled);
    }
    return settled;
}
