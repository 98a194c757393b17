/* The new text is written beside the file and renamed over it, while signals wait. A rename would
 * cut a hard link or lose an owner that we cannot set, and fails on a mount point, so such a file
 * is overwritten, with that copy as its backup. g_file_set_contents() would replace a link or a
 * device with a plain file, and leave its temporary file behind after Ctrl-C. */
#include "project/replace.h"

#include "analyzer/source/boundary.h"
#include "analyzer/support/error.h"
#include "project/path.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40
};

typedef struct {
    const char *path; /* with its links followed */
    int descriptor;   /* the one of this process that it names, or -1 */
    const char *data;
    size_t size;
    const char *backup; /* holds the text, if overwriting failed */
} Target;

static bool lists_descriptors(const char *folder)
{
    g_autofree char *real = realpath(folder, NULL), *own = realpath("/proc/self/fd", NULL);
    return own && g_strcmp0(real, own) == 0;
}

/* Unlike realpath(), it accepts a link to a file that is yet to be made. */
static void follow_links(Target *target, Arena *arena)
{
    for (int links = 0; links < MOST_LINKS; links++) {
        g_autofree char *next = g_file_read_link(target->path, NULL);
        const char *folder = path_parent(target->path, arena);
        if (!next)
            return;
        if (lists_descriptors(folder)) {
            g_autofree char *number = g_path_get_basename(target->path);
            target->descriptor = (int)g_ascii_strtoll(number, NULL, 10);
            return;
        }
        target->path = arena_printf(arena, "%s%s%s", g_path_is_absolute(next) ? "" : folder,
                                    g_path_is_absolute(next) ? "" : "/", next);
    }
}

/* This and the next three return 0 or an errno. */
static int write_all(int file, const Target *target)
{
    for (size_t done = 0; done < target->size;) {
        const ssize_t count = write(file, target->data + done, target->size - done);
        if (count < 0)
            return errno;
        done += (size_t)count;
    }
    return 0;
}

/* Closes the file. The space is claimed first, so that a full disk changes nothing. */
static int fill(int file, const Target *target)
{
    if (file < 0)
        return errno;
    const off_t size = (off_t)target->size;
    const bool lacks_space =
        fallocate(file, FALLOC_FL_KEEP_SIZE, 0, size) != 0 && (errno == ENOSPC || errno == EDQUOT);
    int cause = lacks_space ? errno : write_all(file, target);
    if (!cause && (ftruncate(file, size) != 0 || fsync(file) != 0))
        cause = errno;
    close(file);
    return cause;
}

static int write_stream(const Target *target)
{
    const int file = open(target->path, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return errno;
    const int cause = write_all(file, target);
    close(file);
    return cause;
}

/* `old` is NULL for a new file. */
static int write_regular(Target *target, const GStatBuf *old, Arena *arena)
{
    if (old && g_access(target->path, W_OK) != 0)
        return errno;
    char *copy = arena_printf(arena, "%s/.clvet-XXXXXX", path_parent(target->path, arena));
    const int file = g_mkstemp_full(copy, O_WRONLY | O_CLOEXEC, old ? 0600 : 0666);
    if (file < 0) /* a file may be writable in a folder that is not */
        return old && (errno == EACCES || errno == EROFS)
                   ? fill(open(target->path, O_WRONLY | O_CLOEXEC), target)
                   : errno;
    const bool can_rename =
        !old || (old->st_nlink == 1 && fchown(file, old->st_uid, old->st_gid) == 0 &&
                 fchmod(file, old->st_mode & ALLPERMS) == 0);
    int cause = fill(file, target);
    if (!cause && can_rename && g_rename(copy, target->path) == 0)
        return 0;
    if (!cause) {
        cause = old ? fill(open(target->path, O_WRONLY | O_CLOEXEC), target) : errno;
        target->backup = cause && old ? copy : NULL;
    }
    if (!target->backup)
        g_unlink(copy);
    return cause;
}

bool file_replace(const char *path, const void *data, size_t size, GError **error)
{
    if (!boundary_check_links(path, error)) {
        g_prefix_error(error, "cannot write %s: ", path);
        return false;
    }
    g_autoptr(Arena) arena = arena_new();
    Target target = {path, -1, data, size, NULL};
    follow_links(&target, arena);
    GStatBuf status;
    int cause = g_stat(path, &status) == 0 ? 0 : errno;
    if (target.descriptor >= 0) {
        cause = write_all(target.descriptor, &target);
    } else if (!cause && !S_ISREG(status.st_mode)) {
        target.path = path; /* another process's pipe has no name but this */
        cause = write_stream(&target);
    } else if (!cause || cause == ENOENT) {
        sigset_t all, before;
        sigfillset(&all);
        sigprocmask(SIG_BLOCK, &all, &before);
        cause = write_regular(&target, cause ? NULL : &status, arena);
        sigprocmask(SIG_SETMASK, &before, NULL);
    }
    return !cause ||
           FAIL(error, "cannot write %s: %s%s%s", path, g_strerror(cause),
                target.backup ? "; the new text is in " : "", target.backup ? target.backup : "");
}
