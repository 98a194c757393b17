/* A piece is a string as the host joins it, or the argument of a stringify macro. It is OpenCL if
 * it defines a kernel, or begins to. */
#include "analyzer/source/embedded.h"

#include "analyzer/source/string_uses.h"
#include "analyzer/source/stringify.h"
#include "analyzer/support/byte_order_mark.h"

#include <string.h>

/* Also matches the macros that portable kernels use for the keyword, such as KERNEL_FQ. */
#define KERNEL_HEAD                                                                                \
    "\\b(?:" KERNEL_KEYWORD "|[A-Z_]*KERNEL[A-Z_]*)\\s+"                                           \
    "(?:[\\w$%{}@]++\\s*+(\\((?:[^()]++|(?1))*\\))?\\s*+|#e.*+\\s*+){0,6}?\\bvoid\\s+"             \
    "(?:__attribute__\\s*(?1)\\s*)*(?<name>[\\w$%{}@]+\\s*(?=[(#])|\\z)"
#define DECLARATION                                                                                \
    "(?m)^\\h*(#\\s*(define|pragma\\s+OPENCL)\\s|typedef\\s[^;]{0,999};|"                          \
    "(\\w+[ \\t*]+)+\\w+\\s*\\([^;(){}]*\\)\\s*\\{)"
/* Metal spells a kernel the same way. */
#define METAL "\\bmetal(_|::|;)|\\[\\[\\s*(buffer|texture|thread)|\\(\\s*(const\\s+)?device\\s"
#define NOT_METAL "\\bget_(global|local|group)_id\\b|\\b__(kernel|global)\\b"
/* The host adds the rest of the head, such as an attribute. */
#define KEYWORD_AT_END "(?m)^\\h*(__)?kernel\\s+\\z"
#define PLACEHOLDER "%(\\(\\w+\\))?[sdifu]\\b|\\$\\{?\\w|\\{\\w*\\}|\\{\\{|\\{%|<%|@\\w+@"

bool path_is_kernel_file(const char *path)
{
    return path_has_suffix(path, (const char *const[]){"cl", "opencl", "clcpp", NULL});
}

bool path_is_host_file(const char *path)
{
    return host_language_of(path);
}

static bool mentions_kernel(const char *text, size_t size)
{
    return size && (memmem(text, size, "kernel", 6) || memmem(text, size, "KERNEL", 6));
}

bool host_may_define_kernel(const char *text, size_t size)
{
    if (!mentions_kernel(text, size))
        return false;
    g_autoptr(GRegex) head = g_regex_new("(kernel|KERNEL)[^;]{0,394}?void", G_REGEX_RAW, 0, NULL);
    return g_regex_match_full(head, text, (gssize)size, 0, 0, NULL, NULL);
}

GPtrArray *text_kernel_names(const char *text, size_t size, Arena *arena)
{
    GPtrArray *names = arena_list(arena);
    if (!mentions_kernel(text, size) || !memmem(text, size, "void", 4))
        return names;
    g_autoptr(GRegex) head = g_regex_new(KERNEL_HEAD, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(head, text, (gssize)size, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL))
        g_ptr_array_add(
            names, g_strstrip(arena_adopt(arena, g_match_info_fetch_named(match, "name"), g_free)));
    return names;
}

static bool defines_kernel(const GString *text, Arena *arena)
{
    return text_kernel_names(text->str, text->len, arena)->len;
}

static void append_token(GString *code, const HostTokens *tokens, int index)
{
    const HostToken token = token_at(tokens, index);
    if (!token.is_literal)
        g_string_append_c(
            g_string_append_len(code, tokens->reader.text + token.start, token.end - token.start),
            ' ');
}

/* Whether a parenthesis holds code, with a block of its own, that defines a kernel: only a macro
 * takes such an argument. Inner parentheses are passed over, as the macro may be one of them. */
