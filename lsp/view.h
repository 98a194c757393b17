/* An analysis in the protocol's terms. Functions that return JSON return a new reference. */
#ifndef CLVET_VIEW_H
#define CLVET_VIEW_H

#include "driver/fix/fix.h"
#include "lsp/document.h"

/* What was agreed with the editor, and what it has open. */
typedef struct {
    GPtrArray *documents;
    bool counts_bytes; /* columns are in UTF-8, not UTF-16 */
    bool has_markdown, has_related, has_actions, has_versioned_edits;
} Client;

/* places.c */

Document *client_document(const Client *client, const char *path);

/* The editor's own spelling, if it has the file open. */
json_t *view_uri(const Client *client, const char *path);

json_t *view_range(const Client *client, Sources *sources, Position at);

/* Whether the range of a place meets an LSP Range in the file at `path`. */
bool view_meets(const Client *client, Sources *sources, Position at, const char *path,
                json_t *range);

/* The same for either access of a finding. */
bool view_meets_finding(const Client *client, Sources *sources, const Finding *finding,
                        const char *path, json_t *range);

/* diagnostics.c */

json_t *view_diagnostic(const Client *client, Sources *sources, const Finding *finding);

/* Replaces a document's diagnostics with those of its review, or with none if it has no review, and
 * publishes each file that they are or were in. */
void diagnostics_update(const Client *client, Document *document);

/* hover.c: NULL if there is nothing to say at an LSP Position. */
json_t *view_hover(const Client *client, const char *path, json_t *position);

#endif
