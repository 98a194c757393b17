/* A kernel's shared work with its calls expanded, and the barrier intervals that it falls in. */
#ifndef CLVET_INTERVALS_H
#define CLVET_INTERVALS_H

#include "analyzer/symbolic/encode.h"

/* One way to come to an access without passing a barrier that fences its memory. */
typedef struct {
    uint32_t start;              /* the barrier that was passed last, or the kernel's entry */
    const LoopInstance *inside;  /* the innermost loop around that */
    const LoopInstance *crossed; /* the outermost of those loops whose end was passed, or NULL */
} Approach;

/* A read or a write of shared memory, or something that a group does together. */
typedef struct {
    const Instr *instr;
    Frame *frame;
    const LoopInstance *loop;
    const Term *path;
    /* Of an access */
    Targets targets;
    Space space;
    bool writes;
    bool is_atomic;       /* and of device scope, where that matters */
    const Term *place[3]; /* an address, or an image and its pixel's x, then y and z */
    const Term *bytes;
    GArray *approaches;
} SharedOp;

typedef struct {
    GArray *accesses, *meetings; /* SharedOp */
    uint8_t *always_fenced;      /* for each loop: the spaces that every trip fences */
    const char *obstacle;        /* why no proof is possible, or NULL */
    Position obstacle_at;
} Intervals;

const Intervals *intervals_find(Encoder *encoder, const Slice *slice);

/* What one approach tells of the trip of a loop around its access. */
typedef enum {
    TRIP_OF_START,
    TRIP_AFTER_START,
    TRIP_FIRST,
    TRIP_ANY
} TripClass;
TripClass intervals_trip(const Intervals *intervals, const SharedOp *access,
                         const Approach *approach, const LoopInstance *loop);

static inline bool loop_encloses(const LoopInstance *outer, const LoopInstance *inner)
{
    while (inner && inner != outer)
        inner = inner->outer;
    return inner != NULL;
}

#endif
