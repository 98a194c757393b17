/* A work tree is known by its `.git`, so git itself need not be installed. */
#include "report/repository.h"

#include "project/path.h"

#include <stdlib.h>
#include <string.h>

/* Standard input has a path but no file. */
static char *resolve(const char *path, Arena *arena)
{
    char *real = realpath(path, NULL);
    return real ? arena_adopt(arena, real, free) : path_absolute(path, NULL, arena);
}

const char *repository_root(const char *folder, const char *otherwise, Arena *arena)
{
    const char *root = path_find_above(resolve(folder, arena), ".git", arena);
    return root ? root : otherwise;
}

const char *repository_path(const char *root, const char *path, Arena *arena)
{
    const char *real = resolve(path, arena), *up = "";
    for (const char *at = resolve(root, arena); strcmp(at, "/") != 0; at = path_parent(at, arena)) {
        if (path_within(at, real))
            return arena_printf(arena, "%s%s", up, path_within(at, real));
        up = arena_printf(arena, "../%s", up);
    }
    return arena_printf(arena, "%s%s", up, real + 1);
}
