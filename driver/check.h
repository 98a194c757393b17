/* The work of `clvet check`. */
#ifndef CLVET_CHECK_H
#define CLVET_CHECK_H

#include "driver/cache/cache.h"
#include "project/inputs.h"

/* The workspace of the result holds the sources and the report, which is not yet merged. */
Inputs check_files(const Options *options, const Cache *cache);

/* Adds a problem for each kernel or argument that is named but was not found. */
void check_names(const Options *options, Report *report);

#endif
