/* One function for each method. The editor sends a file's whole text with every change. */
#include "lsp/server.h"

#include "lsp/rpc.h"

#include <string.h>

enum {
    DEBOUNCE_MILLISECONDS = 150,
    LONGEST_DEBOUNCE = 60000,
    SYNC_FULL = 1
};

/* The member at a path such as "params.textDocument.uri", or NULL. */
static json_t *member(json_t *json, const char *path)
{
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    for (char **key = keys; *key; key++)
        json = json_object_get(json, *key);
    return json;
}

static bool lists(json_t *array, const char *word)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (g_strcmp0(json_string_value(json_array_get(array, i)), word) == 0)
            return true;
    return false;
}

static Document *document_of(const Server *server, json_t *message)
{
    const char *uri = json_string_value(member(message, "params.textDocument.uri"));
    FOR_EACH_POINTER (Document, document, server->client.documents)
        if (g_strcmp0(document->uri, uri) == 0)
            return document;
    return NULL;
}

static void initialize(Server *server, json_t *message)
{
    Client *client = &server->client;
    json_t *can = member(message, "params.capabilities");
    json_t *debounce = member(message, "params.initializationOptions.debounce");
    client->counts_bytes = lists(member(can, "general.positionEncodings"), "utf-8");
    client->has_markdown = lists(member(can, "textDocument.hover.contentFormat"), "markdown");
    client->has_related =
        json_is_true(member(can, "textDocument.publishDiagnostics.relatedInformation"));
    client->has_actions =
        json_is_object(member(can, "textDocument.codeAction.codeActionLiteralSupport"));
    client->has_versioned_edits =
        json_is_true(member(can, "workspace.workspaceEdit.documentChanges"));
    server->debounce =
        G_TIME_SPAN_MILLISECOND * (json_is_integer(debounce)
                                       ? CLAMP(json_integer_value(debounce), 0, LONGEST_DEBOUNCE)
                                       : DEBOUNCE_MILLISECONDS);
    server->phase = PHASE_SERVING;
    /* The protocol allows these options only if the client takes actions as literals. */
    json_t *actions = client->has_actions
                          ? json_pack("{s[ss]}", "codeActionKinds", QUICK_FIX, FIX_ALL)
                          : json_false();
    rpc_reply(member(message, "id"),
              json_pack("{s{ss s{sb si} sb so} s{ss ss}}", "capabilities", "positionEncoding",
                        client->counts_bytes ? "utf-8" : "utf-16", "textDocumentSync", "openClose",
                        1, "change", SYNC_FULL, "hoverProvider", 1, "codeActionProvider", actions,
                        "serverInfo", "name", "clvet", "version", CLVET_VERSION));
}

static void shut_down(Server *server, json_t *message)
{
    while (server->questions->len)
        server_drop_question(server, 0, RPC_CANCELLED);
    for (guint i = 0; i < server->client.documents->len; i++)
        document_schedule(server->client.documents->pdata[i], 0);
    server->phase = PHASE_SHUT_DOWN;
    rpc_reply(member(message, "id"), NULL);
}

static void set_text(Server *server, Document *document, json_t *message, json_t *text,
                     gint64 delay)
{
    g_bytes_unref(document->text);
    document->text = g_bytes_new(json_string_value(text), json_string_length(text));
    document->version = json_integer_value(member(message, "params.textDocument.version"));
    server_invalidate(server, document->path, delay);
}

static void did_open(Server *server, json_t *message)
{
    json_t *item = member(message, "params.textDocument");
    const char *uri = json_string_value(member(item, "uri"));
    if (!uri || !json_is_string(member(item, "text")))
        return;
    Document *document = document_of(server, message);
    if (!document) {
        document = document_new(uri);
        g_ptr_array_add(server->client.documents, document);
    }
    document->is_opencl = g_strcmp0(json_string_value(member(item, "languageId")), "opencl") == 0;
    set_text(server, document, message, member(item, "text"), 0);
}

static void did_change(Server *server, json_t *message)
{
    Document *document = document_of(server, message);
    json_t *changes = member(message, "params.contentChanges");
    json_t *last = json_array_get(changes, json_array_size(changes) - 1);
    if (document && json_is_string(member(last, "text")) && !json_is_object(member(last, "range")))
        set_text(server, document, message, member(last, "text"), server->debounce);
}

static void did_close(Server *server, json_t *message)
{
    Document *document = document_of(server, message);
    if (!document)
        return;
    server_invalidate(server, document->path, 0);
    diagnostics_update(&server->client, document);
    g_ptr_array_remove(server->client.documents, document);
}

static void ask(Server *server, json_t *message, bool is_hover)
{
    const Question question = {message, document_of(server, message), is_hover, NULL};
    if (!json_is_object(member(message, is_hover ? "params.position" : "params.range"))) {
        rpc_fail(member(message, "id"), RPC_INVALID_PARAMS, "the request names no place");
    } else if (!question.document) {
        rpc_reply(member(message, "id"), NULL);
    } else {
        json_incref(message);
        g_ptr_array_add(server->questions, g_memdup2(&question, sizeof question));
    }
}

static void hover(Server *server, json_t *message)
{
    ask(server, message, true);
}

static void code_action(Server *server, json_t *message)
{
    ask(server, message, false);
}

static void cancel(Server *server, json_t *message)
{
    for (guint i = server->questions->len; i-- > 0;)
        if (json_equal(member(((Question *)server->questions->pdata[i])->request, "id"),
                       member(message, "params.id")))
            server_drop_question(server, i, RPC_CANCELLED);
}

static const struct {
    const char *name;
    void (*handle)(Server *server, json_t *message);
    bool is_request;
    Phase phase;
} methods[] = {
    {"initialize", initialize, true, PHASE_NEW},
    {"shutdown", shut_down, true, PHASE_SERVING},
    {"textDocument/didOpen", did_open, false, PHASE_SERVING},
    {"textDocument/didChange", did_change, false, PHASE_SERVING},
    {"textDocument/didClose", did_close, false, PHASE_SERVING},
    {"textDocument/hover", hover, true, PHASE_SERVING},
    {"textDocument/codeAction", code_action, true, PHASE_SERVING},
    {"$/cancelRequest", cancel, false, PHASE_SERVING},
};

void server_handle(Server *server, json_t *message)
{
    json_t *id = member(message, "id");
    const char *name = json_string_value(member(message, "method"));
    if (!name) {
        if (!member(message, "result") && !member(message, "error"))
            rpc_fail(id, RPC_INVALID_REQUEST, "the message has no method");
        return;
    }
    server->has_exited = strcmp(name, "exit") == 0;
    size_t i = 0;
    while (i < G_N_ELEMENTS(methods) && strcmp(methods[i].name, name) != 0)
        i++;
    const bool is_known = i < G_N_ELEMENTS(methods) && methods[i].is_request == (id != NULL);
    if (is_known && methods[i].phase == server->phase)
        methods[i].handle(server, message);
    else if (id && server->phase == PHASE_NEW)
        rpc_fail(id, RPC_NOT_INITIALIZED, "'initialize' must come first");
    else if (id && (is_known || server->phase == PHASE_SHUT_DOWN))
        rpc_fail(id, RPC_INVALID_REQUEST, "the request comes too late");
    else if (id)
        rpc_fail(id, RPC_METHOD_NOT_FOUND, "no such method");
}
