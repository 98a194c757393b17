/* The text that a line and column point at. */
#ifndef CLVET_SPAN_H
#define CLVET_SPAN_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t start, end; /* byte offsets in the line; `end` is exclusive */
} Span;

/* The expression at a column: `u[i - 1]` for its first character, and `u[i] =` for the operator. */
Span span_at(const char *line, uint32_t column);

#endif
