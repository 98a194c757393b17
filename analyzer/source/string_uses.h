/* Follows strings through the variables that hold them, within one host file. */
#ifndef CLVET_STRING_USES_H
#define CLVET_STRING_USES_H

#include "analyzer/source/host_string.h"

/* For an array of HostStrings in the order of the file: applies what the host does to their
 * variables, and finds their preambles. */
void strings_follow_uses(const HostTokens *tokens, GArray *strings, Arena *arena);

#endif
