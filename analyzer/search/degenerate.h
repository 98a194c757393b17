/* Launches that avoid a race only because their arguments leave the kernel nothing real to do. */
#ifndef CLVET_DEGENERATE_H
#define CLVET_DEGENERATE_H

#include "analyzer/search/evidence.h"

/* Learns from a trial that shows a race what an excuse must leave room for. */
void degenerate_note_witness(const Evidence *evidence, Suspect *suspect, const Trial *trial,
                             const Fault *fault);

/* Whether an argument has a value that the way it is used rules out. */
bool degenerate_values(const Evidence *evidence, const Suspect *suspect, const Trial *trial);

/* Whether arguments leave too few columns, rows or layers for the race to show. */
bool degenerate_breadth(const Evidence *evidence, const Suspect *suspect, const Trial *trial);

#endif
