/* A job's settings are layers: the top level, its program, each override that matches, and the
 * command line. A kernel that overrides name gets jobs of its own, and the others share the rest.
 * A program's earlier files become preludes of its last, so places need no mapping. */
#include "project/workspace.h"

#include "project/config/glob.h"
#include "project/path.h"

#include <string.h>

/* The layers so far. */
typedef struct {
    Job job;
    BuildOptions *build;
    GArray *axes;
    bool is_excluded;
} Stack;

static void allow_named_places(const Options *options, Boundary *boundary)
{
    for (char **folder = options->allowed; folder && *folder; folder++)
        boundary_allow(boundary, *folder);
    const GPtrArray *const lists[] = {options->build->folders, options->build->preludes};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (guint i = 0; i < lists[list]->len; i++)
            boundary_allow(boundary, lists[list]->pdata[i]);
}

Workspace workspace_new(const Options *options, Sources *sources, Report *report)
{
    allow_named_places(options, sources_boundary(sources));
    return (Workspace){options, sources, report,
                       arena_table(report->arena, g_str_hash, g_str_equal),
                       arena_table(report->arena, g_str_hash, g_str_equal)};
}

static const Config *folder_config(const Workspace *workspace, const char *folder)
{
    Arena *arena = workspace->report->arena;
    const Config *config = g_hash_table_lookup(workspace->configs, folder);
    if (config)
        return config;
    g_autofree char *path = g_build_filename(folder, CONFIG_NAME, NULL);
    g_autofree char *misnamed = g_build_filename(folder, ".clvet.yml", NULL);
    char *own = arena_strdup(arena, folder);
    if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK)) {
        config = config_load(workspace->sources, own, arena);
    } else if (g_file_test(misnamed, G_FILE_TEST_EXISTS)) {
        Config *refused = config_new(own, arena);
        refused->error = (Remark){{.file = arena_strdup(arena, misnamed)},
                                  "rename this file to " CONFIG_NAME ", which clvet reads"};
        config = refused;
    } else if (strcmp(folder, "/") == 0) {
        config = config_new(NULL, arena);
    } else {
        config = folder_config(workspace, path_parent(folder, arena));
    }
    if (config->error.text && config->folder == own)
        report_add_problem(workspace->report, config->error.at, config->error.text);
    g_hash_table_insert(workspace->configs, own, (void *)config);
    return config;
}

const Config *workspace_config(const Workspace *workspace, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return folder_config(workspace, folder);
}

bool workspace_excludes(const Workspace *workspace, const char *path)
{
    const Config *config = workspace_config(workspace, path);
    const GArray *given = workspace->options->exclude;
    bool is_excluded = globs_match(config->exclude, path) || (given && globs_match(given, path));
    FOR_EACH (Section, section, config->overrides)
        is_excluded |=
            section->is_excluded && !section->kernels->len && globs_match(section->files, path);
    return is_excluded;
}

static bool any_mentions(Sources *sources, const GPtrArray *files, const char *name)
{
    for (guint i = 0; i < files->len; i++) {
        GBytes *text = sources_read(sources, files->pdata[i], NULL);
        if (text && g_bytes_get_size(text) &&
            memmem(g_bytes_get_data(text, NULL), g_bytes_get_size(text), name, strlen(name)))
            return true;
    }
    return false;
}

/* The kernels that overrides name, NULL-terminated. */
static GPtrArray *named_kernels(const Workspace *workspace, const Config *config,
                                const GPtrArray *files)
{
    GPtrArray *names = arena_list(workspace->report->arena);
    FOR_EACH (Section, section, config->overrides)
        for (guint i = 0; i < section->kernels->len && section_matches(section, files); i++) {
            char *name = section->kernels->pdata[i];
            if (!list_has(names, name) &&
                (section->files->len || any_mentions(workspace->sources, files, name)))
                g_ptr_array_add(names, name);
        }
    g_ptr_array_add(names, NULL);
    return names;
}

