/* Finds the dialect in which a program compiles. */
#ifndef CLVET_DIALECT_H
#define CLVET_DIALECT_H

#include "analyzer/frontend/compiler.h"
#include "analyzer/frontend/syntax.h"

/* With no version stated, takes the first that compiles, and sets `dialect` and the unit of
 * `syntax`. If none does, returns NULL and appends to `errors` those of the attempt with the
 * fewest. `error` is for when clang cannot be run. */
Compilation *dialect_compile(const Program *program, Syntax *syntax, Dialect *dialect,
                             GPtrArray *errors, GError **error);

#endif
