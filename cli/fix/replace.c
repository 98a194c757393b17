/* The new text is written beside the file and renamed over it. A rename would cut a hard link or
 * lose an owner that we cannot set, so such a file is overwritten, with that copy as its backup. */
#include "cli/fix/replace.h"

#include "analyzer/support/error.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Closes the stream. */
static bool write_all(FILE *stream, GBytes *text)
{
    const size_t size = g_bytes_get_size(text);
    if (!stream)
        return false;
    const bool is_written = fwrite(g_bytes_get_data(text, NULL), 1, size, stream) == size &&
                            fflush(stream) == 0 && ftruncate(fileno(stream), (off_t)size) == 0 &&
                            fsync(fileno(stream)) == 0;
    return (fclose(stream) == 0) && is_written;
}

static bool still_holds(const char *path, GBytes *text)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    g_autoptr(GBytes) now = file ? g_mapped_file_get_bytes(file) : NULL;
    return now && g_bytes_equal(now, text);
}

bool file_replace(const char *path, GBytes *before, GBytes *after, GError **error)
{
    g_autofree char *real = realpath(path, NULL);
    GStatBuf status;
    if (!real || g_stat(real, &status) != 0 || g_access(real, W_OK) != 0)
        return FAIL(error, "%s", g_strerror(errno));
    if (!still_holds(real, before))
        return FAIL(error, "it changed while it was being checked");
    g_autofree char *folder = g_path_get_dirname(real);
    g_autofree char *copy = g_build_filename(folder, ".clvet-XXXXXX", NULL);
    const int file = g_mkstemp(copy);
    if (file < 0)
        return FAIL(error, "%s", g_strerror(errno));
    const bool can_rename = status.st_nlink == 1 &&
                            fchown(file, status.st_uid, status.st_gid) == 0 &&
                            fchmod(file, status.st_mode & ALLPERMS) == 0;
    const bool is_copied = write_all(fdopen(file, "w"), after);
    if (is_copied && can_rename && g_rename(copy, real) == 0)
        return true;
    if (is_copied && !write_all(fopen(real, "r+"), after))
        return FAIL(error, "%s; the fixed text is in %s", g_strerror(errno), copy);
    const int cause = errno;
    g_unlink(copy);
    return is_copied || FAIL(error, "%s", g_strerror(cause));
}
