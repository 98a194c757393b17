/* Files with findings are fixed one after the other, each on top of the last one's result, since a
 * header and the files that include it may both need a change. Nothing is written until the end. */
#include "driver/fix/apply.h"

#include "driver/worker.h"
#include "project/replace.h"

#include <string.h>

typedef struct {
    FixOrder order; /* the one under way */
    Arena *arena;
    Sources *sources;
    FixSummary summary;
} Round;

static void fail(Round *round, const char *path, const char *reason)
{
    const Remark failure = {{.file = path}, arena_strdup(round->arena, reason)};
    g_array_append_val(round->summary.failures, failure);
}

static void adopt_change(Round *round, const Change *change)
{
    bool is_known = false;
    FOR_EACH (Change, original, round->summary.originals)
        is_known |= strcmp(original->path, change->path) == 0;
    GBytes *text = is_known ? NULL : sources_read(round->sources, change->path, NULL);
    if (text) {
        const Change original = {change->path, arena_bytes(round->arena, g_bytes_ref(text))};
        g_array_append_val(round->summary.originals, original);
    }
    sources_overlay(round->sources, change->path, change->text);
}

static void take_fixes(Job *job, GBytes *result, const char *failure, void *context)
{
    Round *round = context;
    if (failure) {
        fail(round, job->request.path, failure);
        return;
    }
    const GArray *fixes = fixes_decode(result, &round->order, round->arena);
    FOR_EACH (Fix, fix, fixes) {
        round->summary.cured += fix->cured;
        FOR_EACH (Change, change, fix->changes)
            adopt_change(round, change);
    }
}

static void fix_files(Round *round, const GArray *jobs, const Report *report)
{
    GPtrArray *orders = arena_list(round->arena);
    FixOrder *order = NULL;
    const char *path = NULL;
    FOR_EACH_POINTER (const Finding, finding, report->findings) {
        if (!finding->rule->propose)
            continue;
        if (!order || strcmp(path, finding->at.file) != 0) {
            path = finding->at.file;
            order = ARENA_NEW(round->arena, FixOrder, 1);
            *order = (FixOrder){fix_scope_of(jobs, path, round->arena),
                                arena_array(round->arena, sizeof(KeyedFinding)), .cures_all = true};
            g_ptr_array_add(orders, order);
        }
        fix_order_add(order, finding, round->sources, round->arena);
    }
    for (guint i = 0; i < orders->len; i++) {
        round->order = *(FixOrder *)orders->pdata[i];
        if (!round->order.scope.jobs->len)
            continue;
        const Task task = {.run = fixes_encode, .take = take_fixes, .context = round};
        Job *job = &g_array_index(round->order.scope.jobs, Job, 0);
        Worker worker = worker_start_task(job, &task);
        while (worker_read(&worker))
            continue;
        worker_finish(&worker, job, &task);
    }
}

static void write_files(Round *round)
{
    g_autoptr(Sources) disk = sources_new();
    boundary_assign(sources_boundary(disk), sources_boundary(round->sources));
    FOR_EACH (Change, original, round->summary.originals) {
        g_autoptr(GError) error = NULL;
        GBytes *now = sources_read(disk, original->path, NULL),
               *fixed = sources_read(round->sources, original->path, NULL);
        if (!now || !g_bytes_equal(now, original->text))
            fail(round, original->path, "it changed while it was being checked");
        else if (!file_replace(original->path, g_bytes_get_data(fixed, NULL),
                               g_bytes_get_size(fixed), &error))
            fail(round, NULL, error->message);
    }
}

FixSummary fix_report(const GArray *jobs, const Report *report, Sources *sources, bool writes)
{
    Arena *arena = report->arena;
    Round round = {
        .arena = arena,
        .sources = sources,
        .summary = {arena_array(arena, sizeof(Change)), arena_array(arena, sizeof(Remark)), 0}};
    fix_files(&round, jobs, report);
    if (writes)
        write_files(&round);
    return round.summary;
}
