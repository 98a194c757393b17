/* Puts new text in a user's file. */
#ifndef CLVET_REPLACE_H
#define CLVET_REPLACE_H

#include <glib.h>
#include <stdbool.h>

/* Keeps the file's mode, owner and links. Fails if it is read-only, or no longer holds `before`.
 * The error does not repeat the path. */
bool file_replace(const char *path, GBytes *before, GBytes *after, GError **error);

#endif
