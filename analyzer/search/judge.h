/* The excuse rule: which of the faults that trials showed stand.
 *
 * A fault is excused by a plausible launch that exercises its sites as much as its weakest witness
 * does, and has neither that fault nor a new one in its place. */
#ifndef CLVET_JUDGE_H
#define CLVET_JUDGE_H

#include "analyzer/search/evidence.h"

/* How many things keep a trial from exercising a suspect enough to speak for it. */
unsigned evidence_shortfall(const Evidence *evidence, const Suspect *suspect, const Trial *trial);

bool evidence_excuses(const Evidence *evidence, const Suspect *suspect, const Trial *trial);
bool evidence_stands(const Evidence *evidence, const Suspect *suspect);

/* Whether the suspect is just the read of a read-modify-write whose writes collide. */
bool evidence_is_part_of_update(const Suspect *suspect);

/* Whether a branch compares an id with an argument, or tests data: a kernel that does so expects
 * the test to split a group. */
bool guard_is_evidence(const Flow *flow, uint32_t block);

#endif
