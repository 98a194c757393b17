/* GitHub's workflow commands, one line each, which become annotations on a pull request. */
#include "report/format.h"

#include "report/repository.h"

#include <string.h>

/* The runner decodes just these, and more in a property than in the message. */
#define IN_MESSAGE "%\r\n"
#define IN_PROPERTY IN_MESSAGE ":,"

typedef struct {
    const Presentation *how;
    const char *root;
    Arena *arena;
    GString *out;
} Annotator;

static void append_escaped(GString *out, const char *text, const char *special)
{
    g_autoptr(GString) escaped = g_string_new(NULL);
    for (; *text; text++)
        if (strchr(special, *text))
            g_string_append_printf(escaped, "%%%02X", *text);
        else
            g_string_append_c(escaped, *text);
    append_printable(out, escaped->str, -1);
}

/* The log shows only the message, so that repeats the place. */
static const char *with_place(const Annotator *to, Position at, const char *text)
{
    const char *path = at.file ? repository_path(to->root, at.file, to->arena) : "clvet";
    return at.line ? arena_printf(to->arena, "%s:%u:%u: %s", path, at.line, at.column, text)
                   : arena_printf(to->arena, "%s: %s", path, text);
}

static void annotate(const Annotator *to, Severity severity, const char *title, Remark remark)
{
    const Position at = remark.at;
    g_string_append_printf(to->out, "::%s ", severity_name(severity));
    if (at.file) {
        g_string_append(to->out, "file=");
        append_escaped(to->out, repository_path(to->root, at.file, to->arena), IN_PROPERTY);
        g_string_append_c(to->out, ',');
    }
    if (at.line) {
        const Span columns = display_columns(to->how->sources, at);
        g_string_append_printf(to->out, "line=%u,col=%zu,endLine=%u,endColumn=%zu,", at.line,
                               columns.start, at.line, columns.end);
    }
    g_string_append_printf(to->out, "title=clvet (%s)::", title);
    append_escaped(to->out, with_place(to, at, remark.text), IN_MESSAGE);
    g_string_append_c(to->out, '\n');
}

void format_github(const Report *report, const Presentation *how, GString *out)
{
    g_autoptr(Arena) arena = arena_new();
    const Annotator to = {how, repository_root(".", ".", arena), arena, out};
    FOR_EACH (Remark, problem, report->problems)
        annotate(&to, SEVERITY_ERROR, "not checked", *problem);
    FOR_EACH_POINTER (const Finding, finding, report->findings) {
        g_autoptr(GString) text = g_string_new(finding->message);
        FOR_EACH (Remark, remark, finding->related)
            g_string_append_printf(text, "\n%s", with_place(&to, remark->at, remark->text));
        for (guint n = 0; n < finding->notes->len; n++)
            g_string_append_printf(text, "\n%s", (const char *)finding->notes->pdata[n]);
        annotate(&to, finding->severity, finding->rule->name, (Remark){finding->at, text->str});
    }
}
