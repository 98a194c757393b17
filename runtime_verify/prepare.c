/* Experiments are built by a second analysis, which gives the same observations as the first. So
 * only the findings that are finally reported get one, and a plain check pays nothing. */
#include "runtime_verify/experiment.h"

#include "analyzer/support/error.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PREPARE_SECONDS = 120
};

typedef struct {
    Subject subject;
    Preparer add;
    const void *context;
    json_t *into;
} Preparation;

static void release(void *json)
{
    json_decref(json);
}

json_t *arena_json(Arena *arena, json_t *json)
{
    return arena_adopt(arena, json, release);
}

static void on_kernel(const KernelOutcome *outcome, void *data)
{
    Preparation *preparation = data;
    g_autoptr(Arena) arena = arena_new();
    preparation->subject.outcome = outcome;
    preparation->subject.arena = arena;
    preparation->add(&preparation->subject, preparation->into, preparation->context);
}

/* The first analysis has reported these. */
static void skip_file(G_GNUC_UNUSED const GPtrArray *observations, G_GNUC_UNUSED void *data)
{
}

static void skip_problem(G_GNUC_UNUSED Position at, G_GNUC_UNUSED const char *message,
                         G_GNUC_UNUSED void *data)
{
}

json_t *experiments_prepare(Subject subject, Preparer add, const void *context, GError **error)
{
    FILE *file = tmpfile();
    const pid_t pid = file ? fork() : -1;
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        alarm(PREPARE_SECONDS);
        Preparation preparation = {subject, add, context, json_object()};
        analyze_file(subject.request,
                     &(const Listener){on_kernel, skip_file, skip_problem, &preparation});
        _exit(json_dumpf(preparation.into, file, JSON_COMPACT) || fflush(file));
    }
    const char *reason = pid < 0 ? g_strerror(errno) : "the analysis failed";
    json_t *prepared = pid > 0 && waitpid(pid, NULL, 0) == pid && fseek(file, 0, SEEK_SET) == 0
                           ? json_loadf(file, 0, NULL)
                           : NULL;
    if (file)
        fclose(file);
    if (!prepared)
        (void)FAIL(error, "cannot build the experiment: %s", reason);
    return arena_json(subject.arena, prepared);
}
