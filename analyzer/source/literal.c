/* A lexer for the literals and comments of C, C++ and Python 2 and 3. It never parses the host
 * language, so the host file need not be valid, and none of its includes are needed. */
#include "analyzer/source/literal.h"

#include <string.h>

enum {
    LONGEST_PREFIX = 3, /* u8R */
    LONGEST_DELIMITER = 16
};

static void free_string(void *string)
{
    g_string_free(string, TRUE);
}

Piece piece_new(Arena *arena)
{
    return (Piece){arena_adopt(arena, g_string_new(NULL), free_string),
                   arena_array(arena, sizeof(uint32_t)), false};
}

void piece_add(Piece *piece, char byte, size_t offset)
{
    const uint32_t narrow = (uint32_t)offset;
    g_string_append_c(piece->text, byte);
    g_array_append_val(piece->offsets, narrow);
}

void piece_copy(Piece *piece, const HostReader *host, size_t start, size_t end)
{
    for (; start < end; start++)
        piece_add(piece, host->text[start], start);
}

char host_peek(const HostReader *host, size_t ahead)
{
    return (char)(host->at + ahead < host->size ? host->text[host->at + ahead] : 0);
}

static bool sees(const HostReader *host, const char *text)
{
    return host->size - host->at >= strlen(text) &&
           memcmp(host->text + host->at, text, strlen(text)) == 0;
}

static void advance(HostReader *host, size_t count)
{
    host->at = MIN(host->at + count, host->size);
}

/* Moves past `end`, and returns where it starts. */
static size_t skip_past(HostReader *host, const char *end)
{
    const char *found = memmem(host->text + host->at, host->size - host->at, end, strlen(end));
    const size_t start = found ? (size_t)(found - host->text) : host->size;
    host->at = MIN(start + strlen(end), host->size);
    return start;
}

static void skip_comment(HostReader *host, const char *opening, const char *closing, Piece *piece)
{
    const size_t start = host->at, body = start + strlen(opening);
    host->at = body;
    size_t end = skip_past(host, closing);
    end -= end > body && host->text[end - 1] == '\r';
    if (!piece || !memmem(host->text + body, end - body, "clvet:", strlen("clvet:")))
        return;
    piece_add(piece, '/', start);
    piece_add(piece, '*', start);
    for (size_t at = body; at < end; at++) {
        const bool would_close = host->text[at] == '/' && host->text[at - 1] == '*';
        piece_add(piece, (char)(would_close ? '*' : host->text[at]), at);
    }
    piece_add(piece, '*', end);
    piece_add(piece, '/', end);
}

static bool ends_line(const HostReader *host, size_t ahead)
{
    return host_peek(host, ahead + (host_peek(host, ahead) == '\r')) == '\n';
}

static size_t continuation_length(const HostReader *host)
{
    return sees(host, "\\\r\n") ? 3 : sees(host, "\\\n") ? 2 : 0;
}

void host_skip_blanks(HostReader *host, Piece *piece)
{
    const char *line_comment = host->is_python ? "#" : "//";
    while (host->at < host->size) {
        if (g_ascii_isspace(host_peek(host, 0)) || continuation_length(host))
            host->at++;
        else if (sees(host, line_comment))
            skip_comment(host, line_comment, "\n", piece);
        else if (!host->is_python && sees(host, "/*"))
            skip_comment(host, "/*", "*/", piece);
        else
            return;
    }
}

static bool is_word(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_';
}

void host_skip_token(HostReader *host)
{
    const char first = host_peek(host, 0);
    size_t length = 1;
    const bool is_quote = first == '\'' && !ends_line(host, 1) && !ends_line(host, 2);
    if (is_quote && host_peek(host, 1) == '\\')
        length = 3 + (host_peek(host, 3) == '\'');
    else if (is_quote && host_peek(host, 2) == '\'')
        length = 3;
    while (is_word(first) && (is_word(host_peek(host, length)) ||
                              (g_ascii_isdigit(first) && host_peek(host, length) == '\'')))
        length++;
    advance(host, length);
}

/* The length of a C++ raw literal's delimiter, which starts `ahead` of the reader; -1 if it has no
 * valid one. */
