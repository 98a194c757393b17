/* JSON-RPC messages on standard input and output, framed as the Language Server Protocol says. */
#ifndef CLVET_RPC_H
#define CLVET_RPC_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_NOT_INITIALIZED = -32002,
    RPC_CANCELLED = -32800,
    RPC_CONTENT_MODIFIED = -32801,
    RPC_REQUEST_FAILED = -32803,
};

/* Appends what standard input has. Returns false at its end. */
bool rpc_read(GString *input);

/* Takes the next whole message out of `input`; NULL if there is none yet. One that is malformed is
 * answered with an error and passed over. */
json_t *rpc_next(GString *input);

/* These take over `result` and `params`. A NULL result or id is sent as null. */
void rpc_reply(json_t *id, json_t *result);
void rpc_fail(json_t *id, int code, const char *message);
void rpc_notify(const char *method, json_t *params);

#endif
