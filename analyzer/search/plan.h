/* The launches that are worth trying. A Plan picks a shape for the groups and a Choice for each
 * input. Choices are relative to the launch's size, so "n = global size" stays true when the shape
 * changes. */
#ifndef CLVET_PLAN_H
#define CLVET_PLAN_H

#include "analyzer/model/slice.h"
#include "analyzer/model/stated.h"

typedef struct {
    uint64_t local_size[3];

    bool is_small; /* under 16 work-items: only plausible if larger groups overrun an array */
    int hints[4];  /* how strongly the kernel's constants suggest each size, and then the total */
    int merit;
} Shape;

static inline uint64_t shape_items(const Shape *shape)
{
    return shape->local_size[0] * shape->local_size[1] * shape->local_size[2];
}

typedef enum {
    OF_ONE,
    OF_LOCAL_X,
    OF_LOCAL_Y,
    OF_LOCAL_Z,
    OF_GROUP,
    OF_GLOBAL_X,
    OF_GLOBAL_Y,
    OF_GLOBAL_Z,
    OF_WIDEST,
    OF_ALL
} Basis;

/* times * basis + plus */
typedef struct {
    Basis basis;
    double times, plus;
} Choice;

typedef struct {
    uint32_t shape;
    Choice *choices;
    unsigned width;       /* which size of sub-group */
    uint64_t focus[2][3]; /* the global ids of two work-items that must be run */
    unsigned flat;        /* a dimension other than 0 that has one group; 0 for none */
} Plan;

/* How the kernel uses an input. */
typedef enum {
    ROLE_BOUND = 1,  /* compared with an id */
    ROLE_TRIPS = 2,  /* ends a loop */
    ROLE_STRIDE = 4, /* multiplies */
    ROLE_DIVISOR = 8,
    ROLE_SHIFT = 16,
    ROLE_THRESHOLD = 32, /* compared with data */
    ROLE_SWITCH = 64,    /* compared with a constant */
    ROLE_VARIES = 128,   /* contents that differ within a group and matter */
    ROLE_COUNTER = 256,  /* contents that atomics change */
    ROLE_MARGIN = 512,   /* subtracted from another argument */
    ROLE_EXTENT = 1024,  /* compared with the global id itself */
    ROLE_PARTNER = 2048, /* flips bits of the global id */
    ROLE_BITS = 4096,    /* a table of bits that ids pick from */
} Role;

typedef struct {
    unsigned roles;
    Basis bound;       /* the size of the id that it is compared with */
    double scale;      /* the largest constant that it is divided by */
    double step;       /* the largest that a loop up to it steps by */
    GArray *constants; /* double: what it is compared with */
    GArray *choices;   /* Choice: the most promising first */
} Usage;

typedef struct {
    const Flow *flow;
    const Slice *slice;
    const Stated *stated;
    Arena *arena;
    unsigned dimensions;
    Depends in_addresses; /* of any access */
    bool widths_matter;   /* the size of sub-groups is open, and can change what is accessed */
    uint64_t id_reach;    /* the longest fixed array that the global id indexes */
    GArray *shapes;       /* the most likely first */
    Usage *usages;        /* for each input */
} Planner;

/* Conventions by which hosts choose arguments; the first is the most common. */
typedef enum {
    NESTED_SIZES, /* each stride is the size of what it steps over */
    FREE_STRIDES, /* strides and offsets are far apart */
    ALL_WIDE,
    ALL_SMALL,
    OTHER_STRIDES,
    PLANES,
    ALL_SIXTEEN,
    ALL_FOUR,
    PRESET_COUNT,
} Preset;

/* Devices have sub-groups of 8 to 64 work-items. */
enum {
    WIDTH_COUNT = 4
};
uint32_t plan_width(unsigned index);

Planner *planner_new(const Slice *slice, const Stated *stated, Arena *arena);

Plan planner_preset(const Planner *planner, uint32_t shape, unsigned preset);

Plan plan_copy(const Planner *planner, Plan plan);

/* Returns false if the assumptions cannot be met. `keep` is the input that was just chosen. */
bool plan_resolve(const Planner *planner, Plan plan, uint32_t keep, Launch *launch);

/* shapes.c and usage.c */
void planner_find_shapes(Planner *planner);
void planner_find_usages(Planner *planner);

#endif
