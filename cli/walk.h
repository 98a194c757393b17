/* Lists the files of a folder, as git sees them. */
#ifndef CLVET_WALK_H
#define CLVET_WALK_H

#include "rules/report.h"

/* The absolute paths below `folder`, sorted, but for hidden ones and those that git ignores. Links
 * to folders are not followed. A folder that cannot be read becomes a problem of the report. */
GPtrArray *walk_files(const char *folder, Report *report);

#endif
