/* One row for each language. testcases/unit/test_literals.c holds the rows against compilers. */
#include "analyzer/source/language.h"

#include <glib.h>
#include <string.h>

static const char *const c_suffixes[] = {"c",  "cc",  "cpp", "cxx", "m",   "mm",  "h",
                                         "hh", "hpp", "hxx", "inc", "inl", "clh", NULL};
static const char *const python_suffixes[] = {"py", "pyx", NULL};

static const HostLanguage languages[] = {
    {.suffixes = c_suffixes,
     .line_comment = "//",
     .block_comment = {"/*", "*/"},
     .quotes = "\"",
     .prefixes = "u8ULR@",
     .delimited_prefixes = "R",
     .escapes = "abefnrtvE\\\"'?",
     .escaped = "\a\b\033\f\n\r\t\v\033\\\"'?",
     .hex_digits = G_MAXINT,
     .has_octal_escapes = true,
     .escapes_give_bytes = true,
     .has_preprocessor = true,
     .has_line_arrays = true},
    {.suffixes = python_suffixes,
     .line_comment = "#",
     .quotes = "\"'",
     .prefixes = "rRuUbBfFtT",
     .raw_prefixes = "rR",
     .field_prefixes = "fFtT",
     .byte_prefixes = "bB",
     .blocks = BLOCK_VERBATIM,
     .escapes = "abfnrtv\\\"'",
     .escaped = "\a\b\f\n\r\t\v\\\"'",
     .hex_digits = 2,
     .has_octal_escapes = true,
     .keeps_unknown_escapes = true,
     .lines_end_statements = true,
     .has_percent_operator = true},
    {.suffixes = (const char *const[]){"rs", NULL},
     .line_comment = "//",
     .block_comment = {"/*", "*/"},
     .comments_nest = true,
     .has_lone_apostrophes = true,
     .quotes = "\"",
     .prefixes = "bcr",
     .fenced_prefixes = "r",
     .byte_prefixes = "b",
     .has_multiline_quotes = true,
     .escapes = "nrt\\\"'0",
     .escaped = "\n\r\t\\\"'\0",
     .hex_digits = 2,
     .has_braced_unicode = true,
     .escapes_give_bytes = true},
    {.suffixes = (const char *const[]){"go", NULL},
     .line_comment = "//",
     .block_comment = {"/*", "*/"},
     .quotes = "\"`",
     .raw_quote = '`',
     .escapes = "abfnrtv\\\"",
     .escaped = "\a\b\f\n\r\t\v\\\"",
     .hex_digits = 2,
     .has_octal_escapes = true,
     .escapes_give_bytes = true,
     .lines_end_statements = true},
    {.suffixes = (const char *const[]){"java", NULL},
     .line_comment = "//",
     .block_comment = {"/*", "*/"},
     .quotes = "\"",
     .blocks = BLOCK_TRIMMED,
     .escapes = "bfnrst\\\"'",
     .escaped = "\b\f\n\r \t\\\"'",
     .has_octal_escapes = true,
     .has_line_arrays = true},
    {.suffixes = (const char *const[]){"cs", NULL},
     .line_comment = "//",
     .block_comment = {"/*", "*/"},
     .quotes = "\"",
     .prefixes = "@$",
     .verbatim_prefixes = "@",
     .field_prefixes = "$",
     .blocks = BLOCK_RAW,
     .escapes = "abefnrtv\\\"'0",
     .escaped = "\a\b\033\f\n\r\t\v\\\"'\0",
     .hex_digits = 4,
     .has_line_arrays = true},
    {.suffixes = (const char *const[]){"jl", NULL},
     .line_comment = "#",
     .block_comment = {"#=", "=#"},
     .comments_nest = true,
     .has_lone_apostrophes = true,
     .quotes = "\"",
     .prefixes = "raw",
     .raw_prefixes = "r",
     .blocks = BLOCK_INDENTED,
     .has_multiline_quotes = true,
     .has_dollar_fields = true,
     .escapes = "abefnrtv\\\"'$`",
     .escaped = "\a\b\033\f\n\r\t\v\\\"'$`",
     .hex_digits = 2,
     .has_octal_escapes = true,
     .escapes_give_bytes = true,
     .lines_end_statements = true,
     .joins_with_star = true},
};

bool path_has_suffix(const char *path, const char *const *suffixes)
{
    const char *dot = strrchr(path, '.');
    g_autofree char *suffix = g_ascii_strdown(dot ? dot + 1 : "", -1);
    return g_strv_contains(suffixes, suffix);
}

const HostLanguage *host_language_of(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++)
        if (path_has_suffix(path, languages[i].suffixes))
            return &languages[i];
    return NULL;
}

const HostLanguage *host_language_c(void)
{
    return &languages[0];
}
