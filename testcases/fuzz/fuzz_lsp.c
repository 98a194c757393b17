/* The framing of the Language Server Protocol. However the pipe cuts the input up, the same
 * messages must come out, and each must come out again when it is framed anew. */
#include "testcases/fuzz/fuzz.h"

#include "lsp/rpc.h"

#include <stdlib.h>

static json_t *receive(const char *data, size_t size, size_t chunk)
{
    json_t *messages = json_array();
    g_autoptr(GString) input = g_string_new(NULL);
    for (size_t at = 0; at < size; at += chunk) {
        g_string_append_len(input, data + at, (gssize)MIN(chunk, size - at));
        for (json_t *message = NULL; (message = rpc_next(input));)
            json_array_append_new(messages, message);
    }
    return messages;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    json_auto_t *whole = receive((const char *)data, size, size);
    json_auto_t *cut = receive((const char *)data, size, 1 + size / (2 + size % 7));
    REQUIRE(json_equal(whole, cut));
    g_autoptr(GString) framed = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(whole); i++) {
        char *text = json_dumps(json_array_get(whole, i), JSON_COMPACT);
        g_string_append_printf(framed, "Content-Length: %zu\r\n\r\n%s", strlen(text), text);
        free(text);
    }
    json_auto_t *again = receive(framed->str, framed->len, framed->len);
    REQUIRE(json_equal(whole, again));
    return 0;
}
