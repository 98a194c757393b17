/* A folder gives its kernel files, and the host files that hold kernels in strings. A file that is
 * named is checked whatever its suffix. A header, or any file without kernels, may not compile
 * alone, so it is checked through the files that use it. */
#include "project/inputs.h"

#include "analyzer/source/embedded.h"
#include "project/config/glob.h"
#include "project/copies.h"
#include "project/includes.h"
#include "project/path.h"
#include "project/walk.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    Workspace workspace;
    Arena *arena;
    Inputs inputs;
    Includes *includes;
    GHashTable *surveys; /* a project's folder to its table of users */
} Finder;

static void enter(const Finder *finder, const char *folder)
{
    boundary_enter(sources_boundary(finder->workspace.sources), folder);
}

static void add(const Finder *finder, const char *path)
{
    if (!workspace_add_jobs(&finder->workspace, path, finder->inputs.jobs))
        list_add_once(finder->inputs.summary.failed, path);
}

typedef enum {
    HOLDS_NOTHING,
    HOLDS_KERNELS,
    HOLDS_STRINGS,
    HOLDS_UNKNOWN /* it cannot be read, and its job will say why */
} Content;

static Content content_of(Sources *sources, const char *path)
{
    g_autoptr(Arena) arena = arena_new();
    GBytes *text = sources_read(sources, path, NULL);
    if (!text)
        return HOLDS_UNKNOWN;
    if (!path_is_host_file(path))
        return text_kernel_names(g_bytes_get_data(text, NULL), g_bytes_get_size(text), arena)->len
                   ? HOLDS_KERNELS
                   : HOLDS_NOTHING;
    const Embedded found = embedded_find(path, text, arena);
    return found.is_source ? HOLDS_KERNELS : found.kernels->len ? HOLDS_STRINGS : HOLDS_NOTHING;
}

/* Host code is not kept in memory, which every worker would inherit. */
static Content glance_at_host(const Sources *base, const char *path)
{
    g_autoptr(Sources) sources = sources_fork(base);
    GBytes *text = sources_read(sources, path, NULL);
    return text && host_may_define_kernel(g_bytes_get_data(text, NULL), g_bytes_get_size(text))
               ? content_of(sources, path)
               : HOLDS_NOTHING;
}

static bool is_kernel_file(const Workspace *workspace, const char *path)
{
    return path_is_kernel_file(path) ||
           globs_match(workspace_config(workspace, path)->kernel_files, path);
}

static bool is_listed(const Workspace *workspace, const char *path)
{
    if (is_kernel_file(workspace, path))
        return true;
    const Config *config = workspace_config(workspace, path);
    FOR_EACH (Section, program, config->programs)
        if (list_has(program->parts, path))
            return true;
    return config->embedded && globs_match(config->embedded, path) &&
           content_of(workspace->sources, path) != HOLDS_NOTHING;
}

/* Whether a host file that no list names is checked. */
static bool is_found(const Workspace *workspace, const char *path, Content content)
{
    return content == HOLDS_STRINGS && !workspace_config(workspace, path)->embedded;
}

/* A table from each file that some job includes to the paths of those jobs. */
static GHashTable *find_users(const Finder *finder, const GArray *jobs)
{
    GHashTable *users = arena_table(finder->arena, g_str_hash, g_str_equal);
    FOR_EACH (Job, job, jobs) {
        const GPtrArray *files = includes_of(finder->includes, &job->request);
        for (guint i = 1; i < files->len; i++) {
            if (!g_hash_table_contains(users, files->pdata[i]))
                g_hash_table_insert(users, files->pdata[i], arena_list(finder->arena));
            g_ptr_array_add(g_hash_table_lookup(users, files->pdata[i]), (void *)job->request.path);
        }
    }
    return users;
}

/* Takes out the jobs from `first` on whose file has no kernel and is used by another. */
static void drop_headers(const Finder *finder, GArray *jobs, guint first)
{
    GHashTable *used = NULL;
    for (guint i = jobs->len; i-- > first;) {
        const Job *job = &g_array_index(jobs, Job, i);
        if (job->files->len > 1 ||
            content_of(finder->workspace.sources, job->request.path) != HOLDS_NOTHING)
            continue;
        used = used ? used : find_users(finder, jobs);
        if (g_hash_table_contains(used, job->request.path))
            g_array_remove_index(jobs, i);
    }
}

