/* What the lexer must know about each language that a host may be written in. */
#ifndef CLVET_LANGUAGE_H
#define CLVET_LANGUAGE_H

#include <stdbool.h>

/* What three quotes open. */
typedef enum {
    BLOCK_NONE,
    BLOCK_VERBATIM, /* Python: lines as they stand */
    BLOCK_INDENTED, /* Julia: without their common indentation, or a line end at the start */
    BLOCK_TRIMMED,  /* Java: also without the blanks that end a line */
    BLOCK_RAW /* C#: indented, without escapes or the last line end; more quotes may open it */
} BlockKind;

typedef struct {
    const char *const *suffixes;
    const char *line_comment;
    const char *block_comment[2]; /* its opening and closing, or NULL */
    bool comments_nest;
    bool has_lone_apostrophes; /* as in Rust's &'a str, and Julia's transposed a' */

    const char *quotes;
    char raw_quote; /* Go's `, between which every byte stands for itself */
    /* The letters that may stand before a quote, and those of them with a meaning. NULL for none.
     */
    const char *prefixes;
    const char *fenced_prefixes;    /* r#" ... "# */
    const char *verbatim_prefixes;  /* @" ... ", in which a quote is doubled */
    const char *raw_prefixes;       /* a backslash stands for itself */
    const char *delimited_prefixes; /* R"delimiter( ... )delimiter" */
    const char *field_prefixes;     /* f"{name}" */
    const char *byte_prefixes;      /* numeric escapes give bytes, and there is no \u */
    BlockKind blocks;
    bool has_multiline_quotes; /* and a backslash before a line end takes the next blanks too */
    bool has_dollar_fields;    /* "$name" and "$(value)" */

    const char *escapes, *escaped; /* the letters of simple escapes, and what they stand for */
    int hex_digits;                /* the most that \x takes */
    bool has_octal_escapes;
    bool has_braced_unicode;    /* \u{e9} */
    bool escapes_give_bytes;    /* otherwise \xe9 is a character, and takes two bytes */
    bool keeps_unknown_escapes; /* \q is two characters, and not just q */

    /* Lines that end in a backslash are joined before anything else is read, even in a comment. */
    bool has_preprocessor;
    bool lines_end_statements; /* outside brackets */
    bool has_percent_operator; /* "%d" % value */
    bool has_line_arrays;      /* {"a", "b"} is the text "ab" */
    bool joins_with_star;      /* "a" * "b" */
} HostLanguage;

/* Goes by the suffix. NULL if that is no host's. */
const HostLanguage *host_language_of(const char *path);

/* A kernel file that is wrapped for #include is read as C. */
const HostLanguage *host_language_c(void);

bool path_has_suffix(const char *path, const char *const *suffixes);

#endif
