/* Turns what the survey found into the text of a configuration. */
#ifndef CLVET_WRITE_H
#define CLVET_WRITE_H

#include "project/init/solve.h"

typedef struct {
    const char *path;
    Solution solution;
} Surveyed;

/* `files` is an array of Surveyed. Returns how many guesses the text holds. */
guint init_write(const Project *project, const GArray *files, GString *text);

#endif
