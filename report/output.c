/* Text is built whole and written once, so that one check covers every failure to write it. */
#include "report/output.h"

#include "driver/fix/diff.h"
#include "project/replace.h"

#include <errno.h>
#include <unistd.h>

static bool is_set(const char *variable)
{
    const char *value = g_getenv(variable);
    return value && *value;
}

/* For text that goes to the file at `path`, or else to `stream`. */
static bool wants_colour(const Output *output, const char *path, FILE *stream)
{
    if (output->colour != COLOUR_AUTO)
        return output->colour == COLOUR_ALWAYS;
    return !path && !is_set("NO_COLOR") &&
           (is_set("FORCE_COLOR") ||
            (isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0));
}

int output_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) line = g_string_new("clvet: error: ");
    append_printable(line, message, -1);
    fprintf(stderr, "%s\n", line->str);
    return EXIT_TROUBLE;
}

static int write_text(const GString *text, const char *path, FILE *stream)
{
    g_autoptr(GError) error = NULL;
    if (path)
        return file_replace(path, text->str, text->len, &error)
                   ? EXIT_CLEAN
                   : output_error("%s", error->message);
    return fwrite(text->str, 1, text->len, stream) == text->len && fflush(stream) == 0
               ? EXIT_CLEAN
               : output_error("cannot write the output: %s", g_strerror(errno));
}

int output_text(const GString *text)
{
    return write_text(text, NULL, stdout);
}

void output_notes(const GPtrArray *notes)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < notes->len; i++)
        append_printable_line(g_string_append(text, "clvet: note: "), notes->pdata[i]);
    fputs(text->str, stderr);
}

int output_report(const Output *output, Inputs *inputs, bool fails, FILE *stream)
{
    const Report *report = inputs->workspace.report;
    g_autoptr(GString) out = g_string_new(NULL);
    Presentation how = {inputs->workspace.sources, display_new(output->given, report->arena),
                        inputs_summary(inputs, report->arena), wants_colour(output, NULL, stderr),
                        output->verbose};
    format_problems(report, &how, out);
    fputs(out->str, stderr);
    how.colour = wants_colour(output, output->path, stream);
    output->format->write(report, &how, g_string_truncate(out, 0));
    if (write_text(out, output->path, stream) != EXIT_CLEAN || report_failed(report))
        return EXIT_TROUBLE;
    return fails && !output->exit_zero ? EXIT_FINDINGS : EXIT_CLEAN;
}

static int write_diff(const Output *output, const Presentation *how, const GArray *originals)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) out = g_string_new(NULL);
    FOR_EACH (Change, original, originals) {
        const Diff diff = diff_new(original->text, sources_read(how->sources, original->path, NULL),
                                   false, arena);
        diff_append(&diff, display_path(how->display, original->path),
                    wants_colour(output, output->path, stdout), out);
    }
    return write_text(out, output->path, stdout);
}

int output_fixes(const Output *output, const Report *report, Sources *sources,
                 const FixSummary *fixes, bool as_diff)
{
    const Presentation how = {sources, display_new(output->given, report->arena),
                              .colour = wants_colour(output, NULL, stderr)};
    FOR_EACH (Remark, failure, fixes->failures)
        if (failure->at.file)
            output_error("cannot fix %s: %s", display_path(how.display, failure->at.file),
                         failure->text);
        else
            output_error("%s", failure->text);
    const int status = as_diff ? write_diff(output, &how, fixes->originals) : EXIT_CLEAN;
    if (as_diff && report_failed(report)) { /* no report follows that would say why */
        g_autoptr(GString) text = g_string_new(NULL);
        format_problems(report, &how, text);
        format_compile_errors(report, &how, text);
        fputs(text->str, stderr);
        return output_error("not everything could be checked");
    }
    if (status != EXIT_CLEAN || fixes->failures->len)
        return EXIT_TROUBLE;
    const guint files = fixes->originals->len, found = report->findings->len;
    if (found)
        fprintf(stderr, "%s %u of %u finding%s, in %u file%s\n", as_diff ? "would fix" : "fixed",
                fixes->cured, found, found == 1 ? "" : "s", files, files == 1 ? "" : "s");
    return files && !(as_diff && output->exit_zero) ? EXIT_FINDINGS : EXIT_CLEAN;
}
