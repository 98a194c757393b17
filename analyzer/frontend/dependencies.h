/* What on disk a compilation depended on. */
#ifndef CLVET_DEPENDENCIES_H
#define CLVET_DEPENDENCIES_H

#include "analyzer/frontend/syntax.h"
#include "analyzer/source/program.h"

/* Adds to the Trace of the syntax's sources, if they have one. */
void dependencies_trace(const Syntax *syntax, const Program *program);

#endif
