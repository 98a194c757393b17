/* Keeps from clang the files that would hang it, fill its memory or get a baffling error. */
#ifndef CLVET_SCREEN_H
#define CLVET_SCREEN_H

#include "analyzer/analyze.h"

/* Lays other text over the request's sources, so call it in a worker. */
void screen_files(const Request *request);

#endif
