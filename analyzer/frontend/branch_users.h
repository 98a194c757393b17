/* Which skipped branches would give a kernel a shared access or a barrier. */
#ifndef CLVET_BRANCH_USERS_H
#define CLVET_BRANCH_USERS_H

#include "analyzer/frontend/branches.h"

/* Adds each of the named kernels of this build to the `users` of such Branches. */
void branches_add_users(const GPtrArray *branches, const Syntax *syntax, const GPtrArray *kernels);

#endif
