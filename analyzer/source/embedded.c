/* A piece is a run of literals that the host joins (side by side, with + or <<, or as the lines of
 * an array), or the argument of a stringify macro. It is OpenCL if it defines a kernel. */
#include "analyzer/source/embedded.h"

#include "analyzer/support/byte_order_mark.h"

#include <string.h>

/* Also matches the macros that portable kernels use for the keyword, such as KERNEL_FQ. */
#define KERNEL_HEAD                                                                                \
    "\\b(?:_*kernel|[A-Z_]*KERNEL[A-Z_]*)\\s+"                                                     \
    "(?:\\w++\\s*+(\\((?:[^()]++|(?1))*\\))?\\s*+|#e.*+\\s*+){0,6}?\\bvoid\\s+"                    \
    "(?:__attribute__\\s*(?1)\\s*)*(?<name>[\\w$%{}@]+\\s*(?=[(#])|\\z)"
#define DECLARATION                                                                                \
    "(?m)^\\h*(#\\s*(define|pragma\\s+OPENCL)\\s|typedef\\s[^;]{0,999};|"                          \
    "(\\w+[ \\t*]+)+\\w+\\s*\\([^;(){}]*\\)\\s*\\{)"
/* Metal spells a kernel the same way. */
#define METAL "\\bmetal(_|::|;)|\\[\\[\\s*(buffer|texture|thread)|\\(\\s*(const\\s+)?device\\s"
#define PLACEHOLDER "%(\\(\\w+\\))?[sdifu]\\b|\\$\\{?\\w|\\{\\w*\\}|\\{\\{|\\{%|<%|@\\w+@"

/* Each level of parentheses that may hold a stringify macro costs one more pass. */
enum {
    DEEPEST_MACRO = 3
};

static bool has_suffix(const char *path, const char *const *suffixes)
{
    const char *dot = strrchr(path, '.');
    g_autofree char *suffix = g_ascii_strdown(dot ? dot + 1 : "", -1);
    return g_strv_contains(suffixes, suffix);
}

bool path_is_kernel_file(const char *path)
{
    return has_suffix(path, (const char *const[]){"cl", "opencl", "clcpp", NULL});
}

static bool is_python(const char *path)
{
    return has_suffix(path, (const char *const[]){"py", "pyx", NULL});
}

bool path_is_host_file(const char *path)
{
    return is_python(path) ||
           has_suffix(path, (const char *const[]){"c", "cc", "cpp", "cxx", "m", "mm", "h", "hh",
                                                  "hpp", "hxx", "inc", "inl", "clh", NULL});
}

