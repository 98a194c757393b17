/* Text for people: colour, safe characters, and where it goes. */
#ifndef CLVET_TERMINAL_H
#define CLVET_TERMINAL_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

/* Honours NO_COLOR and FORCE_COLOR. */
bool terminal_wants_colour(FILE *stream);

/* Appends `length` bytes, or all if -1, with control characters other than tabs, and bytes that are
 * not UTF-8, replaced by U+FFFD: a file name or a source line can then not steer a terminal. */
void terminal_append(GString *out, const char *text, gssize length);

/* Writes all of `text` to the file at `path`, or to `stream` if that is NULL. */
bool terminal_write(const GString *text, const char *path, FILE *stream, GError **error);

#endif
