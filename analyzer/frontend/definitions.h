/* The functions, macros, types and constants that a program defines, and which of them use which.
 */
#ifndef CLVET_DEFINITIONS_H
#define CLVET_DEFINITIONS_H

#include "analyzer/frontend/syntax.h"

typedef struct {
    const char *text;
    unsigned offset;
    bool is_name;
    CXSourceLocation location;
} Token;

/* The Tokens in a range of a file, in every #if branch, without comments. */
GArray *syntax_tokens(const Syntax *syntax, CXFile file, unsigned start, unsigned end);

/* The first token, or else `end`, that is not on the logical line of `first`. `text` is the file's.
 */
const Token *tokens_line_end(const char *text, const Token *first, const Token *end);

typedef struct {
    CXCursor cursor;
    CXFile file;
    unsigned start, end;
} Definition;

/* A table from each name to the array of its Definitions, outside clang's own headers. */
GHashTable *definitions_find(const Syntax *syntax);

/* `name`, and the names that its definitions use, directly or not, in order of discovery. */
GPtrArray *definitions_reach(const Syntax *syntax, GHashTable *definitions, const char *name);

/* Gives each gap and failed proof a digest of the tokens of a kernel and of all that it uses. */
void definitions_add_digests(const Syntax *syntax, const char *kernel, GPtrArray *observations);

#endif
