/* What the analyzer saw, in terms of source. Rules decide what each observation is called and what
 * to tell the user. */
#ifndef CLVET_OBSERVATION_H
#define CLVET_OBSERVATION_H

#include "analyzer/model/launch.h"

typedef enum {
    OBSERVED_COMPILE_ERROR,
    OBSERVED_CHAIN,      /* a < b < c */
    OBSERVED_GAP,        /* something was not analysed; `text` says what */
    OBSERVED_UNPROVED,   /* a proof failed at this and the second event; `text` says why */
    OBSERVED_CONFLICT,   /* two unordered accesses, of which the first writes */
    OBSERVED_DIVERGENCE, /* the first work-item waits for the second, which is elsewhere */
    OBSERVED_OVERRUN,    /* an access outside its array */
    OBSERVED_UNDEFINED,  /* a read of unwritten local memory, and then the value's use */
    OBSERVED_SPIN,       /* a loop that waits for another group, and then that group's write */
    OBSERVED_UNAWAITED,  /* an asynchronous copy that is never waited for */
    OBSERVED_UNEQUAL,    /* a call by a whole group whose arguments differ within it */
    OBSERVED_PARTIAL,    /* a block access by a sub-group that is not full */
    OBSERVED_IGNORE,     /* one name, `text`, in an `ignore` comment in or above `function` */

    OBSERVED_CONTRACTION, /* a multiply-add that may be fused */
    OBSERVED_INEXACT,     /* an approximate operation; `text` says which */
    OBSERVED_SUM_ORDER,   /* a float sum; `text` says what decides its order */

    OBSERVED_FORBIDDEN, /* an access that its buffer's flags forbid */
    OBSERVED_UNFETCHED, /* a write to the host's memory that the host never maps */
} ObservationKind;

/* The `text` of an OBSERVED_INEXACT is one of these, a builtin's name, or a build switch. */
#define INEXACT_DIVISION "division"
#define INEXACT_ROOT "sqrt"

/* The `text` of an OBSERVED_SUM_ORDER. */
#define SUM_BY_ATOMICS "the order of atomics"
#define SUM_BY_DEVICE "how the device adds up a group"
#define SUM_BY_LAUNCH "the size of the launch"

/* What an `ignore` comment applies to. */
typedef enum {
    SCOPE_NEXT_LINE, /* it stands on a line of its own */
    SCOPE_OWN_LINE,  /* it follows code */
    SCOPE_KERNEL,
    SCOPE_FILE,
} IgnoreScope;

/* What held for at least one pair of work-items of a conflict. */
typedef enum {
    TRAIT_ACROSS_GROUPS = 1 << 0,
    TRAIT_ACROSS_IN_STEP = 1 << 1, /* different groups, after the same number of barriers */
    TRAIT_WITHIN_GROUP = 1 << 2,
    TRAIT_NO_BARRIER = 1 << 3, /* one group, with no barrier of any kind in between */
    TRAIT_SAME_TRIP = 1 << 4,  /* on the same trip of every loop */
    TRAIT_BOTH_WRITE = 1 << 5,
    TRAIT_UPDATE = 1 << 6,       /* the writer had just read the element */
    TRAIT_DATA_INDEX = 1 << 7,   /* the accesses meet because of what a buffer holds */
    TRAIT_NARROW_SCOPE = 1 << 8, /* two atomics, one of which does not reach the other */
    TRAIT_ONE_ATOMIC = 1 << 9,
    TRAIT_HANDED_OVER = 1 << 10, /* atomics would order the two, if they had fences */
    TRAIT_SCRATCH = 1 << 11,     /* local memory that each work-item uses as if it were its own */
} Trait;

typedef struct {
    Position at;
    const char *text;
} Remark;

/* One work-item doing one thing. */
typedef struct {
    Position at; /* nowhere if the work-item has left the kernel */
    WorkItem item;
    Op op;
    const char *builtin; /* its name, if a builtin does it */
    bool writes, is_volatile, of_sub_group;
    bool is_swizzle; /* it assigns several lanes of a vector, and writes the others back */
    bool is_block;   /* a sub-group's block read or write */
    GArray *calls;   /* Remark: each call that leads here with its callee's name, innermost first */
    Position macro;  /* the definition of the macro that is expanded here, or nowhere */
} Event;

/* A test that decides whether a fault shows. */
typedef struct {
    Position at;        /* nowhere if there is none */
    const char *inputs; /* the unstated arguments that it reads, as a list in words, or NULL */
    bool on_data;       /* it reads buffers */

} Guard;

typedef struct {
    ObservationKind kind;
    Position at;
    const char *function; /* the kernel; for syntax, the enclosing function or NULL */
    const char *text;
    const char *digest;       /* of a gap or a failed proof: changes with the kernel's code */
    GArray *remarks;          /* Remark: clang's notes */
    const char *operators[2]; /* of a chain */
    IgnoreScope scope;        /* of a comment */
    Position next_code;       /* the first token after a comment */

    const Kernel *kernel;
    const Launch *launch;              /* the witness; NULL if nothing was run */
    const bool *relevant;              /* for each input: it bears on the fault */
    bool sees_groups, sees_sub_groups; /* the kernel can tell how they are laid out */
    bool needs_special_data; /* the witness's contents were not enough; branches on them were forced
                              */
    bool grows_with_launch;  /* the first group stays in bounds */
    bool needs_large_launch; /* small ones do not have the fault */
    bool groups_stated;      /* the user said how many groups there are */
    Event events[2];
    Guard guard;

    const char *array, *element; /* "tile" and "tile[3][4]" */
    Space space;
    uint32_t object;
    int64_t offset;        /* of the access within the object, in bytes */
    uint64_t bytes, limit; /* the sizes of the access and of the array; 0 if unknown */
    uint64_t element_size;

    unsigned traits;
    bool same_value; /* the writes change nothing that anyone could see */
    Position loop;   /* the innermost that holds both accesses, or nowhere */
    bool next_trip;  /* the accesses meet around the end of that loop */
    bool same_statement;
    uint32_t width;    /* the narrowest aligned block of work-items that holds every racing pair */
    uint32_t lockstep; /* as stated, or 0 */
    Position barrier;  /* one between the accesses, or else the last one before them */
    bool barrier_is_narrow; /* its scope is less than the group */
} Observation;

static inline Observation *observation_add(GPtrArray *observations, ObservationKind kind,
                                           Position at, Arena *arena)
{
    Observation *seen = ARENA_NEW(arena, Observation, 1);
    seen->kind = kind;
    seen->at = at;
    seen->remarks = arena_array(arena, sizeof(Remark));
    g_ptr_array_add(observations, seen);
    return seen;
}

#endif
