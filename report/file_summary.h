/* What became of each file of a run, so that an empty run never looks like a pass. */
#ifndef CLVET_FILE_SUMMARY_H
#define CLVET_FILE_SUMMARY_H

#include "report/display.h"

#include <jansson.h>

/* Lists of absolute paths. */
typedef struct {
    GPtrArray *checked;
    GPtrArray *failed;   /* not checked, or not all of it */
    GPtrArray *empty;    /* it has no kernel, or none that its macros select */
    GPtrArray *excluded; /* by the configuration or --exclude */
    bool is_by_name;     /* only some kernels were asked for, so `empty` may have others */
} FileSummary;

/* Lines for the text report; none if there was one file and it was checked. With `verbose`, no list
 * is cut short. */
void file_summary_to_text(const FileSummary *summary, const Display *display, bool verbose,
                          GString *out);

json_t *file_summary_to_json(const FileSummary *summary, const Display *display);

#endif
