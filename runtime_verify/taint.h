/* What a fault can change. */
#ifndef CLVET_TAINT_H
#define CLVET_TAINT_H

#include "analyzer/model/flow.h"
#include "analyzer/observation.h"

typedef struct {
    const Flow *flow;
    bool *registers, *blocks; /* a block is tainted if whether it runs is */
    Targets objects;
} Taint;

Taint taint_new(const Flow *flow, Arena *arena);
void taint_add_fault(Taint *taint, const Observation *seen);
void taint_add_atomic_order(Taint *taint);
void taint_add_results(Taint *taint, const Instr *instr);
void taint_spread(Taint *taint);

#endif
