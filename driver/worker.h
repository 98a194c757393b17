/* Runs each job in a forked process under memory and time limits, so that a crash or a runaway
 * costs one file. */
#ifndef CLVET_WORKER_H
#define CLVET_WORKER_H

#include "project/job.h"

typedef struct {
    const Job *job;
    GPid pid;
    int pipe; /* readable when worker_read() has something to do */
    GByteArray *received;
    int status;
} Worker;

/* A worker that could not start has ended at once, and worker_collect() says why. */
Worker worker_start(const Job *job);

/* In a worker that analyses its file again and again, gives the next analysis the whole time limit.
 */
void worker_renew_limit(const Job *job);

/* Returns false once the worker has ended. */
bool worker_read(Worker *worker);

/* Adds an ended worker's results, or the reason that it has none, to `report`, and releases it.
 * With no report, ends a worker that still runs and discards its results. */
void worker_collect(Worker *worker, Report *report);

/* Runs an array of Jobs, `at_once` at a time, and adds their results in the array's order. Shows
 * progress if standard error is a terminal. */
void workers_run(GArray *jobs, unsigned at_once, Report *report);

/* The two halves of workers_run(), for a task that adds to it. `context` is the Report. */
Report *worker_check(const Job *job);
void worker_take_report(Job *job, GBytes *result, const char *failure, void *context);

/* Something else to do with each job. `run` is called in the worker. `take` is called in the
 * array's order, with what `run` returned or else the reason that there is nothing. */
typedef struct {
    const char *label; /* of the progress line */
    GBytes *(*run)(const Job *job, void *context);
    void (*take)(Job *job, GBytes *result, const char *failure, void *context);
    void *context;
    GBytes *(*recall)(const Job *job, void *context); /* optional: a result that needs no worker */
} Task;

void workers_map(GArray *jobs, unsigned at_once, const Task *task);

/* worker_start() and worker_collect() for a task. With no context, the result is discarded. */
Worker worker_start_task(const Job *job, const Task *task);
void worker_finish(Worker *worker, Job *job, const Task *task);

#endif
