/* A hover is a heading and a list. Its words are the report's, escaped so that `a[i] * b` in a
 * message stays text. */
#include "lsp/view.h"

#include "analyzer/support/printable.h"

#include <string.h>

typedef struct {
    const Client *client;
    Arena *arena;
    GString *text;
} Hover;

static void add_line(const Hover *hover, const char *bullet, const char *line)
{
    g_string_append(hover->text, bullet);
    for (; *line; line++) {
        if (hover->client->has_markdown && strchr("\\`*_[]<>&~|$", *line))
            g_string_append_c(hover->text, '\\');
        g_string_append_c(hover->text, *line);
    }
    g_string_append(hover->text, *bullet ? "\n" : "\n\n");
}

static const char *numbers_text(json_t *numbers, const char *separator, Arena *arena)
{
    const char *text = "";
    for (size_t i = 0; i < json_array_size(numbers); i++)
        text = arena_printf(arena, "%s%s%" JSON_INTEGER_FORMAT, text, i ? separator : "",
                            json_integer_value(json_array_get(numbers, i)));
    return text;
}

static const char *launch_text(json_t *launch, Arena *arena)
{
    const char *text =
        arena_printf(arena, "global size %s, local size %s",
                     numbers_text(json_object_get(launch, "global_size"), " x ", arena),
                     numbers_text(json_object_get(launch, "local_size"), " x ", arena));
    json_t *arguments = json_object_get(launch, "arguments");
    for (void *entry = json_object_iter(arguments); entry;
         entry = json_object_iter_next(arguments, entry)) {
        g_autofree char *value =
            json_dumps(json_object_iter_value(entry), JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
        text = arena_printf(arena, "%s, %s = %s", text, json_object_iter_key(entry), value);
    }
    return text;
}

static void describe_kernel(const Hover *hover, const KernelReport *kernel)
{
    Arena *arena = hover->arena;
    add_line(hover, "",
             arena_printf(arena, "kernel '%s': %s%s", kernel->name, verdict_name(kernel->verdict),
                          kernel->verdict == VERDICT_PROVED ? " " PROVED_OF : ""));
    json_t *required = json_object_get(kernel->details, "requires");
    for (size_t i = 0; i < json_array_size(required); i++)
        add_line(hover, "- requires: ",
                 json_string_value(json_object_get(json_array_get(required, i), "condition")));
    json_t *assumes = json_object_get(kernel->details, "assumes");
    json_t *launch = json_object_get(kernel->details, "launch");
    json_t *unreached = json_object_get(kernel->details, "unreached_lines");
    for (size_t i = 0; i < json_array_size(assumes); i++)
        add_line(hover, "- assumes: ", json_string_value(json_array_get(assumes, i)));
    if (launch)
        add_line(
            hover, "- ",
            arena_printf(arena, "best launch of %" JSON_INTEGER_FORMAT " tried: %s",
                         json_integer_value(json_object_get(kernel->details, "launches_tried")),
                         launch_text(launch, arena)));
    if (json_array_size(unreached))
        add_line(hover, "- lines that no launch reached: ", numbers_text(unreached, ", ", arena));
    g_string_append_c(hover->text, '\n');
}

static void describe_finding(const Hover *hover, const Finding *finding, const char *path)
{
    Arena *arena = hover->arena;
    add_line(hover, "", arena_printf(arena, "%s [%s]", finding->message, finding->rule->name));
    FOR_EACH (Remark, remark, finding->related) {
        const bool is_here = strcmp(remark->at.file, path) == 0;
        add_line(hover, "- ",
                 arena_printf(arena, "%s %u: %s",
                              is_here ? "line" : strrchr(remark->at.file, '/') + 1, remark->at.line,
                              remark->text));
    }
    for (guint i = 0; i < finding->notes->len; i++)
        add_line(hover, "- ", finding->notes->pdata[i]);
    g_string_append_c(hover->text, '\n');
}

static void describe_place(const Hover *hover, const Review *review, const char *path,
                           json_t *range)
{
    FOR_EACH_POINTER (KernelReport, kernel, review->report->kernels) {
        if (view_meets(hover->client, review->sources, kernel->at, path, range)) {
            review_prove(review, kernel);
            describe_kernel(hover, kernel);
        }
    }
    FOR_EACH_POINTER (const Finding, finding, review->report->findings)
        if (view_meets_finding(hover->client, review->sources, finding, path, range))
            describe_finding(hover, finding, path);
}

json_t *view_hover(const Client *client, const char *path, json_t *position)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) text = g_string_new(NULL);
    json_auto_t *range = json_pack("{sO sO}", "start", position, "end", position);
    for (guint i = 0; i < client->documents->len && !text->len; i++) {
        const Document *document = client->documents->pdata[i];
        if (document_is_settled(document))
            describe_place(&(const Hover){client, arena, text}, document->review, path, range);
    }
    if (!text->len)
        return NULL;
    return json_pack("{s{ss so}}", "contents", "kind",
                     client->has_markdown ? "markdown" : "plaintext", "value",
                     json_text(g_strchomp(text->str)));
}
