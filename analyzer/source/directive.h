/* Comments that speak to clvet: `// clvet:` and then `launch`, `assume` or `ignore`. */
#ifndef CLVET_DIRECTIVE_H
#define CLVET_DIRECTIVE_H

#include "analyzer/source/facts.h"

typedef enum {
    DIRECTIVE_NONE,
    DIRECTIVE_FACTS,
    DIRECTIVE_IGNORE,
    DIRECTIVE_IGNORE_FILE,
    DIRECTIVE_INVALID
} DirectiveKind;

/* Reads one comment, given with its delimiters, and adds what it states to `facts` and the names
 * that it ignores to `ignored`. Sets `error` for DIRECTIVE_INVALID. */
DirectiveKind directive_parse(const char *comment, LaunchFacts *facts, GPtrArray *ignored,
                              Arena *arena, GError **error);

#endif
