/* An undefined name is, in order of trust: defined in a branch that a switch selects; passed by
 * host code; defined in a file that the host puts in front; or left to a guess. */
#include "project/init/remedy.h"

#include "analyzer/source/embedded.h"
#include "project/path.h"

#include <string.h>

enum {
    MOST_HINTS = 8,
    MOST_PRELUDES = 4
};

void remedies_add(GArray *remedies, Remedy remedy)
{
    FOR_EACH (Remedy, known, remedies)
        if (known->kind == remedy.kind && strcmp(known->name, remedy.name) == 0 &&
            g_strcmp0(known->value, remedy.value) == 0)
            return;
    g_array_append_val(remedies, remedy);
}

typedef struct {
    Remedy remedy;
    int rank;
} Ranked;

static int compare_ranks(const void *left, const void *right)
{
    return ((const Ranked *)right)->rank - ((const Ranked *)left)->rank;
}

static void add_best(GArray *remedies, GArray *ranked, guint most)
{
    const guint limit = remedies->len + most;
    g_array_sort(ranked, compare_ranks);
    FOR_EACH (Ranked, entry, ranked)
        if (remedies->len < limit)
            remedies_add(remedies, entry->remedy);
}

static void rank(GArray *ranked, Remedy remedy, int value)
{
    const Ranked entry = {remedy, value};
    g_array_append_val(ranked, entry);
}

/* Appends a switch for each macro that the conditions test. Those that hosts pass come first,
 * and those for other precisions last. */
static void add_switches(const Target *target, const char *conditions, int merit, GArray *ranked)
{
    const GPtrArray *tests = regex_find_all(
        "\\b(?!defined\\b|__(?!opencl_c))([A-Za-z_]\\w*+)(?!\\s*\\()\\s*(?:(==|>=|>)\\s*(\\w+))?",
        conditions, target->arena);
    for (guint i = 0; i < tests->len; i++) {
        char **test = tests->pdata[i];
        const char *value = !*test[2]    ? "1"
                            : test[2][1] ? test[3]
                                         : arena_printf(target->arena, "%s+1", test[3]);
        const bool is_rare =
            g_regex_match_simple("(?i)double|half|fp16|fp64|cuda", test[1], G_REGEX_RAW, 0);
        rank(ranked, (Remedy){REMEDY_DEFINE, test[1], value, GUESSED_SWITCH},
             2 * merit + g_hash_table_contains(target->project->macros, test[1]) -
                 (is_rare ? 100 : 0));
    }
}

/* Walks the #if lines of a text, keeping for each open one the conditions of its branch. The
 * fewer conditions a line needs, the better. */
static void find_switches(const Target *target, const char *text, const char *pattern,
                          GArray *ranked)
{
    g_autofree char *lines = g_strdup_printf(
        "^[ \\t]*#[ \\t]*(if|ifdef|ifndef|elif|else|endif)\\b((?:[^/\\n\\\\]|\\\\\\s+)*)|%s",
        pattern ? pattern : "(?!)");
    const GPtrArray *matches = regex_find_all(lines, text, target->arena);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (guint i = 0; i < matches->len; i++) {
        char **match = matches->pdata[i];
        const char *word = match[1];
        if (!*word || (!pattern && *match[2]))
            for (guint depth = 0; depth < (pattern ? open->len : 1); depth++)
                add_switches(target, pattern ? open->pdata[depth] : match[2],
                             pattern ? (int)depth - 2 * (int)open->len : 0, ranked);
        if (word[0] == 'e' && open->len)
            g_ptr_array_remove_index(open, open->len - 1);
        if (*word && strcmp(word, "endif") != 0)
            g_ptr_array_add(open, strcmp(word, "ifndef") == 0 ? "" : match[2]);
    }
}

GArray *remedies_by_switch(const Target *target, const char *pattern)
{
    GArray *remedies = arena_array(target->arena, sizeof(Remedy)),
           *ranked = arena_array(target->arena, sizeof(Ranked));
    for (guint i = 0; i < target->files->len; i++)
        find_switches(target, project_text(target->project, target->files->pdata[i]), pattern,
                      ranked);
    add_best(remedies, ranked, ranked->len);
    return remedies;
}

/* The whole number that a host variable holds, from the file that is nearest to its use. */
static const Hint *constant_near(const Project *project, const char *name, const char *file)
{
    const GArray *hints = g_hash_table_lookup(project->constants, name);
    const Hint *best = NULL;
    for (guint i = 0; hints && i < hints->len; i++) {
        const Hint *hint = &g_array_index(hints, Hint, i);
        if (strcmp(hint->value, "0") != 0 &&
            (!best || project_nearness(hint->file, file) > project_nearness(best->file, file)))
            best = hint;
    }
    /* Elsewhere, only a name in capitals is likely to mean the same. */
    return best && (best->file == file || !strpbrk(name, "abcdefghijklmnopqrstuvwxyz")) ? best
                                                                                        : NULL;
}

