/* The strings of a host file: literals as the host joins them. */
#ifndef CLVET_HOST_STRING_H
#define CLVET_HOST_STRING_H

#include "analyzer/source/formatting.h"
#include "analyzer/source/host_names.h"

typedef struct {
    Piece piece;
    TokenSpan span;
    int last_literal; /* the span may go on over the arguments of a method */
    int variable;     /* the token of the name that it is assigned or appended to, or -1 */
    int terms;
    bool is_appended;  /* to that variable */
    bool is_formatted; /* its doubled braces or percent signs are single by now */
    bool is_continued; /* the host may put more text after it */
} HostString;

/* Reads the string that starts at `first`. `string->piece` must be empty, and
 * `scratch` holds two more pieces to work in. */
void host_string_read(const HostTokens *tokens, int first, HostString *string, Piece scratch[2]);

/* Whether a literal, a stringify macro or the name of a string without whole kernels is there. */
bool host_string_starts(const HostTokens *tokens, int index);

/* The text that a name stands for throughout the file, or NULL. */
const Piece *host_string_constant(const HostTokens *tokens, TokenSpan path);

/* Whether the text stops inside a block, or before any. */
bool text_is_unfinished(const char *text);

/* The number of tokens of the + or << at `index`; 0 if there is neither. */
int joint_length(const HostTokens *tokens, int index);

#endif
