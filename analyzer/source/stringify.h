/* Code that a C host turns into a string with a macro, as in STRINGIFY(kernel void f() {}). */
#ifndef CLVET_STRINGIFY_H
#define CLVET_STRINGIFY_H

#include "analyzer/source/host_tokens.h"

/* Adds the text that the macro makes of what the parenthesis `open` holds. */
void stringify_argument(const HostTokens *tokens, int open, Piece *piece);

#endif
