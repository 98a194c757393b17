/* Keeps from clang the files that would hang it, fill its memory or get a baffling error. */
#ifndef CLVET_UNREADABLE_H
#define CLVET_UNREADABLE_H

#include "analyzer/analyze.h"

/* Lays other text over the request's sources, so call it in a worker. */
void hide_unreadable_files(const Request *request);

#endif
