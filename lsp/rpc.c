/* Only Content-Length matters in a header. Whatever precedes it is dropped, which also finds the
 * next message after one whose length was wrong. */
#include "lsp/rpc.h"

#include "analyzer/source/sources.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HEADER "(?i)Content-Length: *(\\d+) *\\r\\n(?:Content-Type:.*\\n)?\\r\\n"
#define LONE_SURROGATE "(?i)\\\\(\\\\|ud[89ab]..\\\\ud[c-f]..)(*SKIP)(*FAIL)|\\\\ud[89a-f].."

enum {
    LONGEST_HEADER = 1024,
    LONGEST_MESSAGE = 2 * MAX_SOURCE_BYTES
};

bool rpc_read(GString *input)
{
    char chunk[1 << 16];
    const ssize_t count = read(STDIN_FILENO, chunk, sizeof chunk);
    if (count > 0)
        g_string_append_len(input, chunk, count);
    return count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
}

/* Where the first message's body starts; 0 if there is no whole header. */
static size_t find_body(const GString *input, guint64 *length)
{
    g_autoptr(GRegex) header = g_regex_new(HEADER, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int digits = 0, body = 0;
    if (!g_regex_match_full(header, input->str, (gssize)input->len, 0, 0, &match, NULL))
        return 0;
    g_match_info_fetch_pos(match, 0, NULL, &body);
    g_match_info_fetch_pos(match, 1, &digits, NULL);
    *length = g_ascii_strtoull(input->str + digits, NULL, 10);
    return (size_t)body;
}

/* An editor's buffer may hold stray bytes or half of a surrogate pair, which Jansson refuses. */
static json_t *parse(const char *body, size_t length)
{
    json_t *message = json_loadb(body, length, JSON_ALLOW_NUL, NULL);
    if (message)
        return message;
    g_autoptr(GRegex) half = g_regex_new(LONE_SURROGATE, 0, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(body, (gssize)length);
    g_autofree char *whole = g_regex_replace_literal(half, valid, -1, 0, "\\ufffd", 0, NULL);
    return json_loads(whole, JSON_ALLOW_NUL, NULL);
}

json_t *rpc_next(GString *input)
{
    guint64 length = 0;
    for (size_t body = 0; (body = find_body(input, &length));) {
        const bool fits = length <= LONGEST_MESSAGE;
        if (fits && input->len - body < length)
            return NULL;
        json_t *message = fits ? parse(input->str + body, length) : NULL;
        /* A length that was too great has swallowed the start of the next message. */
        g_string_erase(input, 0, (gssize)(body + (message ? length : 0)));
        if (message)
            return message;
        rpc_fail(NULL, RPC_PARSE_ERROR,
                 fits ? "the message is not JSON" : "the message is too long");
    }
    if (input->len > LONGEST_HEADER)
        g_string_erase(input, 0, (gssize)(input->len - LONGEST_HEADER));
    return NULL;
}

static void send_message(json_t *message)
{
    json_object_set_new(message, "jsonrpc", json_string("2.0"));
    char *text = json_dumps(message, JSON_COMPACT);
    if (text)
        printf("Content-Length: %zu\r\n\r\n%s", strlen(text), text);
    fflush(stdout);
    free(text);
    json_decref(message);
}

void rpc_reply(json_t *id, json_t *result)
{
    send_message(json_pack("{sO? so?}", "id", id, "result", result));
}

void rpc_fail(json_t *id, int code, const char *message)
{
    send_message(json_pack("{sO? s{si ss}}", "id", id, "error", "code", code, "message", message));
}

void rpc_notify(const char *method, json_t *params)
{
    send_message(json_pack("{ss so}", "method", method, "params", params));
}
