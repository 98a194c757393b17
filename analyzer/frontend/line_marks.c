/* A mark names a file that may not exist, and a line that may hold anything. Excerpts, comments,
 * fixes and editors all need the place in the text that was compiled. Clang cannot be told to leave
 * marks out of its line tables, so they are overwritten with spaces, which moves nothing else. */
#include "analyzer/frontend/line_marks.h"

#include "analyzer/support/byte_order_mark.h"

/* It ends before any comment. */
#define MARK "#\\h*(?:line\\h+\\w|\\d)(?:\"(?:\\\\.|[^\"\\\\\\r\\n])*+\"|[\\w\\h(),]|\\\\\\r?\\n)*+"

typedef struct {
    const Syntax *syntax;
    const Program *program;
    GRegex *mark;
    bool changed;
} Eraser;

/* After a continued line, `#line` would be a macro's parameter made into a string. */
static bool starts_line(const char *text, size_t at)
{
    while (at && (text[at - 1] == ' ' || text[at - 1] == '\t'))
        at--;
    if (at == byte_order_mark_length(text, at))
        return true;
    const size_t end = at - (at > 1 && text[at - 1] == '\n' && text[at - 2] == '\r' ? 2 : 1);
    return (text[end] == '\n' || text[end] == '\r') && !(end && text[end - 1] == '\\');
}

/* NULL if the text has no mark. */
static GBytes *without_marks(const GRegex *mark, const char *text, size_t size)
{
    char *copy = NULL;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(mark, text, (gssize)size, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        int at = 0, end = 0;
        g_match_info_fetch_pos(match, 0, &at, &end);
        if (!starts_line(text, (size_t)at))
            continue;
        copy = copy ? copy : g_memdup2(text, size);
        for (; at < end; at++)
            if (text[at] != '\n' && text[at] != '\r')
                copy[at] = ' ';
    }
    return copy ? g_bytes_new_take(copy, size) : NULL;
}

static void visit_file(CXFile file, G_GNUC_UNUSED CXSourceLocation *stack,
                       G_GNUC_UNUSED unsigned depth, void *data)
{
    Eraser *eraser = data;
    const Syntax *syntax = eraser->syntax;
    size_t size = 0;
    const char *text = clang_getFileContents(syntax->unit, file, &size);
    GBytes *plain = text ? without_marks(eraser->mark, text, size) : NULL;
    if (!plain)
        return;
    arena_bytes(syntax->arena, plain);
    char *path = arena_adopt(
        syntax->arena,
        g_canonicalize_filename(syntax_string(syntax, clang_getFileName(file)), NULL), g_free);
    const GBytes *known = g_hash_table_lookup(eraser->program->texts, path);
    /* Clang takes replacements only under names in UTF-8. */
    if (!g_utf8_validate(path, -1, NULL) || (known && g_bytes_equal(known, plain)))
        return;
    g_hash_table_insert(eraser->program->texts, path, plain);
    eraser->changed = true;
}

bool line_marks_remove(const Syntax *syntax, const Program *program)
{
    g_autoptr(GRegex) mark = g_regex_new(MARK, G_REGEX_RAW, 0, NULL);
    Eraser eraser = {syntax, program, mark, false};
    clang_getInclusions(syntax->unit, visit_file, &eraser);
    return eraser.changed;
}
