/* Every analysis starts from nothing, with the configuration read again, and all of it is freed
 * together. Files on disk are watched by looking at them now and then, which needs nothing of the
 * editor. */
#include "lsp/document.h"

#include "analyzer/source/embedded.h"
#include "project/includes.h"
#include "project/path.h"
#include "project/workspace.h"

#include <glib/gstdio.h>
#include <string.h>

/* A buffer that has no file is taken to be a kernel file in the current folder. */
static char *path_of(const char *uri)
{
    g_autofree char *path = g_filename_from_uri(uri, NULL, NULL);
    g_autofree char *name = g_uri_escape_string(uri, NULL, FALSE);
    g_autofree char *file = g_strconcat(name, ".cl", NULL);
    return g_canonicalize_filename(path ? path : file, NULL);
}

Document *document_new(const char *uri)
{
    const Document document = {.uri = g_strdup(uri), .path = path_of(uri)};
    return g_memdup2(&document, sizeof document);
}

void document_free(Document *document)
{
    document_schedule(document, 0);
    g_free(document->uri);
    g_free(document->path);
    g_bytes_unref(document->text);
    json_decref(document->diagnostics);
    g_free(document);
}

void document_schedule(Document *document, gint64 due)
{
    if (document_is_running(document))
        worker_collect(&document->review->worker, NULL);
    if (document->review)
        arena_free(g_steal_pointer(&document->review)->arena);
    document->due = due;
}

static guint stamp_of(const GPtrArray *paths)
{
    guint stamp = 0;
    for (guint i = 0; i < paths->len; i++) {
        GStatBuf status = {0};
        g_stat(paths->pdata[i], &status);
        g_autofree char *state = g_strdup_printf(
            "%u %jd %jd %jd %ld", stamp, (intmax_t)status.st_ino, (intmax_t)status.st_size,
            (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
        stamp = g_str_hash(state);
    }
    return stamp;
}

/* Folders are listed because a missing header may appear in one. */
static void list_paths(Review *review, const char *path)
{
    Includes *includes = includes_new(review->arena);
    FOR_EACH (Job, job, review->jobs) {
        g_ptr_array_extend(review->paths, includes_of(includes, &job->request), NULL, NULL);
        g_ptr_array_extend(review->paths, job->request.build->folders, NULL, NULL);
    }
    if (review->jobs->len)
        g_ptr_array_add(review->paths, path_parent(path, review->arena));
    for (const char *folder = path; strcmp(folder, "/") != 0;) {
        folder = path_parent(folder, review->arena);
        g_ptr_array_add(review->paths, path_absolute(CONFIG_NAME, folder, review->arena));
    }
    review->stamp = stamp_of(review->paths);
}

/* A header is checked through the open files that include it. */
static bool is_for_checking(const Document *document, Arena *arena)
{
    const char *path = document->path;
    if (!path_is_host_file(path))
        return document->is_opencl || path_is_kernel_file(path);
    const Embedded found = embedded_find(path, document->text, arena);
    return found.kernels->len || found.is_source;
}

void document_start(Document *document, const GPtrArray *documents, char **allowed)
{
    Arena *arena = arena_new();
    Review *review = ARENA_NEW(arena, Review, 1);
    *review = (Review){.arena = arena,
                       .sources = arena_adopt(arena, sources_new(), (GDestroyNotify)sources_free),
                       .report = report_new(arena),
                       .jobs = arena_array(arena, sizeof(Job)),
                       .paths = arena_list(arena),
                       .proofs_tried = arena_table(arena, g_direct_hash, g_direct_equal)};
    FOR_EACH_POINTER (const Document, open, documents)
        sources_overlay(review->sources, open->path, open->text);
    const Options options = {.arena = arena, .allowed = allowed, .build = build_options_new(arena)};
    const Workspace workspace = workspace_new(&options, review->sources, review->report);
    boundary_enter(sources_boundary(review->sources), path_parent(document->path, arena));
    if (g_bytes_get_size(document->text) > MAX_SOURCE_BYTES)
        report_add_problem(
            review->report, (Position){.file = document->path},
            arena_printf(arena, "larger than the limit of %d MiB", MAX_SOURCE_BYTES >> 20));
    else if (is_for_checking(document, arena) && !workspace_excludes(&workspace, document->path))
        workspace_add_jobs(&workspace, document->path, review->jobs);
    list_paths(review, document->path);
    document->review = review;
    document->due = 0;
}

bool document_advance(Document *document)
{
    Review *review = document->review;
    if (document_is_running(document) && worker_read(&review->worker))
        return false;
    for (;;) {
        if (document_is_running(document))
            worker_collect(&review->worker, review->report);
        if (review->started == review->jobs->len)
            break;
        review->worker = worker_start(&g_array_index(review->jobs, Job, review->started++));
        if (review->worker.pipe >= 0)
            return false;
    }
    jobs_merge_kernels(review->report);
    report_merge(review->report);
    return true;
}

void review_prove(const Review *review, KernelReport *kernel)
{
    if (kernel->verdict != VERDICT_CHECKED || !g_hash_table_add(review->proofs_tried, kernel))
        return;
    const char *const names[] = {kernel->name, NULL};
    GArray *jobs = arena_array(review->arena, sizeof(Job));
    FOR_EACH (Job, whole, review->jobs) {
        Job job = *whole;
        job.request.proves = true;
        job.request.kernels = names;
        if (!whole->request.kernels || g_strv_contains(whole->request.kernels, kernel->name))
            g_array_append_val(jobs, job);
    }
    Report *report = report_new(review->arena);
    workers_run(jobs, 1, report);
    jobs_merge_kernels(report);
    for (guint i = 0; i < report->kernels->len && !report_failed(report); i++) {
        const KernelReport *again = report->kernels->pdata[i];
        if (again->verdict == VERDICT_PROVED && position_compare(again->at, kernel->at) == 0)
            *kernel = *again;
    }
}

bool document_is_running(const Document *document)
{
    return document->review && document->review->worker.received;
}

bool document_is_settled(const Document *document)
{
    return document->review && !document_is_running(document);
}

bool document_reads(const Document *document, const char *path)
{
    return strcmp(document->path, path) == 0 ||
           (document->review && list_has(document->review->paths, path));
}

bool document_is_stale_on_disk(const Document *document)
{
    return document->review && stamp_of(document->review->paths) != document->review->stamp;
}
