/* Declarations for the builtins of extensions that clang does not declare unasked. */
#ifndef CLVET_VENDOR_BUILTINS_H
#define CLVET_VENDOR_BUILTINS_H

#include "analyzer/support/arena.h"

/* OpenCL C that declares every overload of one name, or NULL if it is no such builtin. */
const char *vendor_builtin_declare(const char *name, Arena *arena);

#endif
