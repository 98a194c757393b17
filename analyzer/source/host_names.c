/* Scopes are not known, so a name has a value only if the whole file gives it just one. */
#include "analyzer/source/host_names.h"

enum {
    MOST_COPIED_BYTES = 16 << 20,
    LONGEST_DECLARATION = 8 /* tokens in front of a name */
};

HostName *host_name(const HostTokens *tokens, int index)
{
    HostNames *names = tokens->names;
    const HostToken token = token_at(tokens, index);
    g_autofree char *word = g_strndup(tokens->reader.text + token.start, token.end - token.start);
    HostName *name = g_hash_table_lookup(names->table, word);
    if (!name) {
        name = arena_copy(names->arena, &(const HostName){.value = -1}, 1, sizeof *name);
        name->is_constant = !strpbrk(word, G_CSET_a_2_z);
        g_hash_table_insert(names->table, arena_strdup(names->arena, word), name);
    }
    return name;
}

HostName *host_constant(const HostTokens *tokens, TokenSpan path)
{
    const int last = path.end - 1;
    if (!token_is_name(tokens, last) || token_path_start(tokens, last) != path.first)
        return NULL;
    HostName *name = host_name(tokens, last);
    const bool is_own = last == path.first || tokens_are(tokens, last - 1, ":") ||
                        token_is_any(tokens, path.first, "self this") || name->is_constant;
    return is_own && name->value >= 0 && !name->is_changed ? name : NULL;
}

static void assign(const HostTokens *tokens, int index, int value)
{
    HostName *name = host_name(tokens, index);
    name->is_changed |= name->value >= 0;
    name->value = value;
    for (int at = index; at > index - LONGEST_DECLARATION && !token_at(tokens, at).starts_line &&
                         !token_is_any(tokens, at - 1, "; { }");
         at--)
        name->is_constant |= token_is_any(tokens, at - 1, "const constexpr final readonly define");
}

static bool is_parameter(const HostTokens *tokens, int index)
{
    const int open = token_at(tokens, index).parent;
    if (token_is_any(tokens, index - 1, "for as lambda"))
        return true;
    if (!tokens_are(tokens, open, "("))
        return false;
    if (token_is_any(tokens, open - 2, "def fn func function") ||
        tokens_are(tokens, open - 1, "func"))
        return true;
    const int type = index - 1 - token_is_any(tokens, index - 1, "& *");
    return !tokens->reader.language->lines_end_statements && token_is_name(tokens, type) &&
           token_is_any(tokens, index + 1, ", ) = :") &&
           token_is_any(tokens, token_at(tokens, open).closer + 1, "{ const throws");
}

static bool is_modified(const HostTokens *tokens, int index)
{
    return (token_is_any(tokens, index + 1, "+ - * / |") && tokens_are(tokens, index + 2, "=")) ||
           tokens_are(tokens, index + 1, "+ +") || tokens_are(tokens, index - 2, "+ +") ||
           tokens_are(tokens, index - 1, "mut") ||
           (tokens_are(tokens, index + 1, ".") &&
            token_is_any(tokens, index + 2, "append insert erase assign")) ||
           (tokens->reader.language->has_preprocessor &&
            tokens_are(tokens, index + 1, ". replace"));
}

/* An `=` in parentheses passes a keyword argument, but for Go's `const ( ... )`. */
static bool is_assignment(const HostTokens *tokens, int sign)
{
    const int open = token_at(tokens, sign).parent;
    return tokens_are(tokens, sign, "=") && !tokens_are(tokens, sign + 1, "=") &&
           (!tokens_are(tokens, open, "(") || token_is_any(tokens, open - 1, "const var"));
}

void host_names_read(HostTokens *tokens, Arena *arena)
{
    const HostNames names = {tokens, arena_table(arena, g_str_hash, g_str_equal), arena,
                             MOST_COPIED_BYTES, 0};
    tokens->names = arena_copy(arena, &names, 1, sizeof names);
    for (int i = 0; i < tokens->count; i++) {
        if (is_assignment(tokens, i) && token_is_name(tokens, token_assigned(tokens, i)))
            assign(tokens, token_assigned(tokens, i), i + 1);
        if (!token_is_name(tokens, i))
            continue;
        const bool is_macro = tokens_are(tokens, i - 2, "# define");
        if (is_macro && token_at(tokens, i).end == token_at(tokens, i + 1).start &&
            tokens_are(tokens, i + 1, "("))
            host_name(tokens, i)->macro = i + 1;
        else if (is_macro && !token_at(tokens, i + 1).starts_line)
            assign(tokens, i, i + 1);
        else if (is_parameter(tokens, i) || is_modified(tokens, i))
            host_name(tokens, i)->is_changed = true;
    }
}