/* Adds to `unlisted` the host files that have kernels and get no job. */
static Listing add_folder(const Finder *finder, const char *folder, GPtrArray *unlisted)
{
    const Listing listing = walk_folder(folder, finder->workspace.report);
    const GPtrArray *files = listing.files;
    const guint first = finder->inputs.jobs->len;
    g_autofree char *own = g_build_filename(folder, CONFIG_NAME, NULL);
    workspace_config(&finder->workspace, own); /* its mistakes show even if it has no file */
    FOR_EACH_POINTER (const char, path, files) {
        const bool is_named = is_listed(&finder->workspace, path);
        const Content content = is_named || !path_is_host_file(path)
                                    ? HOLDS_NOTHING
                                    : glance_at_host(finder->workspace.sources, path);
        if (!is_named && (!is_found(&finder->workspace, path, content) ||
                          host_is_copy(finder->workspace.sources, path, files))) {
            if (content != HOLDS_NOTHING)
                g_ptr_array_add(unlisted, (void *)path);
            continue;
        }
        enter(finder, path_parent(path, finder->arena)); /* the folder may hold several trees */
        if (workspace_excludes(&finder->workspace, path))
            list_add_once(finder->inputs.summary.excluded, path);
        else
            add(finder, path);
    }
    drop_headers(finder, finder->inputs.jobs, first);
    return listing;
}

/* Checks a folder, and notes what it has besides: hidden kernel files, hosts that `embedded` does
 * not list, and links to folders elsewhere. */
static void add_whole_folder(const Finder *finder, const char *folder)
{
    GPtrArray *others = arena_list(finder->arena);
    const Listing listing = add_folder(finder, folder, others);
    FOR_EACH_POINTER (char, path, listing.hidden)
        if (path_is_host_file(path)
                ? glance_at_host(finder->workspace.sources, path) != HOLDS_NOTHING
                : path_is_kernel_file(path))
            g_ptr_array_add(others, path);
    GHashTable *used = others->len ? find_users(finder, finder->inputs.jobs) : NULL;
    FOR_EACH_POINTER (char, path, others)
        if (!g_hash_table_contains(used, path))
            g_ptr_array_add(finder->inputs.passed_over, path);
    g_ptr_array_extend(finder->inputs.passed_over, listing.links, NULL, NULL);
}

Inputs inputs_new(Arena *arena)
{
    return (Inputs){.jobs = arena_array(arena, sizeof(Job)),
                    .summary = {arena_list(arena), arena_list(arena), arena_list(arena),
                                arena_list(arena), false},
                    .passed_over = arena_list(arena)};
}

/* The users in the project that holds a file: its repository, else the folder of its configuration,
 * else the current folder or its own. Their problems are not this run's. */
static GHashTable *project_users(const Finder *finder, const char *path)
{
    Arena *arena = finder->arena;
    const char *own = path_parent(path, arena), *folder = path_find_above(own, ".git", arena);
    const char *here = path_absolute(".", NULL, arena);
    if (!folder)
        folder = workspace_config(&finder->workspace, path)->folder;
    if (!folder)
        folder = path_within(here, path) ? here : own;
    if (!g_hash_table_contains(finder->surveys, folder)) {
        /* It may meet other work trees, which must not change this run's boundary. */
        Sources *sources = arena_adopt(arena, sources_fork(finder->workspace.sources),
                                       (GDestroyNotify)sources_free);
        Finder survey = *finder;
        survey.workspace = workspace_new(finder->workspace.options, sources, report_new(arena));
        survey.inputs = inputs_new(arena);
        add_folder(&survey, folder, arena_list(arena));
        g_hash_table_insert(finder->surveys, (void *)folder,
                            find_users(finder, survey.inputs.jobs));
    }
    return g_hash_table_lookup(finder->surveys, folder);
}

static bool add_users(const Finder *finder, const char *path)
{
    const GPtrArray *users = g_hash_table_lookup(project_users(finder, path), path);
    for (guint i = 0; users && i < users->len; i++) {
        /* A configuration can name a user in any tree, which must not open that tree to it. */
        if (!sources_boundary(finder->workspace.sources)->is_confined)
            enter(finder, path_parent(users->pdata[i], finder->arena));
        add(finder, users->pdata[i]);
    }
    return users;
}

static void add_file(const Finder *finder, const char *path)
{
    const Workspace *workspace = &finder->workspace;
    const Content content = content_of(workspace->sources, path);
    const bool is_host = path_is_host_file(path) && !is_kernel_file(workspace, path),
               is_forced = workspace->options->force_exclude;
    /* Looking for users means reading the project, which one plain kernel file is not worth. */
    const bool may_be_used = content == HOLDS_NOTHING || is_host || is_forced ||
                             workspace_config(workspace, path)->folder;
    const bool is_used = content != HOLDS_UNKNOWN && !workspace->options->kernels && may_be_used &&
                         add_users(finder, path);
    if (is_used && (content == HOLDS_NOTHING || (is_host && content == HOLDS_KERNELS)))
        return;
    if (is_host && content == HOLDS_NOTHING)
        list_add_once(finder->inputs.summary.empty, path);
    else if (is_forced &&
             (workspace_excludes(workspace, path) ||
              (is_host && !is_listed(workspace, path) && !is_found(workspace, path, content))))
        list_add_once(finder->inputs.summary.excluded, path);
    else
        add(finder, path);
}

