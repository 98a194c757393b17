/* What a program did, as the capture layer saw it. */
#ifndef CLVET_RECORDING_H
#define CLVET_RECORDING_H

#include "analyzer/host/host.h"
#include "analyzer/source/profile.h"

typedef struct {
    const char *path; /* absolute */
    GBytes *text;
} Header;

/* One source, as it was given to clBuildProgram or clCompileProgram. */
typedef struct {
    GBytes *text;
    const char *options, *folder;
    GArray *headers;
    const Profile *device; /* NULL if the driver did not describe it */
} Unit;

/* One kernel of one program. */
typedef struct {
    const char *name;
    GPtrArray *units;     /* those that were linked; NULL if it cannot be checked */
    GArray *launches;     /* HostLaunch: distinct, in order of first use */
    bool has_more;        /* there were others, of which only the extremes are among those */
    const char *obstacle; /* why it cannot, unless that is because a binary has no known source */
} Launched;

typedef struct {
    int status;      /* as from waitpid() */
    bool saw_layer;  /* some process loaded it */
    GArray *kernels; /* Launched */
} Recording;

/* spawn.c: runs a NULL-terminated command under the layer, and reads what that recorded. After an
 * error, `status` is still the program's if it ran. */
bool recording_make(Recording *recording, char **command, Arena *arena, GError **error);

bool recording_read(Recording *recording, const char *path, Arena *arena, GError **error);

enum {
    SAMPLE_SIZE = 24,       /* of the spread, and the most ways of using buffers */
    UNSAMPLED_LAUNCHES = 64 /* a kernel with no more than these has them all analysed */
};

/* sample.c: for a kernel with more, the first launch of each of `paths`, which are from
 * survey_paths(), a spread over the record, and for each way of using buffers, the launches in
 * which a size or scalar is at its least or greatest. */
GArray *launches_sample(const GArray *launches, const uint64_t *paths, Arena *arena);

#endif
