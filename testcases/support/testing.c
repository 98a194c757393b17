/* The tests' scratch folder and their ways to run clvet. */
#include "testcases/support/testing.h"

#include "cli/options.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <sys/wait.h>

int scratch_setup(void **state)
{
    Arena *arena = arena_new();
    const Scratch scratch = {arena,
                             arena_adopt(arena, g_dir_make_tmp("clvet-test-XXXXXX", NULL), g_free)};
    *state = arena_copy(arena, &scratch, 1, sizeof scratch);
    return scratch.folder ? 0 : -1;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *walk)
{
    return remove(path);
}

int scratch_teardown(void **state)
{
    const Scratch *scratch = *state;
    const int result = nftw(scratch->folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    arena_free(scratch->arena);
    return result;
}

static const char *absolute(const Scratch *scratch, const char *path)
{
    return arena_adopt(scratch->arena, g_canonicalize_filename(path, scratch->folder), g_free);
}

const char *scratch_write(const Scratch *scratch, const char *name, const char *text)
{
    const char *path = absolute(scratch, name);
    assert_int_equal(
        g_mkdir_with_parents(arena_adopt(scratch->arena, g_path_get_dirname(path), g_free), 0700),
        0);
    assert_true(g_file_set_contents(path, text, -1, NULL));
    return path;
}

const char *scratch_read(const Scratch *scratch, const char *path)
{
    char *text = NULL;
    if (!g_file_get_contents(absolute(scratch, path), &text, NULL, NULL))
        fail_msg("cannot read %s", path);
    return arena_adopt(scratch->arena, text, g_free);
}

Outcome scratch_run(const Scratch *scratch, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *programs = g_path_get_dirname(CLVET_PROGRAM);
    g_auto(GStrv) environment =
        g_environ_setenv(g_get_environ(), "PATH",
                         arena_printf(scratch->arena, "%s:%s", programs, g_getenv("PATH")), TRUE);
    environment = g_environ_unsetenv(g_environ_unsetenv(environment, "FORCE_COLOR"), "NO_COLOR");
    char *words[] = {"/bin/bash", "-c", command, NULL}, *out = NULL, *err = NULL;
    int status = 0;
    assert_true(g_spawn_sync(scratch->folder, words, environment, G_SPAWN_DEFAULT, NULL, NULL, &out,
                             &err, &status, NULL));
    return (Outcome){WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
                     arena_adopt(scratch->arena, out, g_free),
                     arena_adopt(scratch->arena, err, g_free)};
}

json_t *scratch_json(const Scratch *scratch, Outcome outcome)
{
    json_t *holder = arena_json_object(scratch->arena);
    if (json_object_set_new(holder, "", json_loads(outcome.out, 0, NULL)) != 0)
        fail_msg("not JSON:\n%s%s", outcome.out, outcome.err);
    return json_object_get(holder, "");
}

Report *scratch_check(const Scratch *scratch, const char *path, const char *options)
{
    Arena *arena = scratch->arena;
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) error = NULL;
    Options parsed = {0};
    Selection selection = selection_default();
    if (!g_shell_parse_argv(arena_printf(arena, "check %s", options), NULL, &words, &error) ||
        !options_parse(&parsed, &(Output){0}, &(const CommandLine){.name = "test"}, words, arena,
                       &error) ||
        !selection_apply(&selection, &parsed.selectors, &error))
        fail_msg("%s: %s", options, error->message);
    const Request request = {.sources =
                                 arena_adopt(arena, sources_new(), (GDestroyNotify)sources_free),
                             .path = absolute(scratch, path),
                             .build = parsed.build,
                             .facts = parsed.facts,
                             .kernels = (const char *const *)parsed.kernels};
    Report *report = report_new(arena);
    report_check(report, &request, &selection);
    report_merge(report);
    return report;
}
