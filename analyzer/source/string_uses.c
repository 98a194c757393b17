/* Scopes are not known. A name stands for the string that was last assigned to it, and above all
 * assignments for the first, since a function may use a constant that is defined below it. */
#include "analyzer/source/string_uses.h"

#include <string.h>

enum {
    MOST_IN_FRONT = 32 /* strings that are looked at for one preamble */
};

typedef struct {
    const HostTokens *tokens;
    GHashTable *variables; /* a name to the HostString that it holds */
    GRegex *definition;
    Arena *arena;
} Uses;

static HostString *string_named(const Uses *uses, int index)
{
    const HostToken token = token_at(uses->tokens, index);
    if (!token_is_name(uses->tokens, index))
        return NULL;
    g_autofree char *name =
        g_strndup(uses->tokens->reader.text + token.start, token.end - token.start);
    return g_hash_table_lookup(uses->variables, name);
}

static bool defines_macro_of(const Uses *uses, const Piece *front, const Piece *piece)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(uses->definition, front->text->str, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *word = g_strdup_printf("\\b%s\\b", name);
        if (strstr(piece->text->str, name) &&
            g_regex_match_simple(word, piece->text->str, G_REGEX_RAW, 0))
            return true;
    }
    return false;
}

/* A kernel with "#ifdef FAST" compiles alone too, but as other code than the host builds. */
static void put_in_front(const Uses *uses, const HostString *front, HostString *string)
{
    if (!front || front == string || !defines_macro_of(uses, &front->piece, &string->piece))
        return;
    const Piece *later = string->piece.preamble;
    const size_t length = front->piece.text->len, start = piece_offset(&front->piece, 0);
    for (size_t i = 0; later && i < later->text->len; i++)
        if (piece_offset(later, i) == start)
            return;
    Piece whole = piece_new(uses->arena);
    piece_append(&whole, &front->piece);
    piece_add(&whole, '\n', piece_offset(&front->piece, length - 1));
    if (later)
        piece_append(&whole, later);
    whole.obstacle = later ? later->obstacle : NULL;
    /* As in "#define N " + value, or where the host's #if picks one of two strings. */
    const int end = front->span.end;
    const bool is_cut =
        (joint_length(uses->tokens, end) || token_is_name(uses->tokens, end)) &&
        token_at(uses->tokens, end).statement == token_at(uses->tokens, end - 1).statement &&
        front->piece.text->str[length - 1] != '\n';
    if (front->piece.obstacle || is_cut || tokens_are(uses->tokens, end, "# else"))
        whole.obstacle = "the host chooses the macros in front of it";
    string->piece.preamble = arena_copy(uses->arena, &whole, 1, sizeof whole);
}

/* Walks back over `a + b + `, `a << `, `MACRO ` and `{a, ` before the expression at `first`. */
static void join_names(const Uses *uses, int first, HostString *string)
{
    const HostTokens *tokens = uses->tokens;
    const HostLanguage *language = tokens->reader.language;
    const bool in_array =
        language->has_line_arrays && tokens_are(tokens, token_at(tokens, first).parent, "{");
    for (int count = 0; count < MOST_IN_FRONT; count++) {
        int at = first - 1;
        if (tokens_are(tokens, at - 1, "+ &") || tokens_are(tokens, at - 1, "< <") ||
            tokens_are(tokens, at - 1, "+ ="))
            at -= 2;
        else if (joint_length(tokens, at) == 1 || (in_array && tokens_are(tokens, at, ",")))
            at--;
        else if (!language->has_preprocessor)
            return;
        if (!token_is_name(tokens, at) && !token_at(tokens, at).is_literal)
            return;
        put_in_front(uses, string_named(uses, at), string);
        first = token_path_start(tokens, at);
    }
}

/* The strings before `next` in the same expression, as in "#define N " + n + "\nkernel ...". */
static void join_neighbours(const Uses *uses, const GArray *strings, guint next, int first,
                            HostString *string)
{
    const int statement = token_at(uses->tokens, first).statement;
    for (guint back = 1; back <= MIN(next, MOST_IN_FRONT); back++) {
        const HostString *front = &g_array_index(strings, HostString, next - back);
        if (token_at(uses->tokens, front->span.end - 1).statement != statement)
            return;
        const int end = front->span.end;
        if (!tokens_are(uses->tokens, end, ",") &&
            (front->is_continued || tokens_are(uses->tokens, end, "%")))
            put_in_front(uses, front, string);
    }
}

static void follow_use(const Uses *uses, const GArray *strings, guint next, int index)
{
    const HostTokens *tokens = uses->tokens;
    HostString *string = string_named(uses, index);
    if (!string || index == string->variable)
        return;
    TokenSpan span = {token_path_start(tokens, index), index + 1};
    string->is_continued |=
        joint_length(tokens, span.end) || tokens_are(tokens, span.end, ". append");
    if (!string->is_formatted && !string->piece.obstacle)
        string->is_formatted = formatting_apply(tokens, &span, &string->piece);
    join_names(uses, span.first, string);
    join_neighbours(uses, strings, next, span.first, string);
}

static void assign(const Uses *uses, HostString *string)
{
    if (string->variable >= 0)
        g_hash_table_insert(uses->variables,
                            token_text(uses->tokens, string->variable, uses->arena), string);
}

void strings_follow_uses(const HostTokens *tokens, GArray *strings, Arena *arena)
{
    g_autoptr(GRegex) definition =
        g_regex_new("#\\h*(?:define|undef)\\h+(\\w+)", G_REGEX_RAW, 0, NULL);
    const Uses uses = {tokens, arena_table(arena, g_str_hash, g_str_equal), definition, arena};
    for (guint i = strings->len; i-- > 0;)
        assign(&uses, &g_array_index(strings, HostString, i));
    guint next = 0;
    for (int index = 0; strings->len && index < tokens->count; index++) {
        HostString *string = next < strings->len ? &g_array_index(strings, HostString, next) : NULL;
        if (string && string->span.first <= index) {
            join_names(&uses, string->span.first, string);
            join_neighbours(&uses, strings, next++, string->span.first, string);
            assign(&uses, string);
        } else {
            follow_use(&uses, strings, next, index);
        }
    }
}