static bool read_stdin(const Workspace *workspace, const char *path)
{
    GByteArray *bytes = g_byte_array_new();
    guint8 chunk[BUFSIZ];
    while (!feof(stdin) && !ferror(stdin) && bytes->len <= MAX_SOURCE_BYTES)
        g_byte_array_append(bytes, chunk, (guint)fread(chunk, 1, sizeof chunk, stdin));
    g_autoptr(GBytes) text = g_byte_array_free_to_bytes(bytes);
    if (ferror(stdin) || g_bytes_get_size(text) > MAX_SOURCE_BYTES) {
        report_add_problem(workspace->report, (Position){.file = path},
                           ferror(stdin) ? g_strerror(errno) : "larger than the limit of 64 MiB");
        return false;
    }
    sources_overlay(workspace->sources, path, text);
    return true;
}

static void add_path(const Finder *finder, const char *path)
{
    const bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autoptr(GError) error = NULL;
    enter(finder, is_folder ? path : path_parent(path, finder->arena));
    if (!boundary_may_read(sources_boundary(finder->workspace.sources), path, &error)) {
        report_add_problem(finder->workspace.report, (Position){.file = path}, error->message);
        list_add_once(finder->inputs.summary.failed, path);
    } else if (is_folder) {
        add_whole_folder(finder, path);
    } else if (g_str_has_suffix(path, "/" CONFIG_NAME) && g_file_test(path, G_FILE_TEST_EXISTS)) {
        add_whole_folder(finder, path_parent(path, finder->arena));
    } else {
        add_file(finder, path);
    }
}

/* A hook names whatever changed, so there it is no mistake if none of it is to be checked. */
static bool is_expected(const Options *options, const Inputs *inputs)
{
    return options->force_exclude && !inputs->is_whole &&
           inputs->summary.excluded->len + inputs->summary.empty->len;
}

static bool names_whole_folders(const Options *options)
{
    bool only_folders = !options->stdin_filename && !options->exclude->len;
    for (char **path = options->paths; *path; path++)
        only_folders &= g_file_test(*path, G_FILE_TEST_IS_DIR) != 0;
    return only_folders;
}

static const char *why_nothing(const Options *options, const FileSummary *summary)
{
    if (summary->excluded->len && options->exclude->len)
        return "nothing was checked: every kernel file here is excluded";
    if (summary->excluded->len)
        return "nothing was checked: " CONFIG_NAME " excludes every kernel file here";
    if (summary->empty->len)
        return "nothing was checked: found no kernel in what was named, and no kernel file uses it";
    return "found no .cl, .opencl or .clcpp file, and no kernel inside host code; list files of "
           "other suffixes under 'kernel-files' in " CONFIG_NAME;
}

Inputs inputs_find(const Options *options, Sources *sources, Report *report)
{
    Arena *arena = report->arena;
    Finder finder = {workspace_new(options, sources, report), arena, inputs_new(arena),
                     includes_new(arena), arena_table(arena, g_str_hash, g_str_equal)};
    finder.inputs.workspace = finder.workspace;
    finder.inputs.is_whole = names_whole_folders(options);
    finder.inputs.summary.is_by_name = options->kernels != NULL;
    const char *input = options->stdin_filename ? options->stdin_filename : STDIN_NAME;
    input = path_absolute(input, NULL, arena);
    if (options_read_stdin(options) && read_stdin(&finder.workspace, input)) {
        enter(&finder, path_parent(input, arena));
        add_file(&finder, input);
    }
    char *here[] = {options->stdin_filename ? NULL : ".", NULL};
    char **paths = *options->paths ? options->paths : here;
    for (char **given = paths; *given; given++)
        boundary_allow(sources_boundary(sources), path_absolute(*given, NULL, arena));
    for (char **given = paths; *given; given++)
        if (strcmp(*given, "-") != 0)
            add_path(&finder, path_absolute(*given, NULL, arena));
    if (!finder.inputs.jobs->len && !report->problems->len && !is_expected(options, &finder.inputs))
        report_add_problem(report, (Position){0}, why_nothing(options, &finder.inputs.summary));
    return finder.inputs;
}

const FileSummary *inputs_summary(Inputs *inputs, Arena *arena)
{
    FileSummary *summary = &inputs->summary;
    GHashTable *counted = arena_table(arena, g_str_hash, g_str_equal);
    GPtrArray *const lists[] = {summary->failed, summary->checked, summary->empty};
    for (size_t kind = 0; kind < G_N_ELEMENTS(lists); kind++)
        FOR_EACH (Job, job, inputs->jobs) {
            const GPtrArray *own = job->has_failed    ? summary->failed
                                   : job->has_kernels ? summary->checked
                                                      : summary->empty;
            for (guint i = 0; own == lists[kind] && i < job->files->len; i++)
                if (g_hash_table_add(counted, job->files->pdata[i]))
                    g_ptr_array_add(lists[kind], job->files->pdata[i]);
        }
    for (guint i = 0; i < inputs->passed_over->len; i++)
        list_add_once(summary->excluded, inputs->passed_over->pdata[i]);
    for (guint i = summary->excluded->len; i-- > 0;) /* a program may have taken it in */
        if (g_hash_table_contains(counted, summary->excluded->pdata[i]))
            g_ptr_array_remove_index(summary->excluded, i);
    return summary;
}