static bool mentions_kernel(const char *text, size_t size)
{
    return size && (memmem(text, size, "kernel", 6) || memmem(text, size, "KERNEL", 6));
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

static bool is_joint(char byte)
{
    return byte == '+' || byte == '<';
}

/* Reads literals for as long as the host joins them. `before` is the token that precedes them. */
static void read_run(HostReader *host, char before, Piece *piece)
{
    const bool is_array = !host->is_python && before == '{';
    piece->is_template = is_joint(before);
    for (;;) {
        literal_read(host, piece);
        const size_t end = host->at;
        host_skip_blanks(host, piece);
        const char joint = host_peek(host, 0);
        HostReader next = *host;
        if (is_joint(joint) || (joint == ',' && is_array)) {
            next.at += joint == '<' && host_peek(host, 1) == '<' ? 2 : 1;
            host_skip_blanks(&next, NULL);
        }
        /* In Python, a literal on a later line may be a statement of its own. */
        const bool is_apart = host->is_python && next.at == host->at && !strchr("([,", before) &&
                              memchr(host->text + end, '\n', host->at - end) &&
                              !memchr(host->text + end, '\\', host->at - end);
        if (!literal_starts(&next) || is_apart) {
            piece->is_template |= is_joint(joint) || joint == '%';
            return;
        }
        host->at = next.at;
    }
}

/* The reader is at a '('. Reads what the parentheses hold if that is code, with a statement or a
 * block of its own, and defines a kernel: only a macro takes such an argument. */
static bool read_macro_argument(HostReader *host, Piece *piece, Arena *arena)
{
    HostReader end = *host;
    g_autoptr(GString) code = g_string_new(NULL);
    /* Stringified code spells the line ends that its directives need as \n. */
    g_autoptr(GArray) line_ends = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (int depth = 0; end.at < end.size; host_skip_blanks(&end, NULL)) {
        const size_t start = end.at;
        if (literal_starts(&end)) {
            literal_read(&end, piece);
            continue;
        }
        if (end.text[start] == '\\' && host_peek(&end, 1) == 'n') {
            g_array_append_vals(line_ends, &(size_t){start - host->at - 1}, 1);
            end.at += 2;
            continue;
        }
        host_skip_token(&end);
        depth += (end.text[start] == '(') - (end.text[start] == ')');
        if (depth == 0)
            break;
        if (depth > 1 + (end.text[start] == '(')) /* the macro may be another call's argument */
            continue;
        g_string_append_len(code, end.text + start, (gssize)(end.at - start));
        g_string_append_c(code, ' ');
    }
    g_string_truncate(piece->text, 0);
    g_array_set_size(piece->offsets, 0);
    if (!strchr(code->str, '{') || !defines_kernel(code, arena))
        return false;
    piece_copy(piece, host, host->at + 1, end.at - (end.text[end.at - 1] == ')'));
    FOR_EACH (size_t, offset, line_ends) {
        piece->text->str[*offset] = ' ';
        piece->text->str[*offset + 1] = '\n';
    }
    *host = end;
    return true;
}

/* Keeps the piece if it is OpenCL, and leaves an empty one in its place. */
static void sort_piece(Embedded *found, Piece *piece, const GRegex *declaration, Arena *arena)
{
    const char *text = piece->text->str;
    const GPtrArray *names = text_kernel_names(text, piece->text->len, arena);
    GArray *list = NULL;
    /* It ends before the kernel's name, which the host adds. */
    piece->is_template |= names->len && !*(char *)names->pdata[names->len - 1];
    if (names->len && (piece->is_template || strchr(text, '{')))
        list = g_regex_match_simple(METAL, text, G_REGEX_RAW, 0) ? NULL : found->kernels;
    else if (strpbrk(text, "#;") && g_regex_match(declaration, text, 0, NULL))
        list = found->helpers;
    if (list) {
        piece->is_template |= g_regex_match_simple(PLACEHOLDER, text, G_REGEX_RAW, 0);
        g_array_append_vals(list, piece, 1);
        *piece = piece_new(arena);
    }
    g_string_truncate(piece->text, 0);
    g_array_set_size(piece->offsets, 0);
    piece->is_template = false;
}

static HostReader reader_of(GBytes *text, bool is_python)
{
    HostReader host = {.is_python = is_python};
    host.text = g_bytes_get_data(text, &host.size);
    host.at = byte_order_mark_length(host.text, host.size);
    host_skip_blanks(&host, NULL);
    return host;
}

Embedded embedded_find(const char *path, GBytes *text, Arena *arena)
{
    Embedded found = {arena_array(arena, sizeof(Piece)), arena_array(arena, sizeof(Piece)), false};
    HostReader host = reader_of(text, is_python(path));
    if (!mentions_kernel(host.text, host.size))
        return found;
    const bool is_host = path_is_host_file(path);
    g_autoptr(GRegex) declaration = g_regex_new(DECLARATION, G_REGEX_RAW, 0, NULL);
    g_autoptr(GString) code = g_string_new(NULL);
    Piece piece = piece_new(arena);
    int depth = 0;
    for (char before = ';'; host.at < host.size; host_skip_blanks(&host, NULL)) {
        const size_t start = host.at;
        const char byte = host.text[start];
        if (!is_host && !found.kernels->len && (byte == '#' || byte == '{'))
            return (Embedded){found.kernels, found.kernels, true};
        if (literal_starts(&host)) {
            read_run(&host, before, &piece);
        } else if (host.is_python || byte != '(' || depth > DEEPEST_MACRO ||
                   !read_macro_argument(&host, &piece, arena)) {
            host_skip_token(&host);
            depth = byte == ';' ? 0 : MAX(depth + (byte == '(') - (byte == ')'), 0);
            g_string_append_c(
                g_string_append_len(code, host.text + start, (gssize)(host.at - start)), ' ');
        }
        if (piece.text->len)
            sort_piece(&found, &piece, declaration, arena);
        before = byte;
    }
    found.is_source = !host.is_python && defines_kernel(code, arena);
    return found;
}

GBytes *embedded_unwrap(GBytes *text, Arena *arena)
{
    HostReader host = reader_of(text, false);
    if (host_peek(&host, 0) != 'R' || host_peek(&host, 1) != '"')
        return NULL;
    char *plain = arena_copy(arena, host.text, host.size, 1);
    for (; host_peek(&host, 0) == 'R' && literal_starts(&host); host_skip_blanks(&host, NULL)) {
        Piece piece = piece_new(arena);
        const size_t start = host.at;
        literal_read(&host, &piece);
        memset(plain + start, ' ', host.at - start);
        if (piece.text->len)
            memcpy(plain + g_array_index(piece.offsets, uint32_t, 0), piece.text->str,
                   piece.text->len);
    }
    return arena_adopt(arena, g_bytes_new_static(plain, host.size), (GDestroyNotify)g_bytes_unref);
}
