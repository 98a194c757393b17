/* Lists the kernels and branches in the text that no job analysed. */
#ifndef CLVET_UNANALYSED_H
#define CLVET_UNANALYSED_H

#include "project/inputs.h"

/* Fills the report's `unanalysed`. Call it once the jobs have run, and before a baseline applies.
 */
void unanalysed_list(const Inputs *inputs);

#endif
