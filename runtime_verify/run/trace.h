/* Finds which of the user's files a text that was built at run time is made of. */
#ifndef CLVET_TRACE_H
#define CLVET_TRACE_H

#include "analyzer/source/sources.h"
#include "analyzer/support/arena.h"

/* A kernel file, or a string in a host file, without the blanks around it. */
typedef struct {
    const char *file, *text;
    GArray *offsets; /* uint32_t: where each byte of the text stands in the file */
} Original;

typedef struct {
    size_t start;
    const Original *original;
} Part;

/* The nearest folder, from the current one up, that is a repository or has a configuration. Without
 * one, the current folder. */
const char *trace_root(Arena *arena);

/* The Originals under trace_root() and among the words of a command, the longest first. */
GArray *trace_originals(char **command, Arena *arena);

/* The Parts of a text, in order. They do not overlap. */
GArray *trace_text(const GArray *originals, GBytes *text, Arena *arena);

#endif
