/* The one way in which clvet writes a user's file: a report, a baseline, a configuration or a fix.
 */
#ifndef CLVET_REPLACE_H
#define CLVET_REPLACE_H

#include <glib.h>
#include <stdbool.h>

/* Creates or replaces a file. After a failure or a signal it holds the old text or the new, never a
 * part. It keeps its mode, owner and links, and a read-only one is refused. A device, a FIFO or a
 * name such as /dev/stdout is simply written to. A link that leads out of its git work tree is
 * refused. */
bool file_replace(const char *path, const void *data, size_t size, GError **error);

#endif
