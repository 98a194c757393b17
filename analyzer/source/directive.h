/* Comments that speak to clvet: `// clvet: launch ...` and `// clvet: assume ...`. */
#ifndef CLVET_DIRECTIVE_H
#define CLVET_DIRECTIVE_H

#include "analyzer/source/facts.h"

typedef enum {
    DIRECTIVE_NONE,
    DIRECTIVE_FACTS,
    DIRECTIVE_INVALID
} DirectiveKind;

/* Reads one comment, given with its delimiters, and adds what it states to `facts`. Sets `error`
 * for DIRECTIVE_INVALID. */
DirectiveKind directive_parse(const char *comment, LaunchFacts *facts, Arena *arena,
                              GError **error);

#endif
