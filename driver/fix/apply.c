/* Files with findings are fixed one after the other, each on top of the last one's result, since a
 * header and the files that include it may both need a change. Nothing is written until the end. */
#include "driver/fix/apply.h"

#include "cli/commands.h"
#include "driver/fix/diff.h"
#include "driver/fix/fix.h"
#include "driver/worker.h"
#include "project/replace.h"
#include "report/output.h"

#include <string.h>

typedef struct {
    FixOrder order; /* the one under way */
    Arena *arena;
    Sources *sources;
    const Display *display;
    GArray *originals; /* Change: the text that each changed file had */
    guint cured;
    bool has_failed;
} Round;

static void fail(Round *round, const char *path, const char *reason)
{
    command_fail("cannot fix %s: %s", display_path(round->display, path), reason);
    round->has_failed = true;
}

static void adopt_change(Round *round, const Change *change)
{
    bool is_known = false;
    FOR_EACH (Change, original, round->originals)
        is_known |= strcmp(original->path, change->path) == 0;
    GBytes *text = is_known ? NULL : sources_read(round->sources, change->path, NULL);
    if (text) {
        const Change original = {change->path, arena_adopt(round->arena, g_bytes_ref(text),
                                                           (GDestroyNotify)g_bytes_unref)};
        g_array_append_val(round->originals, original);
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
        round->cured += fix->cured;
        FOR_EACH (Change, change, fix->changes)
            adopt_change(round, change);
    }
}

static void fix_files(Round *round, const GArray *jobs, const Report *report)
{
    GPtrArray *orders = arena_list(round->arena);
    FixOrder *order = NULL;
    const char *path = NULL;
    for (guint i = 0; i < report->findings->len; i++) {
        const Finding *finding = report->findings->pdata[i];
        if (!finding->rule->propose)
            continue;
        if (!order || strcmp(path, finding->at.file) != 0) {
            path = finding->at.file;
            order = ARENA_NEW(round->arena, FixOrder, 1);
            *order = (FixOrder){bounds_of(jobs, path, round->arena),
                                arena_array(round->arena, sizeof(Ticket)), .cures_all = true};
            g_ptr_array_add(orders, order);
        }
        fix_order_add(order, finding, round->sources, round->arena);
    }
    for (guint i = 0; i < orders->len; i++) {
        round->order = *(FixOrder *)orders->pdata[i];
        if (!round->order.bounds.jobs->len)
            continue;
        const Task task = {.run = fixes_encode, .take = take_fixes, .context = round};
        Job *job = &g_array_index(round->order.bounds.jobs, Job, 0);
        Worker worker = worker_start_task(job, &task);
        while (worker_read(&worker))
            continue;
        worker_finish(&worker, job, &task);
    }
}

static void write_diff(Round *round, const Options *options)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    FOR_EACH (Change, original, round->originals) {
        const Diff diff =
            diff_new(original->text, sources_read(round->sources, original->path, NULL), false,
                     round->arena);
        diff_append(&diff, display_path(round->display, original->path),
                    options_want_colour(options, options->output ? NULL : stdout), out);
    }
    if (!terminal_write(out, options->output, stdout, &error))
        round->has_failed = command_fail("%s", error->message);
}

static void write_files(Round *round)
{
    g_autoptr(Sources) disk = sources_new();
    boundary_assign(sources_boundary(disk), sources_boundary(round->sources));
    FOR_EACH (Change, original, round->originals) {
        g_autoptr(GError) error = NULL;
        GBytes *now = sources_read(disk, original->path, NULL),
               *fixed = sources_read(round->sources, original->path, NULL);
        if (!now || !g_bytes_equal(now, original->text))
            fail(round, original->path, "it changed while it was being checked");
        else if (!file_replace(original->path, g_bytes_get_data(fixed, NULL),
                               g_bytes_get_size(fixed), &error))
            round->has_failed = command_fail("%s", error->message);
    }
}

/* A diff stands in the place of the report that would say this. */
static int explain_failure(const Round *round, const Options *options, const Report *report)
{
    const Presentation how = {round->sources, round->display,
                              .colour = options_want_colour(options, stderr)};
    g_autoptr(GString) text = g_string_new(NULL);
    format_problems(report, &how, text);
    format_compile_errors(report, &how, text);
    terminal_write(text, NULL, stderr, NULL);
    return command_fail("not everything could be checked");
}

int fixing_run(const Fixing *fixing, const Options *options, const GArray *jobs,
               const Report *report, Sources *sources)
{
    Round round = {.arena = options->arena,
                   .sources = sources,
                   .display = display_new(options->paths, options->arena),
                   .originals = arena_array(options->arena, sizeof(Change))};
    fix_files(&round, jobs, report);
    if (fixing->shows)
        write_diff(&round, options);
    else
        write_files(&round);
    if (fixing->shows && report_failed(report))
        return explain_failure(&round, options, report);
    if (round.has_failed)
        return EXIT_TROUBLE;
    const guint files = round.originals->len, found = report->findings->len;
    if (found)
        fprintf(stderr, "%s %u of %u finding%s, in %u file%s\n",
                fixing->shows ? "would fix" : "fixed", round.cured, found, found == 1 ? "" : "s",
                files, files == 1 ? "" : "s");
    return files && !(fixing->shows && options->exit_zero) ? EXIT_FINDINGS : EXIT_CLEAN;
}
