/* Finds fixes in a worker, for the command line and for the language server alike. */
#ifndef CLVET_FIX_H
#define CLVET_FIX_H

#include "driver/fix/cure.h"

/* A reported finding, with the key that it had before anything was patched. */
typedef struct {
    const Finding *finding;
    const char *key;
} KeyedFinding;

typedef struct {
    FixScope scope;
    GArray *findings;
    bool offers_each; /* every kind of cure for each finding, each on its own */
    bool cures_all;   /* one fix that changes the code for as many findings as it can */
} FixOrder;

typedef struct {
    const char *path;
    GBytes *text;
} Change;

typedef struct {
    const char *title;
    CureKind kind;
    const Finding *finding; /* NULL for the one that cures all */
    guint cured;            /* how many findings */
    GArray *changes;        /* Change */
} Fix;

void fix_order_add(FixOrder *order, const Finding *finding, Sources *sources, Arena *arena);

/* The `run` of a Task whose context starts with a FixOrder. */
GBytes *fixes_encode(const Job *job, void *order);

/* An array of Fixes. */
GArray *fixes_decode(GBytes *bytes, const FixOrder *order, Arena *arena);

#endif
