/* Scanning takes a thousandth of the time that compiling does, and errs towards too many files.
 * Where a macro spells the name, as in `#include STR(DIR/x.h)`, the file name in the line or in the
 * macro's definition counts. */
#include "project/includes.h"

#define INCLUDE_LINE                                                                               \
    "(?m)(?:^|\\xbf|\")[ \\t]*#[ \\t]*(?:" INCLUDE_NAME "|"                                        \
    "(?:include|define)\\b[^\\n]*?([\\w+-]+\\.(?:cl|opencl|clcpp|clh|h|hpp|inc|inl))\\b)"

struct Includes {
    Arena *arena;
    GRegex *line;
    GHashTable *names; /* path to the list of names that it includes */
};

Includes *includes_new(Arena *arena)
{
    const Includes includes = {
        arena,
        arena_adopt(arena, g_regex_new(INCLUDE_LINE, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL),
                    (GDestroyNotify)g_regex_unref),
        arena_table(arena, g_str_hash, g_str_equal)};
    return arena_copy(arena, &includes, 1, sizeof includes);
}

static const GPtrArray *names_in(const Includes *includes, Sources *sources, const char *path)
{
    GPtrArray *names = g_hash_table_lookup(includes->names, path);
    if (names)
        return names;
    names = arena_list(includes->arena);
    g_hash_table_insert(includes->names, (void *)path, names);
    GBytes *text = sources_read(sources, path, NULL);
    if (!text || !g_bytes_get_size(text))
        return names;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(includes->line, g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text),
                       0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        char *name = g_match_info_fetch(match, g_match_info_get_match_count(match) - 1);
        g_ptr_array_add(names, arena_adopt(includes->arena, name, g_free));
    }
    return names;
}

char *include_find(Sources *sources, const Program *program, const char *name, const char *beside,
                   Arena *arena)
{
    const GPtrArray *folders = program->build->folders;
    for (guint i = 0; i <= folders->len + (program->texts != NULL); i++) {
        g_autofree char *path = g_canonicalize_filename(name, i > folders->len ? SKIPPED_FOLDER
                                                              : i ? folders->pdata[i - 1]
                                                                  : beside);
        if ((program->texts && g_hash_table_contains(program->texts, path)) ||
            sources_read(sources, path, NULL) ||
            (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_DIR)))
            return arena_strdup(arena, path);
    }
    return NULL;
}

static void add_found(const Includes *includes, const Request *request, const char *name,
                      const char *beside, GPtrArray *files)
{
    char *path = include_find(request->sources, &(const Program){.build = request->build}, name,
                              beside, includes->arena);
    if (path)
        list_add_once(files, path);
}

GPtrArray *includes_of(Includes *includes, const Request *request)
{
    GPtrArray *files = arena_list(includes->arena);
    g_ptr_array_add(files, arena_strdup(includes->arena, request->path));
    for (guint i = 0; i < request->build->preludes->len; i++)
        add_found(includes, request, request->build->preludes->pdata[i], NULL, files);
    for (guint i = 0; i < files->len; i++) {
        const GPtrArray *names = names_in(includes, request->sources, files->pdata[i]);
        g_autofree char *folder = g_path_get_dirname(files->pdata[i]);
        for (guint n = 0; n < names->len; n++)
            add_found(includes, request, names->pdata[n], folder, files);
    }
    return files;
}
