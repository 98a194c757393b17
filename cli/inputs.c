/* A file that is named is checked whatever its suffix; a folder gives its kernel files. */
#include "cli/inputs.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    Report *report;
    GPtrArray *files;
    GHashTable *known;
} Finder;

static void add(const Finder *finder, const char *path)
{
    char *copy = arena_strdup(finder->report->arena, path);
    if (g_hash_table_add(finder->known, copy))
        g_ptr_array_add(finder->files, copy);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void walk(const Finder *finder, const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing) {
        report_add_problem(finder->report, (Position){.file = folder}, g_strerror(errno));
        return;
    }
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing))
        if (name[0] != '.')
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, compare_names);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (g_regex_match_simple("\\.(cl|opencl|clcpp)\\z", path, G_REGEX_RAW, 0))
                add(finder, path);
        } else if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
            walk(finder, path);
        }
    }
}

static void read_stdin(const Finder *finder, Sources *sources, const char *path)
{
    GByteArray *bytes = g_byte_array_new();
    guint8 chunk[BUFSIZ];
    while (!feof(stdin) && !ferror(stdin) && bytes->len <= MAX_SOURCE_BYTES)
        g_byte_array_append(bytes, chunk, (guint)fread(chunk, 1, sizeof chunk, stdin));
    g_autoptr(GBytes) text = g_byte_array_free_to_bytes(bytes);
    if (ferror(stdin) || g_bytes_get_size(text) > MAX_SOURCE_BYTES) {
        report_add_problem(finder->report, (Position){.file = path},
                           ferror(stdin) ? g_strerror(errno) : "larger than the limit of 64 MiB");
        return;
    }
    sources_overlay(sources, path, text);
    add(finder, path);
}

GPtrArray *inputs_find(char **paths, Sources *sources, Report *report)
{
    const Finder finder = {report, arena_list(report->arena),
                           arena_table(report->arena, g_str_hash, g_str_equal)};
    char *here[] = {".", NULL};
    for (char **given = *paths ? paths : here; *given; given++) {
        const bool is_stdin = strcmp(*given, "-") == 0;
        g_autofree char *path = g_canonicalize_filename(is_stdin ? STDIN_NAME : *given, NULL);
        if (is_stdin && !g_hash_table_contains(finder.known, path))
            read_stdin(&finder, sources, path);
        else if (g_file_test(path, G_FILE_TEST_IS_DIR))
            walk(&finder, path);
        else
            add(&finder, path);
    }
    return finder.files;
}
