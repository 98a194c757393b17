/* A work tree is known by its `.git`, so git itself need not be installed. */
#include "cli/format/repository.h"

#include <stdlib.h>
#include <string.h>

/* Standard input has a path but no file. */
static char *resolve(const char *path, Arena *arena)
{
    char *real = realpath(path, NULL);
    return real ? arena_adopt(arena, real, free)
                : arena_adopt(arena, g_canonicalize_filename(path, NULL), g_free);
}

static const char *parent_of(const char *path, Arena *arena)
{
    return arena_adopt(arena, g_path_get_dirname(path), g_free);
}

const char *repository_root(const char *folder, const char *otherwise, Arena *arena)
{
    for (const char *at = resolve(folder, arena);; at = parent_of(at, arena)) {
        if (g_file_test(arena_printf(arena, "%s/.git", at), G_FILE_TEST_EXISTS))
            return at;
        if (strcmp(at, "/") == 0)
            return otherwise;
    }
}

const char *repository_path(const char *root, const char *path, Arena *arena)
{
    const char *real = resolve(path, arena), *up = "";
    for (const char *at = resolve(root, arena); strcmp(at, "/") != 0; at = parent_of(at, arena)) {
        if (g_str_has_prefix(real, at) && real[strlen(at)] == '/')
            return arena_printf(arena, "%s%s", up, real + strlen(at) + 1);
        up = arena_printf(arena, "../%s", up);
    }
    return arena_printf(arena, "%s%s", up, real + 1);
}
