/* The strings of a host file: literals as the host joins them. */
#ifndef CLVET_HOST_STRING_H
#define CLVET_HOST_STRING_H

#include "analyzer/source/formatting.h"

typedef struct {
    Piece piece;
    TokenSpan span;
    int last_literal;  /* the span may go on over the arguments of a method */
    int variable;      /* the token of the name that it is assigned or appended to, or -1 */
    bool is_appended;  /* to that variable */
    bool is_formatted; /* its doubled braces or percent signs are single by now */
    bool is_continued; /* the host may put more text after it */
} HostString;

/* Reads the string that starts with the literal `first`. `string->piece` must be empty, and
 * `scratch` holds two more pieces to work in. */
void host_string_read(const HostTokens *tokens, int first, HostString *string, Piece scratch[2]);

/* Sets `variable` and `is_appended` from the span. */
void host_string_find_variable(const HostTokens *tokens, HostString *string);

/* The number of tokens of the + or << at `index`; 0 if there is neither. */
int joint_length(const HostTokens *tokens, int index);

#endif
