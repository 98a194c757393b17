/* Which made-up macros a kernel depends on. */
#ifndef CLVET_GUESSES_H
#define CLVET_GUESSES_H

#include "analyzer/frontend/syntax.h"
#include "analyzer/source/build_options.h"

/* Appends each guess in force, as "NAME=VALUE", that the kernel uses or that any #if tests. */
void guesses_find(const Syntax *syntax, const BuildOptions *build, const char *kernel,
                  GPtrArray *found);

#endif
