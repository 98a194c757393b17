/* An open file, and its latest analysis. */
#ifndef CLVET_LSP_DOCUMENT_H
#define CLVET_LSP_DOCUMENT_H

#include "driver/worker.h"

typedef struct {
    Arena *arena;
    Sources *sources; /* with the open files as they were at the start */
    Report *report;
    GArray *jobs;
    guint started;            /* how many of the jobs */
    Worker worker;            /* for the last of those; its `received` is NULL if none runs */
    GPtrArray *paths;         /* of all that a change to which calls for another analysis */
    guint stamp;              /* of their state on disk */
    GHashTable *proofs_tried; /* KernelReport */
} Review;

/* Tries, once, to raise a verdict to `proved`. Diagnostics do not wait for this; a hover does. */
void review_prove(const Review *review, KernelReport *kernel);

typedef struct {
    char *uri, *path;
    GBytes *text;
    json_int_t version;
    bool is_opencl;      /* the editor says so */
    gint64 due;          /* when to analyse it, in monotonic microseconds; 0 if that has begun */
    Review *review;      /* NULL while it is due */
    json_t *diagnostics; /* of the last analysis that ended: URI to array */
} Document;

Document *document_new(const char *uri);
void document_free(Document *document);

/* Ends and forgets its analysis, and asks for another. */
void document_schedule(Document *document, gint64 due);

/* Starts to analyse it, with all the open `documents` laid over the disk. */
void document_start(Document *document, const GPtrArray *documents, char **allowed);

/* Call it after document_start() and whenever the worker's pipe is readable. Returns true when the
 * report has become complete. */
bool document_advance(Document *document);

bool document_is_running(const Document *document);
bool document_is_settled(const Document *document);
bool document_reads(const Document *document, const char *path);
bool document_is_stale_on_disk(const Document *document);

#endif
