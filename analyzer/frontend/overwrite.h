/* Changes the text that clang compiles without moving any of it, so that every place stays true. */
#ifndef CLVET_OVERWRITE_H
#define CLVET_OVERWRITE_H

#include "analyzer/frontend/syntax.h"
#include "analyzer/source/program.h"

typedef struct {
    const char *pattern;
    char filler;                                  /* for each matched byte but the ends of lines */
    bool (*applies)(const char *text, size_t at); /* optional: whether a match counts */
} Overwrite;

/* Adds to the program's texts each file of the unit that has a match, overwritten. Returns whether
 * any changed, and the program must then be compiled again. */
bool overwrite_matches(const Syntax *syntax, const Program *program, Overwrite overwrite);

#endif
