/* Which registers are sure to be the same throughout a group or a launch. Unlike Flow, which guides
 * guesses, this never errs towards "the same": proofs rest on it. */
#include "analyzer/symbolic/encode.h"

#include "analyzer/model/builtins.h"

typedef struct {
    const Flow *flow;
    Uniformity *registers, *controls, *returns; /* the last two for each block and each function */
    bool changed;
} Finder;

static void raise_to(Finder *finder, Uniformity *uniformity, Uniformity least)
{
    finder->changed |= least > *uniformity;
    *uniformity = MAX(*uniformity, least);
}

static Uniformity of_operands(const Finder *finder, const Instr *instr)
{
    Uniformity uniformity = UNIFORM_IN_LAUNCH;
    FOR_RANGE (o, instr->operands)
        uniformity = MAX(uniformity, finder->registers[finder->flow->kernel->operands[o]]);
    return uniformity;
}

/* Among whom it is the same whether the block runs, and which way it is left. */
static Uniformity of_exit(const Finder *finder, uint32_t block)
{
    const Kernel *kernel = finder->flow->kernel;
    return MAX(finder->controls[block],
               of_operands(finder, &kernel->instrs[kernel_terminator(kernel, block)]));
}

static Uniformity of_query(Query query)
{
    if (query == QUERY_GLOBAL_ID || query == QUERY_LOCAL_ID || query == QUERY_GLOBAL_LINEAR_ID ||
        query == QUERY_LOCAL_LINEAR_ID || query == QUERY_SUB_GROUP_ID ||
        query == QUERY_SUB_GROUP_LOCAL_ID || query == QUERY_SUB_GROUP_SIZE)
        return NON_UNIFORM;
    return query == QUERY_GROUP_ID || query == QUERY_LOCAL_SIZE || query == QUERY_SUB_GROUP_COUNT
               ? UNIFORM_IN_GROUP
               : UNIFORM_IN_LAUNCH;
}

/* Where there is no race, the work-items of a group that read one address read one value. */
static Uniformity of_load(const Finder *finder, const Instr *load)
{
    const Flow *flow = finder->flow;
    const Targets targets = flow_reads(flow, load);
    if (!targets || (targets & ~flow->shared & flow->written) ||
        (load->flags & (INSTR_GUESSES | INSTR_VOLATILE)))
        return NON_UNIFORM;
    return targets & (flow->written | flow->local)
               ? MAX(UNIFORM_IN_GROUP, finder->controls[load->block])
               : UNIFORM_IN_LAUNCH;
}

static Uniformity of_results(Finder *finder, const Instr *instr)
{
    const Kernel *kernel = finder->flow->kernel;
    const Block *block = &kernel->blocks[instr->block];
    Uniformity uniformity = of_operands(finder, instr);
    switch (instr->op) {
    case OP_QUERY:
        return MAX(uniformity, of_query(instr->variant));
    case OP_LOAD:
        return MAX(uniformity, of_load(finder, instr));
    case OP_OPAQUE:
        return instr->variant ? NON_UNIFORM : uniformity;
    case OP_PHI:
        FOR_RANGE (e, block->predecessors)
            uniformity = MAX(uniformity, of_exit(finder, kernel->edges[e]));
        return uniformity;
    case OP_CALL:
        for (uint32_t i = 0; i < instr->operands.count; i++)
            raise_to(finder, &finder->registers[kernel->functions[instr->amount].params.first + i],
                     finder->registers[kernel_operand(kernel, instr, i)]);
        raise_to(finder, &finder->controls[kernel->functions[instr->amount].blocks.first],
                 finder->controls[instr->block]);
        return finder->returns[instr->amount];
    case OP_RETURN:
        raise_to(finder, &finder->returns[block->function], of_exit(finder, instr->block));
        return uniformity;
    default:
        return op_is_pure(instr->op) ? uniformity : NON_UNIFORM;
    }
}

const Uniformity *uniformity_find(const Flow *flow, Arena *arena)
{
    const Kernel *kernel = flow->kernel;
    Finder finder = {flow, ARENA_NEW(arena, Uniformity, kernel->register_count),
                     ARENA_NEW(arena, Uniformity, kernel->block_count),
                     ARENA_NEW(arena, Uniformity, kernel->function_count), true};
    while (finder.changed) {
        finder.changed = false;
        for (uint32_t b = 0; b < kernel->block_count; b++) {
            raise_to(&finder, &finder.controls[b],
                     finder.controls[kernel->functions[kernel->blocks[b].function].blocks.first]);
            FOR_RANGE (c, kernel->blocks[b].controllers)
                raise_to(&finder, &finder.controls[b], of_exit(&finder, kernel->edges[c]));
            FOR_RANGE (i, kernel->blocks[b].instrs) {
                const Uniformity uniformity = of_results(&finder, &kernel->instrs[i]);
                FOR_RANGE (r, kernel->instrs[i].results)
                    raise_to(&finder, &finder.registers[r], uniformity);
            }
        }
    }
    return finder.registers;
}
