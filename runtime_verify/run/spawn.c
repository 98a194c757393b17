/* The program keeps clvet's streams, folder and terminal. Only its environment differs. */
#include "runtime_verify/run/recording.h"

#include "analyzer/support/error.h"
#include "runtime_verify/capture/record.h"
#include "runtime_verify/companions.h"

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

/* A terminal sends Ctrl-C to the program too, but SIGTERM may come to clvet alone. */
static void await_end(pid_t pid, const sigset_t *awaited, int *status)
{
    while (waitpid(pid, status, WNOHANG) == 0)
        if (sigwaitinfo(awaited, NULL) == SIGTERM)
            kill(pid, SIGTERM);
    /* When a whole process group is signalled, the program may end before clvet looks. */
    while (sigtimedwait(awaited, NULL, &(const struct timespec){0}) > 0)
        continue;
}

/* Ctrl-C and SIGTERM end the program alone, so that what it did so far is checked. */
static bool run_to_end(char **command, char **environment, int *status, GError **error)
{
    void (*const on_interrupt)(int) = signal(SIGINT, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, it is never sent */
    sigset_t restored, awaited, blocked;
    sigemptyset(&restored);
    sigaddset(&restored, SIGPIPE);
    if (on_interrupt != SIG_IGN)
        sigaddset(&restored, SIGINT);
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGTERM);
    sigaddset(&awaited, SIGCHLD);
    sigprocmask(SIG_BLOCK, &awaited, &blocked);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &restored);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    pid_t pid = 0;
    const int cause = posix_spawnp(&pid, command[0], NULL, &attributes, command, environment);
    posix_spawnattr_destroy(&attributes);
    if (!cause)
        await_end(pid, &awaited, status);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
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
