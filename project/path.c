/* GLib's path functions, with results that die with an arena. */
#include "project/path.h"

#include <string.h>

char *path_absolute(const char *path, const char *folder, Arena *arena)
{
    return arena_adopt(arena, g_canonicalize_filename(path, folder), g_free);
}

const char *path_within(const char *folder, const char *path)
{
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(folder, path, length) == 0 && path[length] == '/' && path[length + 1]
               ? path + length + 1
               : NULL;
}

char *path_parent(const char *path, Arena *arena)
{
    return arena_adopt(arena, g_path_get_dirname(path), g_free);
}

const char *path_find_above(const char *folder, const char *name, Arena *arena)
{
    for (;; folder = path_parent(folder, arena)) {
        if (g_file_test(path_absolute(name, folder, arena), G_FILE_TEST_EXISTS))
            return folder;
        if (strcmp(folder, "/") == 0)
            return NULL;
    }
}
