/* `// clvet: ignore[...]`: hides findings, and finds the comments that hide none. */
#ifndef CLVET_SUPPRESS_H
#define CLVET_SUPPRESS_H

#include "rules/report.h"

/* How much of what a comment can bear on was analysed. */
typedef enum {
    COVERAGE_NONE,
    COVERAGE_FULL,
    COVERAGE_PARTIAL
} Coverage;

/* One name in one comment. */
typedef struct {
    IgnoreScope scope;
    Position line;      /* the one that it is for */
    const char *kernel; /* the one that it is in or above, or NULL */
    Selection rules;
    Coverage coverage;
    Finding *unused; /* what to say if it hides nothing; `entry` names the file being checked */
} Ignore;

/* Reads an OBSERVED_IGNORE. Fails if it names no rule. */
bool ignore_init(Ignore *ignore, const Observation *seen, Arena *arena, GError **error);

/* Takes out of one compilation's `findings` those that its Ignores hide. Adds to them an
 * `unused-suppression` for each unused Ignore, and tells the report of those that may be needed. */
void suppress_apply(GArray *ignores, const Selection *selection, GPtrArray *findings,
                    Report *report);

/* Once every file is in, withdraws each `unused-suppression` that another compilation refutes, or
 * that one which was not made could. */
void suppress_settle(Report *report);

#endif