static int delimiter_length(const HostReader *host, size_t ahead)
{
    for (int length = 0; length <= LONGEST_DELIMITER; length++) {
        const char byte = host_peek(host, ahead + length);
        if (byte == '(')
            return length;
        if (!g_ascii_isgraph(byte) || byte == ')' || byte == '\\')
            break;
    }
    return -1;
}

/* The length of the letters before a literal's quote, or -1 if no literal starts here. */
static int prefix_length(const HostReader *host)
{
    for (int length = 0; length <= LONGEST_PREFIX; length++) {
        const char byte = host_peek(host, length);
        if (byte == '"' || (byte == '\'' && host->is_python))
            return length;
        if (!byte || !strchr(host->is_python ? "rRuUbBfF" : "u8ULR", byte))
            break;
        if (byte == 'R' && !host->is_python)
            return host_peek(host, length + 1) == '"' && delimiter_length(host, length + 2) >= 0
                       ? length + 1
                       : -1;
    }
    return -1;
}

bool literal_starts(const HostReader *host)
{
    return prefix_length(host) >= 0;
}

static char read_digits(HostReader *host, int base, int most)
{
    int value = 0;
    for (; most > 0; most--, host->at++) {
        const int digit = g_ascii_xdigit_value(host_peek(host, 0));
        if (digit < 0 || digit >= base)
            break;
        value = value * base + digit;
    }
    return (char)(value ? value : ' ');
}

static void read_escape(HostReader *host, Piece *piece)
{
    static const char letters[] = "ntrfv\\\"'?", values[] = "\n\t\r\f\v\\\"'?";
    const size_t start = host->at++;
    const char letter = host_peek(host, 0), *known = letter ? strchr(letters, letter) : NULL;
    host->at += known || letter == 'x';
    if (known)
        piece_add(piece, values[known - letters], start);
    else if (letter == 'x')
        piece_add(piece, read_digits(host, 16, 2), start);
    else if (letter >= '0' && letter <= '7')
        piece_add(piece, read_digits(host, 8, 3), start);
    else
        piece_add(piece, '\\', start);
}

/* C++: R"delimiter( ... )delimiter" */
static void read_raw(HostReader *host, Piece *piece)
{
    const size_t length = (size_t)delimiter_length(host, 0);
    g_autofree char *closing = g_strdup_printf(")%.*s\"", (int)length, host->text + host->at);
    advance(host, length + 1);
    const size_t start = host->at;
    piece_copy(piece, host, start, skip_past(host, closing));
}

static void read_quoted(HostReader *host, const char *quote, const char *prefix, Piece *piece)
{
    const bool is_raw = strpbrk(prefix, "rR"), has_fields = strpbrk(prefix, "fF");
    while (host->at < host->size && !sees(host, quote) && (quote[1] || !ends_line(host, 0))) {
        const size_t start = host->at, continuation = continuation_length(host);
        const char byte = host_peek(host, 0);
        if (byte == '\\' && is_raw) {
            advance(host, MAX(continuation, 2));
            piece_copy(piece, host, start, host->at);
        } else if (continuation) {
            advance(host, continuation);
        } else if (byte == '\\') {
            read_escape(host, piece);
        } else {
            const bool is_brace = has_fields && (byte == '{' || byte == '}');
            const bool is_field = is_brace && host_peek(host, 1) != byte;
            /* No compiler takes '@', so a field cannot pass for a block or an initialiser. */
            piece_add(piece, (char)(is_field ? '@' : byte), start);
            piece->is_template |= is_field;
            advance(host, is_brace && !is_field ? 2 : 1);
        }
    }
    if (sees(host, quote))
        advance(host, strlen(quote));
}

void literal_read(HostReader *host, Piece *piece)
{
    const size_t length = (size_t)MAX(prefix_length(host), 0);
    g_autofree char *prefix = g_strndup(host->text + host->at, length);
    advance(host, length);
    const char mark = host_peek(host, 0);
    char quote[] = {mark, mark, mark, '\0'};
    if (!host->is_python || !sees(host, quote))
        quote[1] = '\0';
    advance(host, strlen(quote));
    if (!host->is_python && strchr(prefix, 'R'))
        read_raw(host, piece);
    else
        read_quoted(host, quote, prefix, piece);
}
