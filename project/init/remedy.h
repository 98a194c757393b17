/* The settings that might cure a compile error, the likeliest first. */
#ifndef CLVET_REMEDY_H
#define CLVET_REMEDY_H

#include "project/init/project.h"

#define GUESSED_SWITCH "guess: a switch"

typedef enum {
    REMEDY_DEFINE,
    REMEDY_PRELUDE,
    REMEDY_FOLDER,
    REMEDY_SKIP,
    REMEDY_TEMPLATES,
    REMEDY_KINDS
} RemedyKind;

typedef struct {
    RemedyKind kind;
    const char *name;  /* a macro with any parameters, an absolute path, or an include */
    const char *value; /* of a macro */
    const char
        *reason; /* for the reviewer: "guess: a type", "from host.c"; NULL if it is certain */
} Remedy;

/* What is being compiled. */
typedef struct {
    const Project *project;
    const char *path;
    const GPtrArray *files; /* it, its preludes and its includes */
    Arena *arena;
} Target;

/* Each returns an array of Remedies. */
GArray *remedies_for_name(const Target *target, const char *name, const Observation *error);
GArray *remedies_for_include(const Target *target, const char *name);

/* The switches that would select the lines that match `pattern`, or with NULL any lines. */
GArray *remedies_by_switch(const Target *target, const char *pattern);

/* guess.c: appends values for a macro, judging by its name and its uses. */
void remedies_guess(const Target *target, const char *name, const Observation *error,
                    GArray *remedies);

/* Appends a Remedy unless it is there. */
void remedies_add(GArray *remedies, Remedy remedy);

#endif
