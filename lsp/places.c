/* A range covers the expression that the terminal would underline. */
#include "lsp/view.h"

#include "analyzer/source/span.h"
#include "analyzer/support/byte_order_mark.h"

#include <string.h>

typedef struct {
    json_int_t line, start, end;
} Stretch;

Document *client_document(const Client *client, const char *path)
{
    FOR_EACH_POINTER (Document, document, client->documents)
        if (strcmp(document->path, path) == 0)
            return document;
    return NULL;
}

json_t *view_uri(const Client *client, const char *path)
{
    const Document *document = client_document(client, path);
    g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
    return json_string(document ? document->uri : uri);
}

static json_int_t count_units(const Client *client, const char *text, size_t length)
{
    if (client->counts_bytes)
        return (json_int_t)length;
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    glong units = 0;
    g_free(g_utf8_to_utf16(valid, -1, NULL, &units, NULL));
    return units;
}

static Stretch stretch_at(const Client *client, Sources *sources, Position at)
{
    g_autofree char *line = sources_line(sources, at.file, at.line);
    if (!line)
        return (Stretch){0};
    const Span span = span_at(line, at.column);
    /* A byte-order mark counts only if the editor sent it. */
    const bool has_mark = at.line == 1 && client_document(client, at.file) &&
                          sources_offset(sources, (Position){at.file, 1, 1});
    const json_int_t mark =
        has_mark ? count_units(client, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) : 0;
    return (Stretch){at.line - 1, mark + count_units(client, line, span.start),
                     mark + count_units(client, line, span.end)};
}

json_t *view_range(const Client *client, Sources *sources, Position at)
{
    const Stretch stretch = stretch_at(client, sources, at);
    return json_pack("{s{sI sI} s{sI sI}}", "start", "line", stretch.line, "character",
                     stretch.start, "end", "line", stretch.line, "character", stretch.end);
}

static int compare_to(json_t *position, json_int_t line, json_int_t column)
{
    const json_int_t own_line = json_integer_value(json_object_get(position, "line")),
                     own_column = json_integer_value(json_object_get(position, "character"));
    if (own_line != line)
        return own_line < line ? -1 : 1;
    return (own_column > column) - (own_column < column);
}

bool view_meets(const Client *client, Sources *sources, Position at, const char *path,
                json_t *range)
{
    if (g_strcmp0(at.file, path) != 0)
        return false;
    const Stretch own = stretch_at(client, sources, at);
    return compare_to(json_object_get(range, "start"), own.line, own.end) <= 0 &&
           compare_to(json_object_get(range, "end"), own.line, own.start) >= 0;
}

bool view_meets_finding(const Client *client, Sources *sources, const Finding *finding,
                        const char *path, json_t *range)
{
    return view_meets(client, sources, finding->at, path, range) ||
           (finding->related->len &&
            view_meets(client, sources, g_array_index(finding->related, Remark, 0).at, path,
                       range));
}
