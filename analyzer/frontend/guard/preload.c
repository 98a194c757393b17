/* With guard.c, the library that the clang child loads before anything else. */
#include "analyzer/frontend/guard/guard.h"

#include <stdlib.h>

__attribute__((constructor)) static void confine(void)
{
    static Guard guard;
    const char *places = getenv(GUARD_VARIABLE);
    guard.places = places ? places : "";
    guard_set(&guard);
}
