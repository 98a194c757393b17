/* Known values are literals, the file's constants, and arithmetic on those. Arithmetic is left to
 * the kernel's compiler, so {2 * n} becomes (2*HOST_n) and agrees with {n}. */
#include "analyzer/source/holes.h"

#include "analyzer/source/host_string.h"

#include <string.h>

enum {
    DEEPEST_NUMBER = 4, /* constants defined by other constants */
    LONGEST_EXPRESSION = 24
};

static void add_text(Piece *piece, const char *text, size_t size, size_t offset)
{
    for (size_t i = 0; i < size; i++)
        piece_add(piece, text[i], offset);
}

static const char *token_start(const HostTokens *tokens, int index)
{
    return tokens->reader.text + token_at(tokens, index).start;
}

static size_t token_length(const HostTokens *tokens, int index)
{
    return token_at(tokens, index).end - token_at(tokens, index).start;
}

static bool is_number(const HostTokens *tokens, int index)
{
    return token_length(tokens, index) && g_ascii_isdigit(*token_start(tokens, index));
}

static void add_macro(const HostTokens *tokens, TokenSpan span, GString *text)
{
    g_string_append(text, HOLE_PREFIX);
    for (int i = span.first, words = 0; i < span.end; i++)
        if ((token_is_name(tokens, i) && !token_is_any(tokens, i, "self this")) ||
            is_number(tokens, i))
            g_string_append_printf(text, "%s%.*s", words++ ? "_" : "", (int)token_length(tokens, i),
                                   token_start(tokens, i));
}

/* Without separators or a suffix, which the host does not print. */
static void add_number(const HostTokens *tokens, int index, GString *text)
{
    const char *digits = token_start(tokens, index);
    const size_t length = token_length(tokens, index);
    const char *suffixes = length > 1 && digits[1] == 'x' ? "uUlL" : "uUlLfFdDi";
    for (size_t i = 0; i < length && !strchr(suffixes, digits[i]); i++)
        if (digits[i] != '_' && digits[i] != '\'')
            g_string_append_c(text, digits[i]);
}

static bool add_arithmetic(const HostTokens *tokens, TokenSpan span, int depth, GString *text);

static bool add_constant(const HostTokens *tokens, TokenSpan path, int depth, GString *text)
{
    const HostName *name = host_constant(tokens, path);
    if (!name || !name->is_constant || depth == DEEPEST_NUMBER)
        return false;
    const HostTokens *file = tokens->names->tokens;
    TokenSpan value = {name->value, name->value};
    while ((value.end == value.first || !token_at(file, value.end).starts_line) &&
           !token_is_any(file, value.end, "; ,") && value.end - value.first <= LONGEST_EXPRESSION)
        value.end = MAX(value.end, token_at(file, value.end).closer) + 1;
    return add_arithmetic(file, value, depth + 1, text);
}

/* Leaves `text` alone if the span is anything else. Below depth 0, every name must be known. */
static bool add_arithmetic(const HostTokens *tokens, TokenSpan span, int depth, GString *text)
{
    g_autoptr(GString) sum = g_string_new(NULL);
    bool has_operator = false, is_known = span.end - span.first <= LONGEST_EXPRESSION;
    for (int i = span.first; i < span.end && is_known; i++) {
        if (is_number(tokens, i)) {
            add_number(tokens, i, sum);
        } else if (token_is_name(tokens, i)) {
            const TokenSpan path = {i, token_path_end(tokens, i)};
            i = path.end - 1;
            if (add_constant(tokens, path, depth, sum))
                continue;
            add_macro(tokens, path, sum);
            is_known = !depth && !host_string_constant(tokens, path) &&
                       (path.end >= span.end || token_is_any(tokens, path.end, "+ - * / ) <"));
        } else if (!tokens_are(tokens, i, "/ /")) { /* Python's integer division */
            is_known = token_is_any(tokens, i, "+ - * / ( ) . <") && !tokens_are(tokens, i, "* *");
            has_operator |= i > span.first && !tokens_are(tokens, i, ".");
            g_string_append_c(sum, *token_start(tokens, i));
        }
    }
    if (is_known && sum->len)
        g_string_append_printf(text, has_operator ? "(%s)" : "%s", sum->str);
    return is_known && sum->len;
}

/* Takes off what only turns a value into text, as std::to_string(n) and n.ToString() do. */
static TokenSpan unwrap(const HostTokens *tokens, TokenSpan span)
{
    while (span.end - span.first > 1) {
        const int open =
            token_is_name(tokens, span.first) ? token_path_end(tokens, span.first) : span.first;
        if (tokens_are(tokens, span.first, "&"))
            span.first++;
        else if (tokens_are(tokens, span.end - 4, ".") && tokens_are(tokens, span.end - 2, "( )") &&
                 token_is_any(tokens, span.end - 3, "to_string toString ToString c_str as_str"))
            span.end -= 4;
        else if (tokens_are(tokens, open, "(") && token_at(tokens, open).closer == span.end - 1 &&
                 (open == span.first ||
                  token_is_any(tokens, open - 1, "to_string toString valueOf Itoa str string int")))
            span = (TokenSpan){open + 1, span.end - 1};
        else
            break;
    }
    return span;
}

void hole_fill(const HostTokens *tokens, TokenSpan expression, size_t offset, Piece *piece)
{
    const TokenSpan span = unwrap(tokens, expression);
    const Piece *known = host_string_constant(tokens, span);
    g_autoptr(GString) text = g_string_new(NULL);
    piece->is_template = true;
    if (known) {
        piece_append(piece, known);
    } else if (span.end == span.first + 1 && token_at(tokens, span.first).is_literal) {
        HostReader host = token_reader(tokens, span.first);
        literal_read(&host, piece);
    } else if (!add_arithmetic(tokens, span, 0, text)) {
        add_macro(tokens, span, text);
    }
    add_text(piece, text->str, text->len, offset);
}

