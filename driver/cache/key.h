/* The name of a job's entry in the cache. */
#ifndef CLVET_CACHE_KEY_H
#define CLVET_CACHE_KEY_H

#include "project/job.h"

/* A digest of this build of clvet and of its clang; NULL with an error if it cannot be read. */
char *key_of_program(GError **error);

/* A digest of that and of all that decides the job's results, but for the files on disk. The job
 * has no captured launches. */
char *key_of_job(const char *program, const Job *job);

#endif
