/* Proposals that change no code, and that only an editor offers. */
#ifndef CLVET_COMMENTS_H
#define CLVET_COMMENTS_H

#include "rules/rule.h"

void propose_ignore(const Outline *outline, Finding *finding);

/* Proposes nothing unless the witness has work-items of different groups. */
void propose_single_group(const Outline *outline, Finding *finding);

#endif
