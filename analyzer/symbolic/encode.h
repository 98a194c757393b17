/* One work-item's run of a kernel, as terms, worked out on demand.
 *
 * Calls are followed, each in a Frame of its own. A loop is not unrolled: it gets a symbol for the
 * number of the trip, and what it carries is expressed by that where it counts, strides, halves or
 * doubles, and is unknown otherwise. Every term over-approximates: whatever a real work-item does,
 * some values of the symbols describe it. */
#ifndef CLVET_ENCODE_H
#define CLVET_ENCODE_H

#include "analyzer/model/slice.h"
#include "analyzer/model/stated.h"
#include "analyzer/symbolic/term.h"

/* One loop, as reached through one chain of calls. */
typedef struct LoopInstance {
    const Term *number; /* from 0 */
    const struct LoopInstance *outer;
    uint32_t id;
} LoopInstance;

typedef struct Frame {
    uint32_t function;
    const Instr *call; /* NULL for the kernel */
    struct Frame *caller;
    GHashTable *values, *paths, *loops, *callees;
} Frame;

/* Sizes that are known; 0 leaves one open. */
typedef struct {
    uint64_t local_size[3], groups[3], global_size[3], global_offset[3];
    uint32_t sub_group_size;
    unsigned dimensions;
} Geometry;

typedef struct {
    const Flow *flow;
    const Kernel *kernel;
    Arena *arena;
    Terms *terms;
    Frame *root;
    const Uniformity *uniformity;                         /* for each register */
    const Term *local_id[3], *group_id[3], *global_id[3]; /* the last without the offset */
    const Term *local_size[3], *groups[3], *global_size[3];
    const Term *sub_group_id, *sub_group_local_id, *sub_group_size;
    const Term **inputs; /* NULL for contents and floats */
    Geometry geometry;
    const Term *axioms; /* how the ids, sizes and inputs relate */
    /* See ideal.c */
    bool is_ideal;
    GHashTable *facts;              /* a truth to what it implies */
    GHashTable *memory;             /* the address of a private variable to its value */
    Depends scalars, powers_of_two; /* among the inputs */
    bool has_uneven_loop; /* a loop carries the group's size, and neither halves nor doubles it */
    bool assumes_no_overflow;
    bool too_large;
    unsigned depth;
    uint32_t loop_count;
} Encoder;

/* launch_terms.c */
Encoder *encoder_start(const Flow *flow, Arena *arena); /* with no symbols yet */
/* NULL if terms cannot express it. */
const Term *encode_assumption(Encoder *encoder, const Expression *expression);
Encoder *encoder_new(const Flow *flow, const Stated *stated, Geometry geometry, Arena *arena);
const Term *encode_query(Encoder *encoder, const Instr *query, const Term *operand);

/* encode.c */
Frame *encode_frame(Encoder *encoder, Frame *caller, const Instr *call);
const LoopInstance *encode_loop(Encoder *encoder, Frame *frame,
                                uint32_t loop); /* NONE: those around the call */
const Term *encode_value(Encoder *encoder, Frame *frame, Reg reg);
/* The argument or the remembered value at an address, or NULL. `bits` may be 0 for any width. */
const Term *encode_recall(const Encoder *encoder, const Term *address, unsigned bits);
/* A truth that holds whenever the block runs, and one for leaving it by a successor. */
const Term *encode_path(Encoder *encoder, Frame *frame, uint32_t block);
const Term *encode_edge(Encoder *encoder, Frame *frame, uint32_t block, uint32_t successor);

/* integers.c: for an op_is_integer() instruction. */
const Term *encode_integer(Encoder *encoder, const Instr *instr, const Term *a, const Term *b);
/* MATH_MIN, MATH_MAX or MATH_CLAMP. */
const Term *encode_math(Encoder *encoder, const Instr *instr, const Term *const operands[3]);
const Term *encode_wrap(Encoder *encoder, const Term *value, unsigned bits);

/* ideal.c */
Encoder *encoder_ideal(const Flow *flow, const uint64_t global_offset[3], Arena *arena);
/* NULL where ideal arithmetic is no different. */
const Term *encode_ideal(Encoder *encoder, const Instr *instr, const Term *a, const Term *b);
/* Notes what a store or a copy puts in a private variable, for later loads. */
void encode_remember(Encoder *encoder, Frame *frame, const Instr *instr);

/* uniformity.c */
const Uniformity *uniformity_find(const Flow *flow, Arena *arena);

#endif
