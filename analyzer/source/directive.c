/* A directive is a comment that starts with "clvet:". A mistyped one is an error, because a fact
 * that is silently dropped changes what gets reported. */
#include "analyzer/source/directive.h"

#include "analyzer/support/error.h"

#include <string.h>

static char *replace_all(const char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

/* Makes one word of "(2 * N)". */
static void close_up_parentheses(char *text)
{
    char *kept = text;
    for (int depth = 0; *text; text++) {
        depth += (*text == '(') - (*text == ')');
        if (depth <= 0 || !g_ascii_isspace(*text))
            *kept++ = *text;
    }
    *kept = '\0';
}

/* Spaces may surround ',' and '=' or stand within parentheses, and a comma may separate facts. All
 * are stated, or none. */
static bool parse_launch(const char *text, LaunchFacts *facts, Arena *arena, GError **error)
{
    g_autofree char *tight = replace_all(text, "\\s*([,=])\\s*", "\\1");
    g_autofree char *apart = replace_all(tight, ",(?=[a-z][\\w-]*=|(arg|buffer|alias) )", " ");
    close_up_parentheses(apart);
    g_auto(GStrv) words = g_regex_split_simple("\\s+", g_strstrip(apart), G_REGEX_RAW, 0);
    LaunchFacts stated = *facts;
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
        if (!facts_set(&stated, key, value, arena, error))
            return false;
    }
    *facts = stated;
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

/* A directive further down a block comment, or one whose colon is missing or misplaced. One that
 * has been commented out, and so follows a second "//", is meant to have no effect. */
static bool has_no_stray_directive(const char *comment, GError **error)
{
    return !g_regex_match_simple(
               "(\\A/[/*]+|^[\\s*]*)\\s*clvet\\s*(:\\s*(launch|assume|ignore)\\b|launch\\s.*=)",
               comment, G_REGEX_RAW | G_REGEX_MULTILINE, 0) ||
           FAIL(error, "a directive needs a comment of its own that starts with '// clvet:'");
}

DirectiveKind directive_parse(const char *comment, LaunchFacts *facts, GPtrArray *ignored,
                              Arena *arena, GError **error)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("^/[/*]+!?\\s*clvet:\\s*([\\w-]*)\\s*(.*?)\\s*(\\*/|//.*)?\\z",
                    G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, comment, 0, &match))
        return has_no_stray_directive(comment, error) ? DIRECTIVE_NONE : DIRECTIVE_INVALID;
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
