/* A hole is where the host puts a value into a string: a field of a format, or an operand between
 * two literals. One that the file does not settle becomes a macro, such as HOST_width. */
#ifndef CLVET_HOLES_H
#define CLVET_HOLES_H

#include "analyzer/source/build_options.h"
#include "analyzer/source/host_tokens.h"

/* All bytes of such a macro have the hole's offset, which tells it from a name in the text. */
#define HOLE_PREFIX "HOST_"

/* The length of the macro of a hole that starts at a byte of the text, or 0. */
size_t hole_length(const Piece *piece, size_t at);

/* Adds the value of the host's `expression` to `piece`, or else a macro for it. */
void hole_fill(const HostTokens *tokens, TokenSpan expression, size_t offset, Piece *piece);

/* Fills the piece's marked fields from a list of `arguments`, which may be empty. With `captures`,
 * a field that no argument names is an expression of the host. */
void fields_fill(const HostTokens *tokens, TokenSpan arguments, bool captures, Piece *piece);

/* Adds a guess to `build` for each macro of a hole that it leaves open: `type` for a type, and a
 * number for a value. Returns why that would not do for one of them, or NULL. */
const char *holes_guess(Piece *piece, const char *type, BuildOptions *build);

#endif
