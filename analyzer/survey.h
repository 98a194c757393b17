/* Sorts a host's launches of one kernel by what they do, at a fraction of an analysis's cost. */
#ifndef CLVET_SURVEY_H
#define CLVET_SURVEY_H

#include "analyzer/analyze.h"

/* For each of the request's launches of its one kernel, a uint64_t. Launches with the same number
 * take the same branches and show the same faults in a short run. 0 stands for a launch that was
 * not run, because the kernel cannot be or the survey's steps ran out. */
GBytes *survey_paths(const Request *request);

#endif