static void drop_axis(GArray *axes, const char *name, size_t length)
{
    for (guint i = axes->len; i-- > 0;) {
        const char *own = g_array_index(axes, Axis, i).name;
        if (strlen(own) == length && strncmp(own, name, length) == 0)
            g_array_remove_index(axes, i);
    }
}

static void push(Stack *stack, const Section *section, Arena *arena)
{
    Request *request = &stack->job.request;
    build_options_extend(stack->build, section->build);
    for (guint i = 0; i < section->build->macros->len; i++) {
        const char *name = (char *)section->build->macros->pdata[i] + strlen("-D");
        drop_axis(stack->axes, name, strcspn(name, "=("));
    }
    FOR_EACH (Axis, axis, section->axes) {
        drop_axis(stack->axes, axis->name, strlen(axis->name));
        g_array_append_vals(stack->axes, axis, 1);
    }
    LaunchFacts *facts = section->kernels->len ? &request->kernel_facts : &request->file_facts;
    *facts = facts_merge(*facts, &section->facts, arena);
    selection_apply(&stack->job.selection, &section->selectors, NULL); /* checked when read */
    stack->is_excluded |= section->is_excluded && section->kernels->len;
}

/* A file that is itself a prelude comes after only those that precede it. */
static void order_files(BuildOptions *build, const GPtrArray *files)
{
    guint own = 0;
    for (guint i = 0; i + 1 < files->len; i++)
        list_add_once(build->preludes, files->pdata[i]);
    if (g_ptr_array_find_with_equal_func(build->preludes, files->pdata[files->len - 1], g_str_equal,
                                         &own))
        g_ptr_array_set_size(build->preludes, (gint)own);
}

/* A matrix states all the builds of its macros, so those of its other sets are not for clvet to
 * try. A device's own, such as cl_khr_fp64, keep their values. */
static void undefine_matrix(const Stack *stack, BuildOptions *build)
{
    FOR_EACH (Axis, axis, stack->axes)
        FOR_EACH_POINTER (const BuildOptions, value, axis->values)
            FOR_EACH_POINTER (const char, option, value->macros) {
                const char *name = option + strlen("-D");
                name = arena_printf(build->arena, "%.*s", (int)strcspn(name, "=("), name);
                if (!*axis->name && !profile_decides(name))
                    list_add_once(build->macros, arena_printf(build->arena, "-U%s", name));
            }
}

static void name_variant(Job *job, const char *kind, const char *name, Arena *arena)
{
    job->variant = arena_printf(arena, "%s%s%s%s", job->variant ? job->variant : "",
                                job->variant ? ", " : "", kind, name);
}

static Job variant_job(const Workspace *workspace, const Stack *stack, guint index)
{
    Arena *arena = workspace->report->arena;
    Job job = stack->job;
    BuildOptions *build = build_options_new(arena);
    undefine_matrix(stack, build);
    build_options_extend(build, stack->build);
    FOR_EACH (Axis, axis, stack->axes) {
        const BuildOptions *value = axis->values->pdata[index % axis->values->len];
        index /= axis->values->len;
        build_options_extend(build, value);
        for (guint i = 0; i < value->macros->len; i++)
            name_variant(&job, "", (char *)value->macros->pdata[i] + strlen("-D"), arena);
        if (value->profile && axis->values->len > 1)
            name_variant(&job, "profile ", value->profile->name, arena);
    }
    /* The command line wins over a set of macros too. */
    g_ptr_array_extend(build->macros, workspace->options->build->macros, NULL, NULL);
    order_files(build, job.files);
    job.request.build = build;
    job.selection.enabled[RULE_INDEX_unproved] |= workspace->options->require_proof;
    return job;
}

