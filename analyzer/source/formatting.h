/* What a host does to a string before it builds it: formats, template engines and replacements. */
#ifndef CLVET_FORMATTING_H
#define CLVET_FORMATTING_H

#include "analyzer/source/host_tokens.h"

/* Applies to `piece` what the host does to the expression `span`, whose value it is. Doubled braces
 * and percent signs become single, fields are filled, and what cannot be known becomes the piece's
 * obstacle. Widens the span over the parentheses and methods around it. Returns whether the piece
 * was a format. */
bool formatting_apply(const HostTokens *tokens, TokenSpan *span, Piece *piece);

/* Reads the piece as a format if only a format is written that way, as in "f() {{". */
void formatting_infer(const HostTokens *tokens, Piece *piece);

#endif
