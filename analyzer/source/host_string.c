/* From the inside out: a term is literals side by side, a sum is terms with + or << or the commas
 * of a list of lines between them, and a string is a sum with the statements that append to it. */
#include "analyzer/source/host_string.h"

#include <string.h>

#define NAME_BYTES G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.-"

int joint_length(const HostTokens *tokens, int index)
{
    const char *plus = tokens->reader.language->joins_with_star ? "*" : "+";
    return tokens_are(tokens, index, plus) ? 1 : tokens_are(tokens, index, "< <") ? 2 : 0;
}

static void add_part(Piece *piece, const Piece *part)
{
    piece_append(piece, part);
    piece->obstacle = piece->obstacle ? piece->obstacle : part->obstacle;
}

/* Returns the token after the term. */
static int read_term(const HostTokens *tokens, int at, Piece *term)
{
    const int statement = token_at(tokens, at).statement;
    piece_clear(term);
    while (token_at(tokens, at).is_literal && token_at(tokens, at).statement == statement) {
        HostReader host = token_reader(tokens, at);
        literal_read(&host, term);
        while (term->text->len && !term->text->str[term->text->len - 1] &&
               !token_at(tokens, at + 1).is_literal)
            piece_truncate(term, term->text->len - 1);     /* a terminator that was spelt out */
        at += token_at(tokens, at + 1).start == host.at && /* "text"s */
              (tokens_are(tokens, at + 1, "s") || tokens_are(tokens, at + 1, "sv"));
        token_keep_comments(tokens, at++, term);
    }
    for (char *null = NULL; (null = memchr(term->text->str, 0, term->text->len));) {
        term->obstacle = "it has a null character, where the driver may or may not stop reading";
        *null = ' ';
    }
    return at;
}

/* The literal whose value stands between the elements of the list that `first` starts, as in
 * "\n".join([first, ...]); otherwise -1. */
static int separator_of(const HostTokens *tokens, int first)
{
    return tokens_are(tokens, first - 4, ". join (") &&
                   token_at(tokens, first).parent == first - 1 &&
                   token_at(tokens, first - 5).is_literal
               ? first - 5
               : -1;
}

/* Whether an element of an array is a name and no line of code, as in {"blur", "kernel ..."}. */
static bool is_label(const HostTokens *tokens, int index)
{
    const HostToken token = token_at(tokens, index);
    const char *text = tokens->reader.text + token.start;
    const size_t length = token.end - token.start;
    if (!token.is_literal || length < 3 || token_at(tokens, index - 1).is_literal ||
        token_at(tokens, index + 1).is_literal || tokens_are(tokens, index, "\"kernel\"") ||
        tokens_are(tokens, index, "\"__kernel\""))
        return false;
    for (size_t i = 1; i + 1 < length; i++)
        if (!strchr(NAME_BYTES, text[i]))
            return false;
    return true;
}

/* Whether a macro or a directive of the host stands at `index`, next to a literal. */
static bool is_preprocessed(const HostTokens *tokens, int index)
{
    return tokens->reader.language->has_preprocessor &&
           (token_is_name(tokens, index) || tokens_are(tokens, index, "# if") ||
            tokens_are(tokens, index, "# ifdef") || tokens_are(tokens, index, "# ifndef") ||
            tokens_are(tokens, index, "# elif") || tokens_are(tokens, index, "# else") ||
            tokens_are(tokens, index, "# endif"));
}

static void add_separator(const HostTokens *tokens, int separator, int comma, Piece *piece)
{
    const size_t from = piece->text->len;
    HostReader host = token_reader(tokens, separator);
    literal_read(&host, piece);
    for (size_t i = from; i < piece->text->len; i++)
        g_array_index(piece->offsets, uint32_t, i) = token_at(tokens, comma).start;
}

static bool holds_literal(const HostTokens *tokens, int first, int end)
{
    while (first < end && !token_at(tokens, first).is_literal)
        first++;
    return first < end;
}

static bool is_in_array(const HostTokens *tokens, int index)
{
    const int list = token_at(tokens, index).parent;
    return ((tokens->reader.language->has_line_arrays && tokens_are(tokens, list, "{")) ||
            tokens_are(tokens, list - 2, "concat !")) &&
           (list == index - 1 || tokens_are(tokens, index - 1, ","));
}

/* Returns the number of terms. */
static int read_terms(const HostTokens *tokens, int first, HostString *sum, Piece *term)
{
    const int separator = separator_of(tokens, first);
    const bool is_array = is_in_array(tokens, first);
    int count = 0;
    TokenSpan last = {first, first};
    for (int at = first; token_at(tokens, at).is_literal;) {
        last = (TokenSpan){at, read_term(tokens, at, term)};
        count++;
        sum->last_literal = last.end - 1;
        const bool is_comma = tokens_are(tokens, last.end, ",");
        if (!is_comma || (at == first && separator < 0))
            sum->is_formatted |= formatting_apply(tokens, &last, term);
        add_part(&sum->piece, term);
        sum->span.first = at == first ? last.first : sum->span.first;
        const bool joins_lines = is_comma && token_at(tokens, last.end + 1).is_literal &&
                                 (separator >= 0 || (is_array && !is_label(tokens, at) &&
                                                     !is_label(tokens, last.end + 1)));
        at = last.end + (joins_lines ? 1 : joint_length(tokens, last.end));
        /* A method's arguments may be strings of their own, and must not be passed over. */
        if (at == last.end || holds_literal(tokens, sum->last_literal + 1, last.end))
            break;
        if (joins_lines && separator >= 0)
            add_separator(tokens, separator, last.end, &sum->piece);
        if (token_at(tokens, at).is_literal)
            token_keep_comments(tokens, at - 1, &sum->piece);
    }
    sum->span.end = last.end;
    return count;
}

