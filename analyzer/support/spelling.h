/* "Did you mean": the known name that a mistyped one was probably meant to be. */
#ifndef CLVET_SPELLING_H
#define CLVET_SPELLING_H

/* The nearest of the NULL-terminated `known`, or NULL if none is near. */
const char *spelling_nearest(const char *word, const char *const *known);

#endif
