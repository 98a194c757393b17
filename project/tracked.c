/* Asks git, since its index has several formats. */
#include "project/tracked.h"

#include "project/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* In a hook, git sets variables that describe the repository of the commit, and they are wrong for
 * a submodule or when read from another folder. */
static char **plain_environment(void)
{
    static const char *const names[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"};
    char **environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        environment = g_environ_unsetenv(environment, names[i]);
    return environment;
}

static void add_names(GHashTable *paths, FILE *names, const char *folder, Arena *arena)
{
    char *name = NULL;
    for (size_t size = 0; getdelim(&name, &size, '\0', names) > 0;) {
        char *path = path_absolute(name, folder, arena);
        while (path_within(folder, path) && g_hash_table_add(paths, path))
            path = path_parent(path, arena);
    }
    free(name);
}

GHashTable *tracked_paths(const char *root, Arena *arena)
{
    GHashTable *paths = arena_table(arena, g_str_hash, g_str_equal);
    if (g_file_test(path_absolute(".git", root, arena), G_FILE_TEST_IS_DIR) &&
        !g_file_test(path_absolute(".git/index", root, arena), G_FILE_TEST_EXISTS))
        return paths; /* nothing was ever added */
    /* An unpacked archive may bring a .git whose settings name a monitor for git to run. */
    char *command[] = {"git", "-c", "core.fsmonitor=", "ls-files", "-z", NULL};
    g_auto(GStrv) environment = plain_environment();
    GPid git = 0;
    int pipe = -1, status = -1;
    if (!g_spawn_async_with_pipes(root, command, environment,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                      G_SPAWN_STDERR_TO_DEV_NULL,
                                  NULL, NULL, &git, NULL, &pipe, NULL, NULL))
        return NULL;
    FILE *names = fdopen(pipe, "r");
    if (names) {
        add_names(paths, names, root, arena);
        fclose(names);
    } else {
        close(pipe);
    }
    waitpid(git, &status, 0);
    return names && status == 0 ? paths : NULL;
}
