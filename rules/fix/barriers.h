/* The proposals that the rules about barriers share. */
#ifndef CLVET_BARRIERS_H
#define CLVET_BARRIERS_H

#include "rules/fix/patch.h"

/* place.c: barriers that could separate a conflict's accesses, the most natural first. */
void propose_barriers(const Observation *seen, const Outline *outline, Finding *finding);

/* split.c: an assignment as a read, the statement `barrier`, and a write. */
void propose_split(const AstNode *assignment, const char *barrier, Finding *finding);

/* hoist.c: takes a barrier out of the `if` around it, which is cut in two there. */
void propose_hoist(const AstNode *barrier, Finding *finding);

/* Whether a node is a call of a work-group barrier. */
static inline bool node_is_barrier(const AstNode *node)
{
    return node && node->kind == NODE_CALL &&
           (g_str_equal(node->name, "barrier") || g_str_equal(node->name, "work_group_barrier"));
}

#endif
