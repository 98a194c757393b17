/* Pointer arguments that share a buffer. */
#ifndef CLVET_ALIAS_H
#define CLVET_ALIAS_H

#include "analyzer/model/kernel.h"
#include "analyzer/source/facts.h"

/* Makes the arguments that `aliases` join point into one object. An alias that names something
 * else than two of the kernel's buffers is passed over. */
void aliases_apply(Kernel *kernel, const Binding *aliases);

/* Whether both sides of an alias are global or constant pointers of the kernel. */
bool alias_fits(const Kernel *kernel, const Binding *alias);

/* The argument that `param` points into; itself unless it is an alias. */
static inline const Param *alias_base(const Kernel *kernel, const Param *param)
{
    return param->object == NONE ? param : &kernel->params[kernel->objects[param->object].param];
}

/* Adds a sentence for each alias to a list of strings. */
void aliases_describe(const Kernel *kernel, GPtrArray *sentences, Arena *arena);

#endif
