/* The value of an #if line's expression, where some macros may be undecided. */
#ifndef CLVET_CONDITION_H
#define CLVET_CONDITION_H

#include "analyzer/support/arena.h"

typedef struct {
    bool is_known;
    int64_t number;
} Partial;

typedef struct {
    /* Returns whether the macro is defined, and if so sets `body`. */
    Partial (*look_up)(const char *name, const char **body, void *context);
    void *context;
    Arena *arena;
    GArray *numbers; /* int64_t: gains each literal that is read */
    /* Set if the text was not understood, or computes with an undecided macro. Values near the
     * literals then no longer stand for all values. */
    bool *is_hard;
} MacroScope;

Partial condition_evaluate(const char *text, const MacroScope *scope);

/* `&&` and `!`, which are known wherever the undecided part makes no difference. */
Partial partial_and(Partial a, Partial b);
Partial partial_not(Partial a);

#endif
