/* Questions about two work-items, put to Z3. This is the only code that includes it.
 *
 * Every question is linear. A product of symbols is an unknown function, with the lemmas that index
 * arithmetic needs: of two multiples of one stride, the larger is at least a stride further. That
 * is far quicker and steadier than non-linear solving. Budgets are Z3's `rlimit`, which counts
 * work, not time. */
#ifndef CLVET_QUESTION_H
#define CLVET_QUESTION_H

#include "analyzer/symbolic/term.h"

typedef struct Smt Smt;
typedef struct Formula Formula;

typedef enum {
    ANSWER_IMPOSSIBLE,
    ANSWER_POSSIBLE,
    ANSWER_UNDECIDED
} Answer;

/* `budget` is for all its questions together. */
Smt *smt_new(Terms *terms, unsigned budget, Arena *arena);

bool smt_has_budget(const Smt *smt);

/* Starts a question, and forgets the last. */
void question_begin(Smt *smt);

/* A term as work-item 0 or 1 has it. */
Formula *formula_of(Smt *smt, unsigned item, const Term *term);
Formula *formula_equal(Smt *smt, Formula *a, Formula *b);
Formula *formula_less(Smt *smt, Formula *a, Formula *b);
Formula *formula_and(Smt *smt, Formula *a, Formula *b);
Formula *formula_or(Smt *smt, Formula *a, Formula *b);
Formula *formula_not(Smt *smt, Formula *a);

void question_assert(Smt *smt, Formula *truth);

/* Can all that was asserted hold, along with those of the `count` truths that are `in_use`? If not,
 * `in_use` is narrowed to some that suffice. */
Answer question_ask(Smt *smt, const Term *const *truths, bool *in_use, unsigned count);

/* After ANSWER_POSSIBLE: the value that a number has in the example found. */
int64_t question_example(Smt *smt, unsigned item, const Term *term);

#endif