static bool holds_kernel(const HostTokens *tokens, int open, Arena *arena)
{
    if (!tokens->reader.language->has_preprocessor || !tokens_are(tokens, open, "("))
        return false;
    g_autoptr(GString) code = g_string_new(NULL);
    for (int i = open + 1; i < token_at(tokens, open).closer; i++) {
        if (tokens_are(tokens, i, "\\")) { /* of a \n, whose letter is part of the next word */
            const HostToken word = token_at(tokens, ++i);
            if (word.end > word.start)
                g_string_append_len(code, tokens->reader.text + word.start + 1,
                                    word.end - word.start - 1);
            g_string_append_c(code, ' ');
            continue;
        }
        append_token(code, tokens, i);
        if (tokens_are(tokens, i, "("))
            i = token_at(tokens, i).closer - 1;
    }
    return strchr(code->str, '{') && defines_kernel(code, arena);
}

static bool matches(const char *pattern, const Piece *piece)
{
    return g_regex_match_simple(pattern, piece->text->str, G_REGEX_RAW, 0);
}

static bool starts_kernel(const HostString *string, Arena *arena)
{
    const GString *text = string->piece.text;
    return defines_kernel(text, arena) ||
           (string->is_continued && mentions_kernel(text->str, text->len) &&
            matches(KEYWORD_AT_END, &string->piece));
}

static bool has_open_block(const char *text)
{
    int depth = 0;
    for (; *text; text++)
        depth += (*text == '{') - (*text == '}');
    return depth > 0;
}

/* Adds the string to the kernels or the helpers, unless it is Metal. */
static void sort_string(const Embedded *found, HostString *string, Arena *arena)
{
    Piece *piece = &string->piece;
    if (!string->is_formatted)
        formatting_infer(piece);
    piece->is_template |= piece->obstacle || (piece->preamble && piece->preamble->obstacle) ||
                          matches(PLACEHOLDER, piece);
    if (!starts_kernel(string, arena)) {
        g_array_append_vals(found->helpers, piece, 1);
        return;
    }
    const char *text = piece->text->str;
    const GPtrArray *names = text_kernel_names(text, piece->text->len, arena);
    const bool has_body = strchr(text, '{') || strchr(text, FIELD_MARK),
               is_prototype = !has_body && strchr(text, ';'),
               lacks_name = !names->len || !*(char *)names->pdata[names->len - 1];
    /* Generators write a kernel line by line, as in lines.append("kernel void f() {"). */
    const bool is_head = has_body ? matches("\\{\\s*\\z", piece) : !is_prototype;
    piece->is_template |= lacks_name || is_head || (string->is_continued && has_open_block(text));
    if (is_prototype && !piece->is_template)
        g_array_append_vals(found->helpers, piece, 1);
    else if (!matches(METAL, piece) || matches(NOT_METAL, piece))
        g_array_append_vals(found->kernels, piece, 1);
}

static HostReader reader_of(GBytes *text, const HostLanguage *language)
{
    HostReader host = {.language = language ? language : host_language_c()};
    host.text = g_bytes_get_data(text, &host.size);
    host.at = byte_order_mark_length(host.text, host.size);
    host_skip_blanks(&host, NULL);
    return host;
}

/* Whether a string without a block only speaks of a kernel: it is a docstring, or is sought in
 * other text. */
static bool is_prose(const HostTokens *tokens, const HostString *string)
{
    const int statement = token_at(tokens, string->span.first).statement;
    const bool is_docstring = tokens->reader.language->lines_end_statements &&
                              token_at(tokens, string->span.first).is_literal &&
                              token_at(tokens, string->span.first - 1).statement != statement &&
                              token_at(tokens, string->span.end).statement != statement;
    const int callee = token_at(tokens, string->last_literal).parent - 1;
    const bool is_sought = tokens_are(tokens, string->span.end, "in") ||
                           tokens_are(tokens, string->span.end, "not in") ||
                           tokens_are(tokens, callee, "find") ||
                           tokens_are(tokens, callee, "strstr");
    return (is_docstring || is_sought) && !strchr(string->piece.text->str, '{');
}

