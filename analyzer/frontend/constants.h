/* The values of expressions over a program's macros, such as the `2*TILE` of a launch fact. */
#ifndef CLVET_CONSTANTS_H
#define CLVET_CONSTANTS_H

#include "analyzer/frontend/compiler.h"
#include "analyzer/frontend/syntax.h"

/* Sets the `constants` of each Declaration in `kernels` to what the `formulas` come to where that
 * kernel ends. One that is no integer constant there is left out. */
bool constants_evaluate(const Syntax *syntax, Dialect dialect, GArray *kernels,
                        const GPtrArray *formulas, GError **error);

#endif
