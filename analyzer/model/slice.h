/* The part of a kernel that is worth running.
 *
 * The lean slice keeps what can affect an address, a barrier, or a branch around either. The
 * precise slice also computes what is stored to shared memory; it is only run once the lean one has
 * seen a conflict or a read of unwritten memory, to tell whether that matters. */
#ifndef CLVET_SLICE_H
#define CLVET_SLICE_H

#include "analyzer/model/flow.h"

/* In Slice.controls: the branch decides whether a barrier or a collective call is reached. */
#define CONTROLS_SYNC ((Targets)1 << 63)

typedef struct {
    const Flow *flow;
    bool *instrs;      /* is run; a branch that is not becomes a jump to its post-dominator */
    bool *moves;       /* for each instruction: the values that it writes to memory are needed */
    bool *registers;   /* is needed */
    Targets needed;    /* objects whose contents are needed */
    Targets watched;   /* objects on which work-items may conflict */
    bool *settled;     /* for each instruction: a load that no write can race with */
    Targets *controls; /* for each block: the local objects whose writes its branch decides */
    bool *has_work;    /* for each function: slice_is_work() holds somewhere in it */
} Slice;

const Slice *slice_kernel(const Flow *flow, bool precise, bool sizes_known, Arena *arena);

/* The inputs that bear on the address of a watched access. */
Depends slice_address_inputs(const Slice *slice);

static inline bool slice_watches(const Slice *slice, const Instr *instr)
{
    return op_accesses(instr->op) &&
           ((flow_reads(slice->flow, instr) | flow_writes(slice->flow, instr)) & slice->watched);
}

/* Whether other work-items may notice an instruction, or something that it calls. */
static inline bool slice_is_work(const Slice *slice, const Instr *instr)
{
    return op_synchronises(instr->op) || slice_watches(slice, instr) ||
           flow_writes_wildly(slice->flow, instr) ||
           (instr->op == OP_CALL && slice->has_work[instr->amount]);
}

#endif
