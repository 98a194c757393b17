/* What the lexer must know about each language that a host may be written in. */
#ifndef CLVET_LANGUAGE_H
#define CLVET_LANGUAGE_H

#include <stdbool.h>

typedef struct {
    const char *const *suffixes;
    const char *line_comment;
    const char *block_comment[2]; /* its opening and closing, or NULL */

    const char *quotes;
    const char *prefixes; /* the letters that may stand before a quote; the next four are of them */
    const char *raw_prefixes;       /* a backslash stands for itself */
    const char *delimited_prefixes; /* R"delimiter( ... )delimiter" */
    const char *field_prefixes;     /* f"{name}" */
    const char *byte_prefixes;      /* numeric escapes give bytes, and there is no \u */
    bool has_triple_quotes;

    const char *escapes, *escaped; /* the letters of simple escapes, and what they stand for */
    int hex_digits;                /* the most that \x takes */
    bool escapes_give_bytes;       /* otherwise \xe9 is a character, and takes two bytes */
    bool keeps_unknown_escapes;    /* \q is two characters, and not just q */

    /* Lines that end in a backslash are joined before anything else is read, even in a comment. */
    bool has_preprocessor;
    bool lines_end_statements; /* outside brackets */
    bool has_percent_operator; /* "%d" % value */
    bool has_line_arrays;      /* {"a", "b"} is the text "ab" */
} HostLanguage;

/* Goes by the suffix. NULL if that is no host's. */
const HostLanguage *host_language_of(const char *path);

/* A kernel file that is wrapped for #include is read as C. */
const HostLanguage *host_language_c(void);

bool path_has_suffix(const char *path, const char *const *suffixes);

#endif
