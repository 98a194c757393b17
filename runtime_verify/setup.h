/* An experiment's launches, what they touch, and their arguments. */
#ifndef CLVET_SETUP_H
#define CLVET_SETUP_H

#include "analyzer/engine/run.h"
#include "runtime_verify/experiment.h"

typedef struct {
    Launch launch;
    Reach *reach; /* for each object */
    bool *noisy;  /* for each input: no address or branch reads it, so it gets varied values */
    Run run;
    Machine *machine;
} Setup;

/* NULL with an error if its buffers would be too large. */
Setup *setup_new(const Subject *subject, const Launch *launch, GError **error);

/* A launch of many more work-items that has no other faults; NULL if none is known. */
Setup *setup_scaled(const Subject *subject, const Setup *base);

/* A repeatable number from 0 to 1. */
double noise(uint64_t seed, uint64_t index);

/* The file that holds an object's contents, or NULL. */
GBytes *subject_input(const Subject *subject, const Object *object);

typedef struct {
    Targets whole;             /* the buffers to compare */
    const Observation *spot;   /* one element to compare as well, or NULL */
    const Observation *beyond; /* an overrun to lay a guard zone for, or NULL */
} Watch;

/* arguments.c: a new reference; NULL with an error if an argument cannot be made up. */
json_t *arguments_describe(const Subject *subject, const Setup *setup, const Watch *watch,
                           GError **error);

#endif
