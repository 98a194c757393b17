/* Reads .gitignore files itself, so that it works in an unpacked archive and runs no program. */
#include "cli/walk.h"

#include "analyzer/support/byte_order_mark.h"
#include "cli/config/glob.h"
#include "cli/path.h"

#include <errno.h>
#include <string.h>

typedef struct {
    Report *report;
    GArray *ignored; /* Glob: those of the folders that lead here, the innermost last */
    GPtrArray *files;
} Walk;

static void read_patterns(const Walk *walk, const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
        return;
    g_auto(GStrv) lines =
        g_strsplit_set(text + byte_order_mark_length(text, strlen(text)), "\r\n", -1);
    for (char **line = lines; *line; line++) {
        size_t end = strlen(*line);
        while (end && (*line)[end - 1] == ' ' && (end < 2 || (*line)[end - 2] != '\\'))
            (*line)[--end] = '\0';
        if (end && **line != '#') /* like git, pass over a pattern that is not well formed */
            globs_add(walk->ignored, folder, *line, walk->report->arena);
    }
}

static void read_parents(const Walk *walk, const char *root, const char *folder)
{
    if (strcmp(folder, root) == 0) {
        read_patterns(walk, root, ".git/info/exclude");
        return;
    }
    const char *parent = path_parent(folder, walk->report->arena);
    read_parents(walk, root, parent);
    read_patterns(walk, parent, ".gitignore");
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void visit(const Walk *walk, const char *folder)
{
    Arena *arena = walk->report->arena;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing) {
        report_add_problem(walk->report, (Position){.file = folder}, g_strerror(errno));
        return;
    }
    const guint inherited = walk->ignored->len;
    read_patterns(walk, folder, ".gitignore");
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing))
        if (name[0] != '.')
            g_ptr_array_add(paths,
                            arena_adopt(arena, g_build_filename(folder, name, NULL), g_free));
    g_ptr_array_sort(paths, compare_names);
    for (guint i = 0; i < paths->len; i++) {
        char *path = paths->pdata[i];
        const bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
        if (globs_match_entry(walk->ignored, path, is_folder))
            continue;
        if (!is_folder)
            g_ptr_array_add(walk->files, path);
        else if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            visit(walk, path);
    }
    g_array_set_size(walk->ignored, inherited);
}

GPtrArray *walk_files(const char *folder, Report *report)
{
    const Walk walk = {report, arena_array(report->arena, sizeof(Glob)), arena_list(report->arena)};
    const char *root = path_find_above(folder, ".git", report->arena);
    if (root)
        read_parents(&walk, root, folder);
    visit(&walk, folder);
    return walk.files;
}
