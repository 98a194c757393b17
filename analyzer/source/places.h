/* A list of files and folders as one string, so that it fits in an environment variable. Each is a
 * real path followed by PLACES_END, which no real path holds. The root folder is "". */
#ifndef CLVET_PLACES_H
#define CLVET_PLACES_H

#include <stdbool.h>
#include <string.h>

#define PLACES_END "/./"

/* Whether a real path is one of the places or lies in one. A `.git` there does not count: it is no
 * part of the work tree, and CI systems keep their tokens in it. */
static inline bool places_hold(const char *places, const char *path)
{
    for (const char *end = strstr(places, PLACES_END); end; end = strstr(places, PLACES_END)) {
        const size_t length = (size_t)(end - places);
        if (strncmp(places, path, length) == 0 && (!path[length] || path[length] == '/') &&
            !strstr(path + length, "/.git/"))
            return true;
        places = end + strlen(PLACES_END);
    }
    return false;
}

#endif
