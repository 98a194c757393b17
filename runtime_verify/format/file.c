/* Results from other machines cannot be made again here, so a file is never left half written. */
#include "runtime_verify/format/format.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

bool experiment_file_write(const char *path, const json_t *json)
{
    char *draft = NULL;
    if (asprintf(&draft, "%s.%d", path, (int)getpid()) < 0)
        return false;
    unlink(draft); /* a link of that name would be followed */
    const bool is_done =
        json_dump_file(json, draft, JSON_INDENT(1)) == 0 && rename(draft, path) == 0;
    const int cause = errno;
    if (!is_done)
        unlink(draft);
    free(draft);
    errno = cause;
    return is_done;
}
