/* Build scripts turn kernel files into strings. Checking those too would double each finding. */
#ifndef CLVET_COPIES_H
#define CLVET_COPIES_H

#include "analyzer/source/sources.h"

/* Whether a host is named after one of the kernel files among `files`, as blur_cl.h is after
 * blur.cl, and its strings hold nothing but that file's code. */
bool host_is_copy(const Sources *base, const char *path, const GPtrArray *files);

#endif
