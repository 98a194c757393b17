/* Where the two programs that come with clvet lie: beside it in a build folder, and under the same
 * prefix once it is installed. */
#ifndef CLVET_COMPANIONS_H
#define CLVET_COMPANIONS_H

#include "analyzer/support/arena.h"

const char *runner_path(Arena *arena);

/* NULL with an error if it is missing, which a loader would pass over in silence. */
const char *layer_path(Arena *arena, GError **error);

#endif
