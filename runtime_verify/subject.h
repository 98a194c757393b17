/* The inside of building experiments, which happens while a kernel's model is alive.
 *
 *   source.c      one self-contained text          taint.c       what a fault can change
 *   setup.c       launches, and what they touch    draft.c       programs and schedules
 *   arguments.c   arguments and their contents     experiment.c  the experiment for a finding
 *   probes.c      runs other than schedules */
#ifndef CLVET_SUBJECT_H
#define CLVET_SUBJECT_H

#include "analyzer/engine/run.h"
#include "rules/launch_json.h"
#include "runtime_verify/experiment.h"

/* source.c: the file with its macros, preludes and includes. Conditions are left to the device's
 * compiler, and `#line` keeps each line's number and its file's source_label(). */
const char *source_flatten(Sources *sources, const Program *program, Arena *arena, GError **error);
const char *source_label(const char *path, Arena *arena);

/* taint.c */
typedef struct {
    const Flow *flow;
    bool *registers, *blocks; /* a block is tainted if whether it runs is */
    Targets objects;
} Taint;

Taint taint_new(const Flow *flow, Arena *arena);
void taint_add_fault(Taint *taint, const Observation *seen);
void taint_add_atomic_order(Taint *taint);
void taint_add_results(Taint *taint, const Instr *instr);
void taint_spread(Taint *taint);

/* setup.c */
typedef struct {
    Launch launch;
    Reach *reach; /* for each object */
    bool *noisy;  /* for each input: nothing hangs on it, so it is given telling values */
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

/* arguments.c */
typedef struct {
    Targets whole;             /* the buffers to compare */
    const Observation *spot;   /* one element to compare as well, or NULL */
    const Observation *beyond; /* an overrun to lay a guard zone for, or NULL */
} Watch;

/* A new reference; NULL with an error if an argument cannot be made up. */
json_t *arguments_describe(const Subject *subject, const Setup *setup, const Watch *watch,
                           GError **error);

/* draft.c */
typedef struct {
    const Subject *subject;
    const Setup *setup;
    Watch watch;
    json_t *json; /* dies with the arena */
} Draft;

bool draft_start(Draft *draft, const Subject *subject, const Launch *launch, Watch watch,
                 GError **error);

/* Adds a program, and returns it for more fields. It has the user's switches, but for those that
 * loosen floating point unless `loose`. */
json_t *draft_program(const Draft *draft, const char *name, const char *prelude,
                      const char *options, bool loose);

/* Adds a run of the first launch to "runs" or "simulator_runs", and returns it for more fields. */
json_t *draft_run(const Draft *draft, const char *list, const char *program, const char *name);

/* Whether all work-groups have one size, as ids that a prelude derives assume. */
bool draft_is_uniform(const Draft *draft);

/* Adds runs that a correct kernel cannot tell apart. With `poisons`, local memory and guard zones
 * vary as well as the schedule. */
void draft_schedules(const Draft *draft, bool poisons);

/* Has Oclgrind run the kernel and look for these Observations, which are of one kind. */
void draft_simulate(const Draft *draft, const GPtrArray *faults);

/* OpenCL C: the one of three values for dimension `d`; and the ids that follow from a prelude's own
 * local and group ids. */
const char *size_by_dimension(const uint64_t values[3], Arena *arena);
const char *derived_ids(const Launch *launch, Arena *arena);

/* probes.c: each adds runs, unless they would prove nothing for this kernel. */
bool probe_barrier(const Draft *draft, const Observation *seen);
void probe_wait(const Draft *draft);
void probe_writers(const Draft *draft, const Observation *seen);

#endif
