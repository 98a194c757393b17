/* Code that a C host turns into a string with a macro, as in STRINGIFY(kernel void f() {}). */
#ifndef CLVET_STRINGIFY_H
#define CLVET_STRINGIFY_H

#include "analyzer/source/host_tokens.h"

/* Marks the names of such macros: those that the file defines so, and those that it gives a kernel.
 */
void stringify_find_macros(const HostTokens *tokens);

/* Whether the token is the name of such a macro, and its arguments follow. */
bool stringify_starts(const HostTokens *tokens, int index);

/* Adds the text that the macro makes, and returns the token after its arguments. */
int stringify_call(const HostTokens *tokens, int index, Piece *piece);

/* Whether the last line of some text is a preprocessor's. */
bool ends_in_directive(const GString *text);

#endif