static void read_sum(const HostTokens *tokens, int first, HostString *sum, Piece *term)
{
    const int terms = read_terms(tokens, first, sum, term), separator = separator_of(tokens, first);
    const int list = token_at(tokens, first).parent, closer = token_at(tokens, list).closer;
    const bool is_whole_list = list == first - 1 &&
                               (is_in_array(tokens, first) || separator >= 0) &&
                               closer == sum->span.end + tokens_are(tokens, sum->span.end, ",");
    if (is_whole_list)
        sum->span =
            separator >= 0
                ? (TokenSpan){separator, closer + 2}
                : (TokenSpan){tokens_are(tokens, list - 1, "!") ? list - 2 : list, closer + 1};
    if (is_whole_list || terms > 1)
        sum->is_formatted |= formatting_apply(tokens, &sum->span, &sum->piece);
    const int before = sum->span.first - 1;
    sum->piece.is_template = joint_length(tokens, sum->span.end) ||
                             joint_length(tokens, before) == 1 || tokens_are(tokens, before, "<");
    sum->is_continued = joint_length(tokens, sum->span.end) ||
                        is_preprocessed(tokens, sum->span.end) ||
                        (tokens_are(tokens, sum->span.end, ",") && !tokens_are(tokens, list, "("));
}

static bool appends(const HostTokens *tokens, int sign)
{
    return joint_length(tokens, sign) == 2 ||
           (joint_length(tokens, sign) && tokens_are(tokens, sign + 1, "="));
}

/* Knows `name = `, `#define name `, `name += ` and `name << `. */
void host_string_find_variable(const HostTokens *tokens, HostString *string)
{
    int at = string->span.first - 1;
    string->is_appended = appends(tokens, at - 1);
    if (string->is_appended)
        at -= 2;
    else if (tokens_are(tokens, at, "="))
        at = token_assigned(tokens, at);
    else if (token_is_name(tokens, at + 1) && token_is_name(tokens, at))
        at++; /* std::string name("text") */
    else if (!tokens_are(tokens, at - 2, "# define"))
        at = -1;
    string->variable = token_is_name(tokens, at) ? at : -1;
}

static size_t column_of(const HostTokens *tokens, int index)
{
    const char *text = tokens->reader.text;
    const size_t start = token_at(tokens, index).start;
    const char *line_end = memrchr(text, '\n', start);
    return line_end ? start - (size_t)(line_end + 1 - text) : start - token_at(tokens, 0).start;
}

/* If the next statement of the same block appends a literal to the string's variable: that literal.
 * Otherwise -1. */
static int find_appended(const HostTokens *tokens, const HostString *string)
{
    if (string->variable < 0 || holds_literal(tokens, string->last_literal + 1, string->span.end))
        return -1;
    const int path = token_path_start(tokens, string->variable),
              next = string->span.end + tokens_are(tokens, string->span.end, ";"),
              sign = next + string->variable - path + 1;
    const size_t start = token_at(tokens, path).start,
                 length = token_at(tokens, string->variable).end - start;
    const char *text = tokens->reader.text;
    if (!appends(tokens, sign) || !token_at(tokens, sign + 2).is_literal ||
        token_at(tokens, sign - 1).end - token_at(tokens, next).start != length ||
        memcmp(text + start, text + token_at(tokens, next).start, length) != 0)
        return -1;
    return !tokens->reader.language->lines_end_statements ||
                   column_of(tokens, path) == column_of(tokens, next)
               ? sign + 2
               : -1;
}

void host_string_read(const HostTokens *tokens, int first, HostString *string, Piece scratch[2])
{
    read_sum(tokens, first, string, &scratch[0]);
    host_string_find_variable(tokens, string);
    for (int next = 0; (next = find_appended(tokens, string)) >= 0;) {
        piece_clear(&scratch[1]);
        HostString more = {.piece = scratch[1]};
        read_sum(tokens, next, &more, &scratch[0]);
        /* What is known so far may be whole kernels, which a template would take with it. */
        if (more.is_continued || more.piece.obstacle || tokens_are(tokens, more.span.end, "%"))
            break;
        if (tokens_are(tokens, string->span.end, ";"))
            token_keep_comments(tokens, string->span.end, &string->piece);
        add_part(&string->piece, &more.piece);
        string->span.end = more.span.end;
        string->last_literal = more.last_literal;
    }
    string->is_continued |= string->is_appended;
}
