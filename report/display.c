/* A path is spelled like the nearest folder above it that the user named. */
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
    const Span bytes = span_at(line, at.column);
    const size_t start = count_characters(line, bytes.start) + 1;
    return (Span){start, MAX(count_characters(line, bytes.end), start) + 1};
}
