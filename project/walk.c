/* Reads .gitignore files itself, so that they count in an unpacked archive too. Git is asked only
 * which files it tracks. */
#include "project/walk.h"

#include "analyzer/support/byte_order_mark.h"
#include "project/config/glob.h"
#include "project/path.h"
#include "project/tracked.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    Report *report;
    const char *top;
    Listing listing;
    GArray *ignored;            /* Glob: those of the folders that lead here, the innermost last */
    GHashTable *tracked;        /* as tracked_paths() gives it */
    bool is_hidden, is_ignored; /* the entry at hand, or a folder that leads to it */
} Walk;

static void read_patterns(const Walk *walk, const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL;
    /* Git follows no link here either. */
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || g_file_test(path, G_FILE_TEST_IS_SYMLINK) ||
        !g_file_get_contents(path, &text, NULL, NULL))
        return;
    g_auto(GStrv) lines =
        g_strsplit_set(text + byte_order_mark_length(text, strlen(text)), "\r\n", -1);
    for (char **line = lines; *line; line++) {
        size_t end = strlen(*line);
        while (end && (*line)[end - 1] == ' ' && (end < 2 || (*line)[end - 2] != '\\'))
            (*line)[--end] = '\0';
        if (end && **line != '#')
            globs_add_ignore(walk->ignored, folder, *line, walk->report->arena);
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

/* The rules of an outer repository do not reach into this one. */
static void start_tree(Walk *walk, const char *root, const char *folder)
{
    walk->ignored = arena_array(walk->report->arena, sizeof(Glob));
    walk->tracked = tracked_paths(root, walk->report->arena);
    walk->is_ignored = false;
    read_parents(walk, root, folder);
}

static bool leaves_top(const Walk *walk, const char *link)
{
    g_autofree char *top = realpath(walk->top, NULL), *real = realpath(link, NULL);
    return top && real && strcmp(top, real) != 0 && !path_within(top, real);
}

static void visit_folder(Walk walk, const char *folder);

static void visit_entry(Walk walk, char *path)
{
    const bool is_link = g_file_test(path, G_FILE_TEST_IS_SYMLINK);
    const bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    const bool is_tracked = walk.tracked && g_hash_table_contains(walk.tracked, path);
    walk.is_hidden |= strrchr(path, '/')[1] == '.';
    /* If git will not say what it tracks, any file may be tracked, so none is ignored. */
    walk.is_ignored |= walk.tracked && globs_match_entry(walk.ignored, path, is_folder && !is_link);
    if ((walk.is_hidden || walk.is_ignored) && !is_tracked)
        return;
    if (!is_folder) {
        g_ptr_array_add(walk.is_hidden ? walk.listing.hidden : walk.listing.files, path);
    } else if (!is_link) {
        g_autofree char *repository = g_build_filename(path, ".git", NULL);
        if (g_file_test(repository, G_FILE_TEST_EXISTS))
            start_tree(&walk, path, path);
        visit_folder(walk, path);
    } else if (leaves_top(&walk, path)) {
        g_ptr_array_add(walk.listing.links, path);
    }
}

static void visit_folder(Walk walk, const char *folder)
{
    Arena *arena = walk.report->arena;
    /* Without the right to search it, its folders would pass for files. */
    g_autoptr(GDir) entries =
        g_access(folder, R_OK | X_OK) == 0 ? g_dir_open(folder, 0, NULL) : NULL;
    if (!entries) {
        report_add_problem(walk.report, (Position){.file = folder}, g_strerror(errno));
        return;
    }
    const guint inherited = walk.ignored->len;
    read_patterns(&walk, folder, ".gitignore");
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (const char *name = g_dir_read_name(entries); name; name = g_dir_read_name(entries))
        g_ptr_array_add(paths, arena_adopt(arena, g_build_filename(folder, name, NULL), g_free));
    g_ptr_array_sort(paths, compare_names);
    for (guint i = 0; i < paths->len; i++)
        visit_entry(walk, paths->pdata[i]);
    g_array_set_size(walk.ignored, inherited);
}

Listing walk_folder(const char *folder, Report *report)
{
    Arena *arena = report->arena;
    Walk walk = {.report = report,
                 .top = folder,
                 .listing = {arena_list(arena), arena_list(arena), arena_list(arena)},
                 .ignored = arena_array(arena, sizeof(Glob)),
                 .tracked = arena_table(arena, g_str_hash, g_str_equal)};
    const char *root = path_find_above(folder, ".git", arena);
    if (root)
        start_tree(&walk, root, folder);
    visit_folder(walk, folder);
    return walk.listing;
}
