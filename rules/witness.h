/* The parts that many rules' findings share: work-items, accesses, calls and the launch. */
#ifndef CLVET_WITNESS_H
#define CLVET_WITNESS_H

#include "rules/rule.h"

/* How the note starts that gives the comment which settles a warning. */
#define SETTLING_NOTE "if the host rules this out"

/* "work-item 16 (group 1)", for one of the observation's two events. */
const char *witness_actor(const Observation *seen, unsigned event, Arena *arena);

/* "reads" or "writes", after "atomically" for an atomic access. */
const char *witness_verb(const Event *event);

/* Relates the calls that lead to both events, notes the launch, and fills in the JSON witness. */
void witness_attach(const Observation *seen, Finding *finding);

/* Relates a conflict's second access, names its condition and causes, and attaches the witness. */
void witness_conflict(const Observation *seen, Finding *finding);

/* Where a barrier would part a conflict's accesses: between "the two accesses" or "the two calls".
 * NULL if a read and a write are on one line, with no room for one. */
const char *witness_gap(const Observation *seen);

/* Relates the guard, and names the condition if the fault rests on it. */
void witness_guard(const Observation *seen, Finding *finding);

/* Causes for conflicts that one barrier would cure, and for those on one array across groups. */
void witness_blame_interval(const Observation *seen, Finding *finding);
void witness_blame_array(const Observation *seen, Finding *finding);

/* Causes for the stores of a race across groups, whichever rule words it. */
void witness_blame_stores(const Observation *seen, Finding *finding);

/* Notes the cure for a conflict of swizzles, or of data that an atomic hands over. Returns whether
 * it is one. */
bool witness_note_special_cure(const Observation *seen, Finding *finding);

/* Says how to declare a single group, unless the number of groups was stated. */
void witness_note_single_group(const Observation *seen, Finding *finding);

/* "CLK_LOCAL_MEM_FENCE" and "local". */
const char *space_fence(Space space);
const char *space_name(Space space);

/* witness_json.c; docs/usage.md describes the fields. */
void witness_to_json(const Observation *seen, json_t *witness);

#endif