/* Returns the HostStrings that look like OpenCL, and adds all other tokens to `code`. Returns NULL
 * for a file that is no host's and has code before any string. */
static GArray *read_strings(const HostTokens *tokens, bool is_host, GString *code, Arena *arena)
{
    GArray *strings = arena_array(arena, sizeof(HostString));
    g_autoptr(GRegex) declaration = g_regex_new(DECLARATION, G_REGEX_RAW, 0, NULL);
    Piece piece = piece_new(arena), scratch[] = {piece_new(arena), piece_new(arena)};
    bool has_kernel = false;
    for (int i = 0; i < tokens->count; i++) {
        if (!is_host && !has_kernel && (tokens_are(tokens, i, "#") || tokens_are(tokens, i, "{")))
            return NULL;
        piece_clear(&piece);
        HostString string = {piece, .variable = -1};
        if (token_at(tokens, i).is_literal) {
            host_string_read(tokens, i, &string, scratch);
            i = string.last_literal;
        } else if (holds_kernel(tokens, i, arena)) {
            stringify_argument(tokens, i, &string.piece);
            string.span = (TokenSpan){i - 1, token_at(tokens, i).closer + 1};
            host_string_find_variable(tokens, &string);
            i = string.span.end - 1;
        } else {
            append_token(code, tokens, i);
            continue;
        }
        const char *text = piece.text->str;
        const bool is_kernel = starts_kernel(&string, arena) && !is_prose(tokens, &string);
        has_kernel |= is_kernel;
        if (is_kernel || (strpbrk(text, "#;") && g_regex_match(declaration, text, 0, NULL))) {
            g_array_append_val(strings, string);
            piece = piece_new(arena);
        }
    }
    return strings;
}

/* Spares a plain kernel file, which is most files, the reading of all its tokens. */
static bool opens_with_code(HostReader host)
{
    for (; host.at < host.size && !literal_starts(&host); host_skip_blanks(&host, NULL)) {
        const char byte = host_peek(&host, 0);
        if (byte == '#' || byte == '{' || byte == '(')
            return byte != '(';
        host_skip_token(&host);
    }
    return false;
}

Embedded embedded_find(const char *path, GBytes *text, Arena *arena)
{
    Embedded found = {arena_array(arena, sizeof(Piece)), arena_array(arena, sizeof(Piece)), false};
    const HostLanguage *language = host_language_of(path);
    const HostReader host = reader_of(text, language);
    if (!mentions_kernel(host.text, host.size))
        return found;
    found.is_source = !language && opens_with_code(host);
    if (found.is_source)
        return found;
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(GString) code = g_string_new(NULL);
    const HostTokens tokens = host_tokens_read(host, scratch);
    GArray *strings = read_strings(&tokens, language, code, arena);
    found.is_source = !strings || (host.language->has_preprocessor && defines_kernel(code, arena));
    if (!strings)
        return found;
    strings_follow_uses(&tokens, strings, arena);
    FOR_EACH (HostString, string, strings)
        sort_string(&found, string, arena);
    return found;
}

GBytes *embedded_unwrap(GBytes *text, Arena *arena)
{
    HostReader host = reader_of(text, NULL);
    if (host_peek(&host, 0) != 'R' || host_peek(&host, 1) != '"')
        return NULL;
    char *plain = arena_copy(arena, host.text, host.size, 1);
    for (; host_peek(&host, 0) == 'R' && literal_starts(&host); host_skip_blanks(&host, NULL)) {
        Piece piece = piece_new(arena);
        const size_t start = host.at;
        literal_read(&host, &piece);
        memset(plain + start, ' ', host.at - start);
        if (piece.text->len) {
            const size_t first = piece_offset(&piece, 0);
            memcpy(plain + first, host.text + first,
                   piece_offset(&piece, piece.text->len - 1) + 1 - first);
        }
    }
    return arena_bytes(arena, g_bytes_new_static(plain, host.size));
}
