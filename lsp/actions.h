/* Answers a request for code actions, with a worker that searches for fixes. */
#ifndef CLVET_ACTIONS_H
#define CLVET_ACTIONS_H

#include "lsp/view.h"

#define QUICK_FIX "quickfix"
#define FIX_ALL "source.fixAll.clvet"

typedef struct {
    FixOrder order;
    Arena *arena;
    const Client *client;
    const Review *review; /* the search must be ended before this is freed */
    Worker worker;
    json_t *id;
} ActionSearch;

/* Returns NULL if the request has been answered already, as there is nothing to fix. */
ActionSearch *actions_start(const Client *client, const char *path, json_t *request);

/* Answers the request if the worker has ended, and frees the search in any case. */
void actions_end(ActionSearch *search);

#endif