/* The argument that is given as `key=` or `'key':`, or if the key is NULL the one at `index`. */
static TokenSpan find_argument(const HostTokens *tokens, TokenSpan list, const char *key, int index)
{
    for (int first = list.first, end = 0; first < list.end; first = end + 1) {
        end = token_item_end(tokens, first, list.end);
        const bool is_quoted = token_at(tokens, first).is_literal;
        const bool has_key = tokens_are(tokens, first + 1, is_quoted ? ":" : "=");
        if (tokens_are(tokens, first, "*")) /* Python unpacks an unknown number */
            break;
        if (!key && !index--)
            return (TokenSpan){first + 2 * has_key, end};
        if (key && has_key && token_length(tokens, first) == strlen(key) + (is_quoted ? 2 : 0) &&
            strncmp(token_start(tokens, first) + is_quoted, key, strlen(key)) == 0)
            return (TokenSpan){first + 2, end};
    }
    return (TokenSpan){0, 0};
}

typedef struct {
    const HostTokens *tokens;
    TokenSpan arguments;
    bool captures;
    int next; /* the argument for a field without a key */
    const Piece *format;
    Piece filled;
} Filling;

static void fill_field(Filling *filling, const GMatchInfo *field, Arena *arena)
{
    const HostTokens *tokens = filling->tokens;
    int start = 0, key_start = 0;
    g_match_info_fetch_pos(field, 0, &start, NULL);
    g_match_info_fetch_pos(field, 1, &key_start, NULL);
    const char *key = arena_adopt(arena, g_match_info_fetch(field, 1), g_free),
               *style = arena_adopt(arena, g_match_info_fetch(field, 2), g_free);
    const size_t offset = piece_offset(filling->format, start), from = filling->filled.text->len;
    const bool is_named = *key && (key[strspn(key, G_CSET_DIGITS)] || !filling->arguments.end);
    const int index = *key ? (int)strtol(key, NULL, 10) : filling->next++;
    const TokenSpan argument =
        find_argument(tokens, filling->arguments, is_named ? key : NULL, index);
    if (argument.first < argument.end) {
        hole_fill(tokens, argument, offset, &filling->filled);
    } else if (is_named && filling->captures) {
        HostReader inside = tokens->reader;
        inside.at = piece_offset(filling->format, key_start);
        inside.size = MIN(inside.size, inside.at + strlen(key));
        HostTokens expression = host_tokens_read(inside, arena);
        expression.names = tokens->names;
        hole_fill(&expression, (TokenSpan){0, expression.count}, offset, &filling->filled);
    } else {
        char *macro = is_named ? arena_printf(arena, HOLE_PREFIX "%s", key)
                               : arena_printf(arena, HOLE_PREFIX "%d", index);
        g_strcanon(macro, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
        add_text(&filling->filled, macro, strlen(macro), offset);
    }
    const char *value = filling->filled.text->str + from;
    if (style && strpbrk(style, "fe") && !value[strspn(value, "-" G_CSET_DIGITS)])
        add_text(&filling->filled, ".0", 2, offset);
}

/* Returns false at a field whose text cannot be foreseen, such as %x or {n:>8}. */
static bool fill_all(Filling *filling, Arena *arena)
{
    /* Group 1 is the key, and group 2 says how the value is printed. */
    static const char *const patterns[] = {"@\\h*([^@:!\\n]*?)\\h*((?::[.\\d]*[dfegsF]\\d*|!s)?)@",
                                           "@(?|\\((\\w+)\\)|())((?:\\.\\d+)?[lz]{0,2}[diufegsv])"};
    const Piece *format = filling->format;
    GRegex *regexes[2] = {NULL};
    for (size_t at = 0; at < format->text->len;) {
        const char written = filling->tokens->reader.text[piece_offset(format, at)];
        if (format->text->str[at] != FIELD_MARK || written == FIELD_MARK) {
            piece_add(&filling->filled, format->text->str[at], piece_offset(format, at));
            at++;
            continue;
        }
        const bool is_percent = written == '%';
        if (!regexes[is_percent])
            regexes[is_percent] = arena_adopt(
                arena, g_regex_new(patterns[is_percent], G_REGEX_RAW | G_REGEX_ANCHORED, 0, NULL),
                (GDestroyNotify)g_regex_unref);
        g_autoptr(GMatchInfo) field = NULL;
        int end = 0;
        if (!g_regex_match_full(regexes[is_percent], format->text->str, (gssize)format->text->len,
                                (int)at, 0, &field, NULL))
            return false;
        fill_field(filling, field, arena);
        g_match_info_fetch_pos(field, 0, NULL, &end);
        at = (size_t)end;
    }
    return !filling->filled.obstacle;
}

void fields_fill(const HostTokens *tokens, TokenSpan arguments, bool captures, Piece *piece)
{
    if (g_strcmp0(piece->obstacle, HAS_FIELDS) != 0)
        return;
    g_autoptr(Arena) arena = arena_new();
    Filling filling = {tokens, arguments, captures, 0, piece, piece_new(arena)};
    if (!fill_all(&filling, arena))
        return;
    piece_truncate(piece, 0);
    piece_append(piece, &filling.filled);
    piece->obstacle = NULL;
    piece->is_template = true;
}
