/* Several open files can have findings in one header, so what is published for a file is the union
 * of what each of them found there. */
#include "lsp/view.h"

#include "analyzer/support/printable.h"
#include "lsp/rpc.h"

#include <string.h>

enum {
    LSP_ERROR = 1,
    LSP_WARNING = 2
};

static json_t *plain_diagnostic(const Client *client, Sources *sources, Position at,
                                const char *message)
{
    return json_pack("{so si ss so}", "range", view_range(client, sources, at), "severity",
                     LSP_ERROR, "source", "clvet", "message", json_text(message));
}

json_t *view_diagnostic(const Client *client, Sources *sources, const Finding *finding)
{
    json_t *diagnostic = plain_diagnostic(client, sources, finding->at, finding->message);
    json_object_set_new(diagnostic, "code", json_string(finding->rule->name));
    if (finding->severity == SEVERITY_WARNING)
        json_object_set_new(diagnostic, "severity", json_integer(LSP_WARNING));
    json_auto_t *related = json_array();
    FOR_EACH (Remark, remark, finding->related)
        json_array_append_new(related, json_pack("{s{so so} so}", "location", "uri",
                                                 view_uri(client, remark->at.file), "range",
                                                 view_range(client, sources, remark->at), "message",
                                                 json_text(remark->text)));
    if (client->has_related)
        json_object_set(diagnostic, "relatedInformation", related);
    return diagnostic;
}

static void add(const Client *client, json_t *by_uri, const char *path, json_t *diagnostic)
{
    json_auto_t *uri = view_uri(client, path);
    const char *key = json_string_value(uri);
    if (!json_object_get(by_uri, key))
        json_object_set_new(by_uri, key, json_array());
    json_array_append_new(json_object_get(by_uri, key), diagnostic);
}

/* A file that is not checked because of another must not look clean. */
static void add_pointer(const Client *client, const Document *document, Remark cause)
{
    const Review *review = document->review;
    add(client, document->diagnostics, document->path,
        plain_diagnostic(client, review->sources, (Position){document->path, 1, 1},
                         arena_printf(review->arena, "%s:%u: %s", cause.at.file,
                                      MAX(cause.at.line, 1), cause.text)));
}

static void collect(const Client *client, const Document *document)
{
    const Review *review = document->review;
    Remark elsewhere = {0};
    FOR_EACH (Remark, problem, review->report->problems) {
        const Position at = {problem->at.file ? problem->at.file : document->path,
                             MAX(problem->at.line, 1), problem->at.column};
        add(client, document->diagnostics, at.file,
            plain_diagnostic(client, review->sources, at, problem->text));
        if (!elsewhere.text && strcmp(at.file, document->path) != 0)
            elsewhere = *problem;
    }
    FOR_EACH_POINTER (const Finding, finding, review->report->findings) {
        add(client, document->diagnostics, finding->at.file,
            view_diagnostic(client, review->sources, finding));
        if (!elsewhere.text && finding->rule == &rule_compile_error &&
            strcmp(finding->at.file, document->path) != 0)
            elsewhere = (Remark){finding->at, finding->message};
    }
    if (elsewhere.text)
        add_pointer(client, document, elsewhere);
}

static bool repeats(json_t *list, json_t *diagnostic)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *known = json_array_get(list, i);
        if (json_equal(json_object_get(known, "range"), json_object_get(diagnostic, "range")) &&
            json_equal(json_object_get(known, "message"), json_object_get(diagnostic, "message")))
            return true;
    }
    return false;
}

static void publish(const Client *client, const char *uri)
{
    json_t *all = json_array();
    json_t *params = json_pack("{ss so}", "uri", uri, "diagnostics", all);
    FOR_EACH_POINTER (const Document, document, client->documents) {
        json_t *own = json_object_get(document->diagnostics, uri);
        for (size_t i = 0; i < json_array_size(own); i++)
            if (!repeats(all, json_array_get(own, i)))
                json_array_append(all, json_array_get(own, i));
        if (strcmp(document->uri, uri) == 0 && document_is_settled(document))
            json_object_set_new(params, "version", json_integer(document->version));
    }
    rpc_notify("textDocument/publishDiagnostics", params);
}

void diagnostics_update(const Client *client, Document *document)
{
    json_auto_t *touched = document->diagnostics ? document->diagnostics : json_object();
    document->diagnostics = json_pack("{s[]}", document->uri);
    if (document->review)
        collect(client, document);
    json_object_update(touched, document->diagnostics);
    for (void *entry = json_object_iter(touched); entry;
         entry = json_object_iter_next(touched, entry))
        publish(client, json_object_iter_key(entry));
}
