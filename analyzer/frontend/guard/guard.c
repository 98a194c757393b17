/* Clang has no option that confines it, and the text of a file does not tell what it will read: a
 * macro can build the name in an #include, an #embed or a __has_include. But LLVM reaches every
 * file through the C library's open() and stat(), so this file defines those, and the dynamic
 * linker prefers them to the library's. */
#undef _FORTIFY_SOURCE /* it makes <fcntl.h> define open() too */

#include "analyzer/frontend/guard/guard.h"

#include "analyzer/source/places.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Waiting takes no processor time, so opening a FIFO or a device raises SIGALRM after this long. */
enum {
    WAIT_SECONDS = 120
};

/* Global, because open() has no parameter that could carry it. */
static const Guard *current;

void guard_set(const Guard *guard)
{
    current = guard;
}

static void notice(const char *path, FileEvent event)
{
    const Guard *guard = current;
    const int cause = errno;
    current = NULL; /* the listener may read files itself */
    if (guard && guard->notice)
        guard->notice(path, event, guard->context);
    current = guard;
    errno = cause;
}

/* The kernel says where a descriptor leads, and O_PATH makes one without opening the file. A folder
 * may be opened: clang then finds that it is no header, and looks further. */
static bool is_refused(const char *path)
{
    const int handle = openat(AT_FDCWD, path, O_PATH | O_CLOEXEC);
    if (handle < 0)
        return false; /* opening fails for the same reason */
    char link[32], real[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", handle);
    struct stat status;
    const bool is_allowed = (fstat(handle, &status) == 0 && S_ISDIR(status.st_mode)) ||
                            (readlink(link, real, sizeof real - 1) > 0 &&
                             (strcmp(real, "/memfd:" GUARD_MEMORY_FILE " (deleted)") == 0 ||
                              places_hold(current->places, real)));
    close(handle);
    return !is_allowed;
}

/* The names are given to the assembler, since the headers may rename these functions. */
int guarded_open(const char *path, int flags, ...) __asm__("open");
int guarded_open64(const char *path, int flags, ...) __asm__("open64")
    __attribute__((alias("open")));
int guarded_stat(const char *path, struct stat *status) __asm__("stat");
int guarded_stat64(const char *path, struct stat *status) __asm__("stat64")
    __attribute__((alias("stat")));
/* What stat() is in a clang that was built for glibc 2.32 or older, as conda-forge's is. */
int guarded_xstat(int version, const char *path, struct stat *status) __asm__("__xstat");
int guarded_xstat64(int version, const char *path, struct stat *status) __asm__("__xstat64")
    __attribute__((alias("__xstat")));

int guarded_open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    const bool creates = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
    const mode_t mode = creates ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if (current && current->places && is_refused(path)) {
        notice(path, FILE_REFUSED);
        errno = EACCES;
        return -1;
    }
    struct stat status;
    if (current && fstatat(AT_FDCWD, path, &status, 0) == 0 &&
        (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode)))
        alarm(WAIT_SECONDS);
    const int file = openat(AT_FDCWD, path, flags, mode);
    notice(path, file < 0 ? FILE_ABSENT : FILE_OPENED);
    return file;
}

int guarded_stat(const char *path, struct stat *status)
{
    const int result = fstatat(AT_FDCWD, path, status, 0);
    if (result != 0 || !S_ISDIR(status->st_mode))
        notice(path, result != 0 ? FILE_ABSENT : FILE_EXAMINED);
    return result;
}

int guarded_xstat(__attribute__((unused)) int version, const char *path, struct stat *status)
{
    return guarded_stat(path, status);
}
