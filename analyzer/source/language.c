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
     .raw_prefixes = "",
     .delimited_prefixes = "R",
     .field_prefixes = "",
     .byte_prefixes = "",
     .escapes = "abefnrtvE\\\"'?",
     .escaped = "\a\b\033\f\n\r\t\v\033\\\"'?",
     .hex_digits = G_MAXINT,
     .escapes_give_bytes = true,
     .has_preprocessor = true,
     .has_line_arrays = true},
    {.suffixes = python_suffixes,
     .line_comment = "#",
     .quotes = "\"'",
     .prefixes = "rRuUbBfFtT",
     .raw_prefixes = "rR",
     .delimited_prefixes = "",
     .field_prefixes = "fFtT",
     .byte_prefixes = "bB",
     .has_triple_quotes = true,
     .escapes = "abfnrtv\\\"'",
     .escaped = "\a\b\f\n\r\t\v\\\"'",
     .hex_digits = 2,
     .keeps_unknown_escapes = true,
     .lines_end_statements = true,
     .has_percent_operator = true},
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
