/* The program keeps clvet's streams, folder and terminal. Only its environment differs. */
#include "cli/run/recording.h"

#include "analyzer/support/error.h"
#include "runtime_verify/capture/record.h"
#include "runtime_verify/companions.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static char **environment_for(const char *layer, const char *record, Arena *arena)
{
    const char *others = g_getenv("OPENCL_LAYERS");
    char **environment = g_environ_setenv(g_get_environ(), RECORD_VARIABLE, record, TRUE);
    environment = g_environ_setenv(
        environment, "OPENCL_LAYERS",
        others && *others ? arena_printf(arena, "%s:%s", others, layer) : layer, TRUE);
    /* A binary from an earlier run has no source in this one. */
    return g_environ_setenv(environment, "PYOPENCL_NO_CACHE", "1", FALSE);
}

/* Ctrl-C ends the program alone, so that what it did so far is checked. */
static bool run_to_end(char **command, char **environment, int *status, GError **error)
{
    void (*const on_interrupt)(int) = signal(SIGINT, SIG_IGN);
    sigset_t restored;
    sigemptyset(&restored);
    sigaddset(&restored, SIGPIPE);
    if (on_interrupt != SIG_IGN)
        sigaddset(&restored, SIGINT);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &restored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    pid_t pid = 0;
    const int cause = posix_spawnp(&pid, command[0], NULL, &attributes, command, environment);
    posix_spawnattr_destroy(&attributes);
    while (!cause && waitpid(pid, status, 0) < 0 && errno == EINTR)
        continue;
    signal(SIGINT, on_interrupt);
    return !cause || FAIL(error, "cannot start '%s': %s", command[0], g_strerror(cause));
}

bool recording_make(Recording *recording, char **command, Arena *arena, GError **error)
{
    *recording = (Recording){.kernels = arena_array(arena, sizeof(Launched))};
    const char *layer = layer_path(arena, error);
    g_autofree char *name = NULL;
    const int file = layer ? g_file_open_tmp("clvet-record-XXXXXX", &name, error) : -1;
    if (file < 0)
        return false;
    close(file);
    g_autofree char *record = g_canonicalize_filename(name, NULL);
    g_auto(GStrv) environment = environment_for(layer, record, arena);
    const bool is_read = run_to_end(command, environment, &recording->status, error) &&
                         recording_read(recording, record, arena, error);
    g_unlink(record);
    return is_read;
}
