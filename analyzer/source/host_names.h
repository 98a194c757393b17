/* The names in a host file whose meaning is known without running it. */
#ifndef CLVET_HOST_NAMES_H
#define CLVET_HOST_NAMES_H

#include "analyzer/source/host_tokens.h"

typedef struct {
    int value;         /* the first token of the one value that it is given, or -1 */
    bool is_changed;   /* elsewhere, or it is also a parameter's name */
    bool is_constant;  /* declared so, or written in capitals */
    int macro;         /* the parenthesis after its #define, or 0 */
    bool stringifies;  /* it is a macro that makes a string of its arguments */
    bool is_read;      /* `text` was sought */
    const Piece *text; /* of a string */
} HostName;

typedef struct HostNames {
    const HostTokens *tokens; /* of the whole file */
    GHashTable *table;
    Arena *arena;
    /* A few lines can name a text of any size, or a chain of any length. These bound the work. */
    gssize bytes_left;
    int depth;
} HostNames;

/* Sets `tokens->names`. */
void host_names_read(HostTokens *tokens, Arena *arena);

/* What is known of the word at `index`. */
HostName *host_name(const HostTokens *tokens, int index);

/* The same for a word or a path that stands for one value throughout the file; otherwise NULL. */
HostName *host_constant(const HostTokens *tokens, TokenSpan path);

#endif
