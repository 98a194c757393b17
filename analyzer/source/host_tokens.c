/* Operators are tokens of one byte each. A bracket closes the last open one of any kind, so a file
 * that is half typed still has tokens. But as a preprocessor counts only parentheses, nothing else
 * closes one there: STR(void f() {) STR(}) has two whole arguments. */
#include "analyzer/source/host_tokens.h"

#include <string.h>

typedef struct {
    GArray *all;
    const HostReader *host;
    int open, parentheses; /* the innermost open bracket, and how many are round */
} Pairing;

static bool is_in_parenthesis(const Pairing *pairing)
{
    return pairing->open >= 0 &&
           pairing->host->text[g_array_index(pairing->all, HostToken, pairing->open).start] == '(';
}

static void close_innermost(Pairing *pairing)
{
    pairing->parentheses -= is_in_parenthesis(pairing);
    HostToken *opener = &g_array_index(pairing->all, HostToken, pairing->open);
    opener->closer = (int)pairing->all->len;
    pairing->open = opener->parent;
}

static void close_bracket(Pairing *pairing, char byte)
{
    if (pairing->host->language->has_preprocessor && pairing->parentheses) {
        if (byte != ')' && is_in_parenthesis(pairing))
            return;
        while (byte == ')' && !is_in_parenthesis(pairing))
            close_innermost(pairing);
    }
    close_innermost(pairing);
}

HostTokens host_tokens_read(HostReader reader, Arena *arena)
{
    HostReader host = reader;
    Pairing pairing = {arena_array(arena, sizeof(HostToken)), &host, -1, 0};
    GArray *all = pairing.all;
    int statement = 0;
    bool in_define = false, after_hash = false;
    for (bool starts_line = true; host.at < host.size;
         starts_line = host_skip_blanks(&host, NULL)) {
        const char byte = host.text[host.at];
        statement +=
            starts_line && (in_define || (pairing.open < 0 && host.language->lines_end_statements));
        in_define = !starts_line && (in_define || (after_hash && byte == 'd'));
        after_hash = starts_line && byte == '#';
        if (pairing.open >= 0 && (byte == ')' || byte == ']' || byte == '}'))
            close_bracket(&pairing, byte);
        HostToken token = {(uint32_t)host.at,     0,          pairing.open, -1, statement,
                           literal_starts(&host), starts_line};
        if (token.is_literal)
            literal_read(&host, NULL);
        else
            host_skip_token(&host);
        token.end = (uint32_t)host.at;
        if (byte == '(' || byte == '[' || byte == '{')
            pairing.open = (int)all->len;
        pairing.parentheses += byte == '(';
        statement += byte == ';';
        g_array_append_val(all, token);
    }
    while (pairing.open >= 0)
        close_innermost(&pairing);
    return (HostTokens){reader, (const HostToken *)(void *)all->data, (int)all->len, NULL};
}

HostToken token_at(const HostTokens *tokens, int index)
{
    const uint32_t edge = index < 0 ? 0 : (uint32_t)tokens->reader.size;
    return index >= 0 && index < tokens->count ? tokens->all[index]
                                               : (HostToken){edge, edge, -1, -1, -1, false, true};
}

char *token_text(const HostTokens *tokens, int index, Arena *arena)
{
    const HostToken token = token_at(tokens, index);
    return arena_printf(arena, "%.*s", (int)(token.end - token.start),
                        tokens->reader.text + token.start);
}

bool token_is_name(const HostTokens *tokens, int index)
{
    const HostToken token = token_at(tokens, index);
    const char *first = tokens->reader.text + token.start;
    return token.end > token.start && !token.is_literal &&
           (g_ascii_isalpha(*first) || *first == '_');
}

bool tokens_are(const HostTokens *tokens, int index, const char *words)
{
    for (; *words; index++) {
        const HostToken token = token_at(tokens, index);
        const size_t length = strcspn(words, " ");
        if (token.end - token.start != length ||
            memcmp(tokens->reader.text + token.start, words, length) != 0)
            return false;
        words += length + (words[length] == ' ');
    }
    return true;
}

bool token_is_any(const HostTokens *tokens, int index, const char *words)
{
    const HostToken token = token_at(tokens, index);
    while (*words) {
        const size_t length = strcspn(words, " ");
        if (token.end - token.start == length &&
            memcmp(tokens->reader.text + token.start, words, length) == 0)
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

int token_item_end(const HostTokens *tokens, int first, int end)
{
    while (first < end && !tokens_are(tokens, first, ","))
        first = MAX(first, token_at(tokens, first).closer) + 1;
    return MIN(first, end);
}

void token_append_code(GString *code, const HostTokens *tokens, int index)
{
    const HostToken token = token_at(tokens, index);
    if (!token.is_literal)
        g_string_append_c(
            g_string_append_len(code, tokens->reader.text + token.start, token.end - token.start),
            ' ');
}

HostReader token_reader(const HostTokens *tokens, int index)
{
    HostReader host = tokens->reader;
    host.at = token_at(tokens, index).start;
    return host;
}

void token_keep_comments(const HostTokens *tokens, int index, Piece *piece)
{
    HostReader host = tokens->reader;
    host.at = token_at(tokens, index).end;
    host_skip_blanks(&host, piece);
}

int token_path_start(const HostTokens *tokens, int index)
{
    for (;;) {
        if (tokens_are(tokens, index - 1, ".") && token_is_name(tokens, index - 2))
            index -= 2;
        else if ((tokens_are(tokens, index - 2, ": :") || tokens_are(tokens, index - 2, "- >")) &&
                 token_is_name(tokens, index - 3))
            index -= 3;
        else
            return index;
    }
}

int token_path_end(const HostTokens *tokens, int index)
{
    for (;;) {
        if (tokens_are(tokens, index + 1, ".") && token_is_name(tokens, index + 2))
            index += 2;
        else if ((tokens_are(tokens, index + 1, ": :") || tokens_are(tokens, index + 1, "- >")) &&
                 token_is_name(tokens, index + 3))
            index += 3;
        else
            return index + 1;
    }
}

int token_assigned(const HostTokens *tokens, int sign)
{
    if (tokens_are(tokens, sign - 2, "[ ]"))
        return sign - 3;
    if (tokens->reader.language->raw_quote && tokens_are(tokens, sign - 3, "const") &&
        token_is_name(tokens, sign - 2))
        return sign - 2; /* Go puts the type after the name */
    static const char *const types[] = {":", ": & str", ": & ' static str"};
    static const int lengths[] = {1, 3, 5};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (tokens_are(tokens, sign - lengths[i], types[i]))
            return sign - lengths[i] - 1;
    const bool has_type = tokens_are(tokens, sign - 2, ":") && token_is_name(tokens, sign - 3) &&
                          !token_at(tokens, sign - 1).starts_line;
    return has_type ? sign - 3 : sign - 1;
}
