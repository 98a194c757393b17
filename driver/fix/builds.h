/* Whether a fix also suits the builds that the run did not make. */
#ifndef CLVET_BUILDS_H
#define CLVET_BUILDS_H

#include "driver/fix/revision.h"

/* Analyses both revisions with each other #if branch that bears on the functions in which they
 * differ. False if `fixed` is worse in one, or if that cannot be told. */
bool builds_accept(const GArray *jobs, const Revision *base, const Revision *fixed);

#endif
