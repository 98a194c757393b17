/* Control-flow structure, which LLVM's C API does not offer. */
#ifndef CLVET_CFG_H
#define CLVET_CFG_H

#include "analyzer/model/kernel.h"

/* Fills in the kernel's loops, post-dominators, controllers and call order from its blocks and
 * their edges. `edges` holds those and grows. Recursion makes the kernel unsupported. */
void cfg_analyze(Kernel *kernel, GArray *edges, Arena *arena);

#endif
