/* Which files a run may read and write. Anyone may have written the files of a git work tree, so
 * they must not be able to make clvet quote or replace a file elsewhere. */
#ifndef CLVET_BOUNDARY_H
#define CLVET_BOUNDARY_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    GString *places;  /* as in places.h */
    bool is_confined; /* only the places may be read */
} Boundary;

/* Not yet confined. Its places are clang's headers and the folders in $CLVET_ALLOW_PATH. */
Boundary boundary_new(void);
void boundary_assign(Boundary *boundary, const Boundary *from);
void boundary_clear(Boundary *boundary);

/* Adds a file or folder that the user named, unless a link leads to it out of a work tree. */
void boundary_allow(Boundary *boundary, const char *path);

/* Says that the files in a folder are to be checked. If it is in a work tree, this adds the tree
 * and confines the boundary. */
void boundary_enter(Boundary *boundary, const char *folder);

/* The error does not repeat the path. */
bool boundary_may_read(const Boundary *boundary, const char *path, GError **error);

/* Fails if a link on the way to `path` leads out of its work tree. The path need not exist. */
bool boundary_check_links(const char *path, GError **error);

#endif