/* Adds every variant of `base`, for one kernel or, with none, for those that no override names. */
static bool add_variants(const Workspace *workspace, const Section *program, const Job *base,
                         const char *kernel, GArray *jobs)
{
    Arena *arena = workspace->report->arena;
    const Options *options = workspace->options;
    const Config *config = workspace_config(workspace, base->request.path);
    Stack stack = {*base, build_options_new(arena), arena_array(arena, sizeof(Axis)), false};
    push(&stack, &config->top, arena);
    if (program)
        push(&stack, program, arena);
    FOR_EACH (Section, section, config->overrides)
        if ((!section->kernels->len || (kernel && list_has(section->kernels, kernel))) &&
            section_matches(section, base->files))
            push(&stack, section, arena);
    Section flags = config_new(NULL, arena)->top;
    flags.build = options->build;
    flags.selectors = options->selectors;
    if (options->profiles && options->profiles->len)
        g_array_append_vals(flags.axes, &(Axis){PROFILE_AXIS, options->profiles}, 1);
    push(&stack, &flags, arena);
    guint count = !stack.is_excluded || options->kernels;
    FOR_EACH (Axis, axis, stack.axes)
        count = MIN(count * axis->values->len, MAX_VARIANTS + 1);
    if (count > MAX_VARIANTS) {
        report_add_problem(
            workspace->report, (Position){.file = base->request.path},
            arena_printf(arena, "its matrix has more than the limit of %d variants", MAX_VARIANTS));
        return false;
    }
    for (guint i = 0; i < count; i++) {
        const Job job = variant_job(workspace, &stack, i);
        g_array_append_val(jobs, job);
    }
    return true;
}

static const char *pattern_of(const Config *config, const char *path, Arena *arena)
{
    g_autofree char *here = g_canonicalize_filename(".", NULL);
    const char *rest = path_within(config->folder ? config->folder : here, path);
    return rest ? glob_escape(rest, arena) : strrchr(path, '/') + 1;
}

static bool add_program(const Workspace *workspace, const Section *program, const GPtrArray *files,
                        GArray *jobs)
{
    Arena *arena = workspace->report->arena;
    const char *const *chosen = (const char *const *)workspace->options->kernels;
    const char *path = files->pdata[files->len - 1];
    const Config *config = workspace_config(workspace, path);
    const char *const *names = (const char *const *)named_kernels(workspace, config, files)->pdata;
    Job job = {.request = {.sources = workspace->sources,
                           .path = path,
                           .facts = workspace->options->facts,
                           .kernels = chosen,
                           .proves = workspace->options->proves,
                           .left_out = names},
               .selection = selection_default(),
               .files = files,
               .pattern = program ? NULL : pattern_of(config, path, arena)};
    bool is_planned = add_variants(workspace, program, &job, NULL, jobs);
    job.request.left_out = NULL;
    for (; is_planned && *names; names++) {
        job.request.kernels = arena_copy(arena, (const char *[]){*names, NULL}, 2, sizeof(char *));
        if (!chosen || g_strv_contains(chosen, *names))
            is_planned = add_variants(workspace, program, &job, *names, jobs);
    }
    return is_planned;
}

bool workspace_add_jobs(const Workspace *workspace, const char *path, GArray *jobs)
{
    Arena *arena = workspace->report->arena;
    const Config *config = workspace_config(workspace, path);
    if (config->error.text)
        return false;
    bool is_part = false, is_planned = true;
    FOR_EACH (Section, program, config->programs)
        if (list_has(program->parts, path)) {
            is_part = true;
            if (g_hash_table_add(workspace->planned, arena_printf(arena, "%p", (void *)program)))
                is_planned &= add_program(workspace, program, program->parts, jobs);
        }
    char *own = arena_strdup(arena, path);
    if (is_part || !g_hash_table_add(workspace->planned, own))
        return is_planned;
    GPtrArray *files = arena_list(arena);
    g_ptr_array_add(files, own);
    return add_program(workspace, NULL, files, jobs);
}
