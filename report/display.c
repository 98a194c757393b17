/* Spans are found in the text of the line, so they work for macro uses too, which the compiler
 * reports as a single point. */
#include "report/display.h"

#include "project/path.h"

#include <string.h>

struct Display {
    Arena *arena;
    GHashTable *spellings; /* absolute path of a file or folder to how it was given */
};

Display *display_new(char **given, Arena *arena)
{
    Display *display = ARENA_NEW(arena, Display, 1);
    *display = (Display){arena, arena_table(arena, g_str_hash, g_str_equal)};
    for (; *given; given++) {
        char *path = path_absolute(*given, NULL, arena);
        g_hash_table_insert(display->spellings, path, *given);
        if (strcmp(*given, "-") != 0 && !g_file_test(path, G_FILE_TEST_IS_DIR))
            g_hash_table_insert(display->spellings, path_parent(path, arena),
                                path_parent(*given, arena));
    }
    char *here = path_absolute(".", NULL, arena);
    if (!g_hash_table_contains(display->spellings, here))
        g_hash_table_insert(display->spellings, here, ".");
    return display;
}

const char *display_path(const Display *display, const char *path)
{
    g_autofree char *folder = g_strdup(path);
    for (char *slash = folder + strlen(folder); slash && slash > folder;
         slash = strrchr(folder, '/')) {
        *slash = '\0';
        const char *given = g_hash_table_lookup(display->spellings, folder),
                   *rest = path + strlen(folder);
        if (given && *rest && strcmp(given, ".") == 0)
            return rest + 1;
        if (given)
            return arena_adopt(display->arena, g_build_filename(given, rest, NULL), g_free);
    }
    return path;
}

static bool is_word(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '.' || (byte & 0x80);
}

static int bracket(char byte)
{
    return (byte == '(' || byte == '[') - (byte == ')' || byte == ']');
}

/* Steps over names, members and bracketed parts, in either direction. Returns the last byte. */
static gssize skim(const char *line, gssize at, int direction)
{
    gssize last = at - direction;
    for (int depth = 0; at >= 0 && line[at]; at += direction) {
        const bool is_arrow = (line[at] == '-' && line[at + 1] == '>') ||
                              (line[at] == '>' && at > 0 && line[at - 1] == '-');
        depth += bracket(line[at]) * direction;
        if (depth < 0 || (depth == 0 && !is_word(line[at]) && !bracket(line[at]) && !is_arrow))
            break;
        last = depth == 0 ? at : last;
    }
    return last;
}

Span display_span(const char *line, uint32_t column)
{
    const size_t at = MIN(MAX(column, 1) - 1, strlen(line));
    const size_t after = at + strspn(line + at, "=+-*/%&|^<>!"); /* any operator there */
    const bool ends_in_equals = after > at && line[after - 1] == '=';
    const bool steps = after == at + 2 && line[at] == line[at + 1] && strchr("+-", line[at]);
    const bool is_prefix = !ends_in_equals && (is_word(line[after]) || line[after] == '(');
    if (after == at || is_prefix) {
        const size_t end = (size_t)(skim(line, (gssize)after, 1) + 1);
        return (Span){at, MAX(end, at + (line[at] != '\0'))};
    }
    gssize start = (gssize)at - 1;
    while (start >= 0 && g_ascii_isspace(line[start]))
        start--;
    const gssize first = skim(line, start, -1);
    if (first > start)
        return (Span){at, after};
    const bool writes_through = (ends_in_equals || steps) && first > 0 && line[first - 1] == '*';
    return (Span){(size_t)first - writes_through, after};
}

static size_t count_characters(const char *text, size_t length)
{
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    return (size_t)g_utf8_strlen(valid, -1);
}

Span display_columns(Sources *sources, Position at)
{
    g_autofree char *line = sources_line(sources, at.file, at.line);
    if (!line)
        return (Span){MAX(at.column, 1), MAX(at.column, 1) + 1};
    const Span bytes = display_span(line, at.column);
    const size_t start = count_characters(line, bytes.start) + 1;
    return (Span){start, MAX(count_characters(line, bytes.end), start) + 1};
}
