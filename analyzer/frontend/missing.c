/* libclang gives its diagnostics no identifiers, so this goes by their words. */
#include "analyzer/frontend/missing.h"

#include <string.h>

enum {
    MOST_ERRORS = 20
};

static const char *quoted(const char *message, Arena *arena)
{
    const char *start = strchr(message, '\'') + 1;
    return arena_printf(arena, "%.*s", (int)strcspn(start, "'"), start);
}

const char *missing_name(const char *message, Arena *arena)
{
    static const char *const openings[] = {
        "use of undeclared identifier '", "unknown type name '", "call to undeclared function '",
        "implicit declaration of function '", "function-like macro '"};
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++)
        if (g_str_has_prefix(message, openings[i]))
            return quoted(message, arena);
    return NULL;
}

const char *missing_include(const char *message, Arena *arena)
{
    return message[0] == '\'' && strstr(message, "' file not found") ? quoted(message, arena)
                                                                     : NULL;
}

/* After `T a, b;` with an undefined T, clang does not know `a` or `b` either. */
static void add_declared(GHashTable *known, const char *line, const char *type, Arena *arena)
{
    g_autofree char *escaped = g_regex_escape_string(type, -1);
    g_autofree char *pattern = g_strdup_printf(
        "(?:(?:^|[;{]|for\\s*\\()[\\w\\s]*\\b%s\\b|\\G(?!^)[^;,]*,)[\\s*]+(?:const\\s+)?(\\w+)"
        "(?=\\s*[=;,[])",
        escaped);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, line, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_hash_table_add(known, arena_adopt(arena, g_match_info_fetch(match, 1), g_free));
}

GPtrArray *missing_condense(const GPtrArray *errors, Sources *sources, Arena *arena)
{
    GPtrArray *kept = arena_list(arena);
    GHashTable *known = arena_table(arena, g_str_hash, g_str_equal);
    FOR_EACH_POINTER (Observation, error, errors) {
        const char *name = missing_name(error->error.message, arena);
        if (name ? g_hash_table_add(known, (void *)name)
                 : !g_hash_table_size(known) && kept->len < MOST_ERRORS)
            g_ptr_array_add(kept, error);
        g_autofree char *line = name ? sources_line(sources, error->at.file, error->at.line) : NULL;
        if (line)
            add_declared(known, line, name, arena);
    }
    return kept;
}
