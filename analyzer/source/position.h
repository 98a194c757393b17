/* Places in source files. */
#ifndef CLVET_POSITION_H
#define CLVET_POSITION_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *file; /* absolute path, or NULL for nowhere */
    uint32_t line;    /* from 1 */
    uint32_t column;  /* in bytes, from 1; a byte-order mark does not count */
} Position;

static inline int position_compare(Position a, Position b)
{
    const int order = g_strcmp0(a.file, b.file);
    if (order)
        return order;
    if (a.line != b.line)
        return a.line < b.line ? -1 : 1;
    return (a.column > b.column) - (a.column < b.column);
}

static inline bool position_equal(Position a, Position b)
{
    return position_compare(a, b) == 0;
}

#endif
