/* A directive is a comment that starts with "clvet:". A mistyped one is an error, because a fact
 * that is silently dropped changes what gets reported. */
#include "analyzer/source/directive.h"

#include "analyzer/support/error.h"

#include <string.h>

static bool parse_launch(const char *text, LaunchFacts *facts, Arena *arena, GError **error)
{
    g_autoptr(GRegex) commas = g_regex_new("\\s*,\\s*", G_REGEX_RAW, 0, NULL);
    g_autofree char *tight = g_regex_replace_literal(commas, text, -1, 0, ",", 0, NULL);
    g_auto(GStrv) words = g_regex_split_simple("\\s+", g_strstrip(tight), G_REGEX_RAW, 0);
    if (!words[0])
        return FAIL(error, "'launch' needs facts, such as 'local-size=256 groups=1'");
    for (char **word = words; *word; word++) {
        const char *key = *word;
        char *value = strchr(*word, '=');
        if (value)
            *value++ = '\0';
        else if (word[1])
            value = *++word;
        else
            return FAIL(error, "'%s' needs a value, as in 'local-size=256'", key);
        if (!facts_set(facts, key, value, arena, error))
            return false;
    }
    return true;
}

/* "[name, name] any reason". A bare `ignore` is refused: it would hide faults yet to be made. */
static bool parse_ignore(const char *text, GPtrArray *ignored, Arena *arena, GError **error)
{
    const char *end = text[0] == '[' ? strchr(text, ']') : NULL;
    g_autofree char *list = end ? g_strndup(text + 1, (gsize)(end - text - 1)) : g_strdup("");
    g_auto(GStrv) names = g_strsplit_set(list, ", \t\r\n", -1);
    for (char **name = names; *name; name++)
        if (**name)
            g_ptr_array_add(ignored, arena_strdup(arena, *name));
    return ignored->len ||
           FAIL(error, "'ignore' needs rules in brackets, as in 'ignore[missing-barrier] reason'");
}

DirectiveKind directive_parse(const char *comment, LaunchFacts *facts, GPtrArray *ignored,
                              Arena *arena, GError **error)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("^/[/*]+!?\\s*clvet:\\s*([\\w-]*)\\s*(.*?)\\s*(\\*/|//.*)?\\z",
                    G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, comment, 0, &match))
        return DIRECTIVE_NONE;
    g_autofree char *verb = g_match_info_fetch(match, 1);
    g_autofree char *rest = g_match_info_fetch(match, 2);
    bool valid = false;
    if (strcmp(verb, "ignore") == 0)
        return parse_ignore(rest, ignored, arena, error) ? DIRECTIVE_IGNORE : DIRECTIVE_INVALID;
    if (strcmp(verb, "ignore-file") == 0)
        return parse_ignore(rest, ignored, arena, error) ? DIRECTIVE_IGNORE_FILE
                                                         : DIRECTIVE_INVALID;
    if (strcmp(verb, "launch") == 0)
        valid = parse_launch(rest, facts, arena, error);
    else if (strcmp(verb, "assume") == 0)
        valid = facts_set(facts, verb, rest, arena, error);
    else
        valid =
            FAIL(error, "unknown directive '%s'; use 'launch', 'assume', 'ignore' or 'ignore-file'",
                 verb);
    return valid ? DIRECTIVE_FACTS : DIRECTIVE_INVALID;
}
