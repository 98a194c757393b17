/* Lists the files of a folder, as git sees them. */
#ifndef CLVET_WALK_H
#define CLVET_WALK_H

#include "rules/report.h"

/* Lists of absolute paths, sorted. */
typedef struct {
    GPtrArray *files;  /* all but hidden ones and those that git ignores */
    GPtrArray *hidden; /* the hidden files that git tracks */
    GPtrArray *links;  /* to folders that are not below the one that was walked */
} Listing;

/* Links to folders are not followed. A folder that cannot be read becomes a problem of the report.
 */
Listing walk_folder(const char *folder, Report *report);

#endif