static void add_hints(const Target *target, const char *name, GArray *remedies)
{
    const Project *project = target->project;
    const GArray *hints = g_hash_table_lookup(project->macros, name);
    GArray *ranked = arena_array(target->arena, sizeof(Ranked));
    for (guint i = 0; hints && i < hints->len; i++) {
        const Hint *hint = &g_array_index(hints, Hint, i);
        const Hint *source =
            hint->is_variable ? constant_near(project, hint->value, hint->file) : hint;
        if (!source)
            continue;
        const char *reason =
            arena_printf(target->arena, "%sfrom %s", hint->is_variable ? "guess: " : "",
                         project_relative(project, source->file));
        /* Hosts choose between types. With float throughout, the choices agree. */
        const int preference = g_regex_match_simple("half|char|short|int|double|image[hiu]|_u[sc]",
                                                    source->value, G_REGEX_RAW, 0) &&
                                       !strstr(source->value, "float")
                                   ? -(1 << 20)
                                   : 0;
        rank(ranked,
             (Remedy){REMEDY_DEFINE, arena_printf(target->arena, "%s%s", name, hint->parameters),
                      source->value, reason},
             preference + project_nearness(hint->file, target->path) * 4 -
                 (int)strlen(source->value));
    }
    add_best(remedies, ranked, MOST_HINTS);
}

static const char *definition_of(const char *name, bool with_macros, Arena *arena)
{
    return arena_printf(arena,
                        "(?<![\\w])(?:%s%s\\b|(?:typedef[^;(){}]*\\b|^\\}\\s*)%s\\s*;|"
                        "^(?:\\w+[ \\t*]+)*%s\\s*(?:\\([^;{}]*\\)\\s*\\{|(?:\\[[^;=]*)?=))",
                        with_macros ? "#[ \\t]*define[ \\t]+" : "(?!)", name, name, name);
}

/* A macro of another kernel's file is that file's own business, but its functions are shared. */
static void add_preludes(const Target *target, const char *name, GArray *remedies)
{
    const Project *project = target->project;
    GArray *ranked = arena_array(target->arena, sizeof(Ranked));
    for (guint i = 0; i < project->libraries->len; i++) {
        const char *path = project->libraries->pdata[i], *text = project_text(project, path);
        if (!strstr(text, name) || list_has(target->files, path))
            continue;
        const bool has_kernels = text_kernel_names(text, strlen(text), target->arena)->len;
        const bool is_host =
            !path_is_kernel_file(path) &&
            g_regex_match_simple("\\b(namespace\\s+\\w+\\s*\\{|template\\s*<|std::)", text,
                                 G_REGEX_RAW, 0);
        if (!is_host && g_regex_match_simple(definition_of(name, !has_kernels, target->arena), text,
                                             G_REGEX_RAW | G_REGEX_MULTILINE, 0))
            rank(ranked,
                 (Remedy){REMEDY_PRELUDE, path, NULL,
                          arena_printf(target->arena, "guess: it defines %s", name)},
                 project_nearness(path, target->path) - (has_kernels ? 128 : 0));
    }
    add_best(remedies, ranked, MOST_PRELUDES);
}

GArray *remedies_for_name(const Target *target, const char *name, const Observation *error)
{
    GArray *remedies = remedies_by_switch(target, definition_of(name, true, target->arena));
    add_hints(target, name, remedies);
    /* What the host passes under a value that it computes is no prelude's business. */
    const bool is_passed = g_hash_table_contains(target->project->macros, name);
    if (is_passed)
        remedies_guess(target, name, error, remedies);
    add_preludes(target, name, remedies);
    if (!is_passed)
        remedies_guess(target, name, error, remedies);
    return remedies;
}

GArray *remedies_for_include(const Target *target, const char *name)
{
    const GPtrArray *files = target->project->files;
    GArray *remedies = arena_array(target->arena, sizeof(Remedy)),
           *ranked = arena_array(target->arena, sizeof(Ranked));
    const char *ending =
        arena_printf(target->arena, "/%s", name + (g_str_has_prefix(name, "./") ? 2 : 0));
    FOR_EACH_POINTER (const char, path, files) {
        if (!g_str_has_suffix(path, ending))
            continue;
        const char *folder =
            arena_printf(target->arena, "%.*s", (int)(strlen(path) - strlen(ending)), path);
        if (path_within(target->project->root, folder) || !strcmp(folder, target->project->root))
            rank(ranked, (Remedy){REMEDY_FOLDER, folder, NULL, NULL},
                 project_nearness(path, target->path));
    }
    add_best(remedies, ranked, MOST_PRELUDES);
    remedies_add(remedies, (Remedy){REMEDY_SKIP, name, NULL, "guess: the kernels do not need it"});
    return remedies;
}
