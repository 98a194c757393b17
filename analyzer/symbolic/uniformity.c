/* Which registers are sure to be the same throughout a group or a launch. Unlike Flow, which guides
 * guesses, this never errs towards "the same": proofs rest on it. */
#include "analyzer/symbolic/encode.h"

#include "analyzer/model/builtins.h"

typedef struct {
    const Flow *flow;
    Level *registers, *controls, *returns; /* the last two for each block and each function */
    bool changed;
} Finder;

static void raise_to(Finder *finder, Level *level, Level least)
{
    finder->changed |= least > *level;
    *level = MAX(*level, least);
}

static Level of_operands(const Finder *finder, const Instr *instr)
{
    Level level = LEVEL_LAUNCH;
    FOR_RANGE (o, instr->operands)
        level = MAX(level, finder->registers[finder->flow->kernel->operands[o]]);
    return level;
}

/* Among whom it is the same whether the block runs, and which way it is left. */
static Level of_exit(const Finder *finder, uint32_t block)
{
    const Kernel *kernel = finder->flow->kernel;
    return MAX(finder->controls[block],
               of_operands(finder, &kernel->instrs[kernel_terminator(kernel, block)]));
}

static Level of_query(Query query)
{
    if (query == QUERY_GLOBAL_ID || query == QUERY_LOCAL_ID || query == QUERY_GLOBAL_LINEAR_ID ||
        query == QUERY_LOCAL_LINEAR_ID || query == QUERY_SUB_GROUP_ID ||
        query == QUERY_SUB_GROUP_LOCAL_ID || query == QUERY_SUB_GROUP_SIZE)
        return LEVEL_ITEM;
    return query == QUERY_GROUP_ID || query == QUERY_LOCAL_SIZE || query == QUERY_SUB_GROUP_COUNT
               ? LEVEL_GROUP
               : LEVEL_LAUNCH;
}

/* Where there is no race, the work-items of a group that read one address read one value. */
static Level of_load(const Finder *finder, const Instr *load)
{
    const Flow *flow = finder->flow;
    const Targets targets = flow_reads(flow, load);
    if (!targets || (targets & ~flow->shared & flow->written) ||
        (load->flags & (INSTR_GUESSES | INSTR_VOLATILE)))
        return LEVEL_ITEM;
    return targets & (flow->written | flow->local) ? MAX(LEVEL_GROUP, finder->controls[load->block])
                                                   : LEVEL_LAUNCH;
}

static Level of_results(Finder *finder, const Instr *instr)
{
    const Kernel *kernel = finder->flow->kernel;
    const Block *block = &kernel->blocks[instr->block];
    Level level = of_operands(finder, instr);
    switch (instr->op) {
    case OP_QUERY:
        return MAX(level, of_query(instr->variant));
    case OP_LOAD:
        return MAX(level, of_load(finder, instr));
    case OP_OPAQUE:
        return instr->variant ? LEVEL_ITEM : level;
    case OP_PHI:
        FOR_RANGE (e, block->predecessors)
            level = MAX(level, of_exit(finder, kernel->edges[e]));
        return level;
    case OP_CALL:
        for (uint32_t i = 0; i < instr->operands.count; i++)
            raise_to(finder, &finder->registers[kernel->functions[instr->amount].params.first + i],
                     finder->registers[kernel_operand(kernel, instr, i)]);
        raise_to(finder, &finder->controls[kernel->functions[instr->amount].blocks.first],
                 finder->controls[instr->block]);
        return finder->returns[instr->amount];
    case OP_RETURN:
        raise_to(finder, &finder->returns[block->function], of_exit(finder, instr->block));
        return level;
    default:
        return op_is_pure(instr->op) ? level : LEVEL_ITEM;
    }
}

const Level *levels_find(const Flow *flow, Arena *arena)
{
    const Kernel *kernel = flow->kernel;
    Finder finder = {flow, ARENA_NEW(arena, Level, kernel->register_count),
                     ARENA_NEW(arena, Level, kernel->block_count),
                     ARENA_NEW(arena, Level, kernel->function_count), true};
    while (finder.changed) {
        finder.changed = false;
        for (uint32_t b = 0; b < kernel->block_count; b++) {
            raise_to(&finder, &finder.controls[b],
                     finder.controls[kernel->functions[kernel->blocks[b].function].blocks.first]);
            FOR_RANGE (c, kernel->blocks[b].controllers)
                raise_to(&finder, &finder.controls[b], of_exit(&finder, kernel->edges[c]));
            FOR_RANGE (i, kernel->blocks[b].instrs) {
                const Level level = of_results(&finder, &kernel->instrs[i]);
                FOR_RANGE (r, kernel->instrs[i].results)
                    raise_to(&finder, &finder.registers[r], level);
            }
        }
    }
    return finder.registers;
}
