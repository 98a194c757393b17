/* Kinds of device. The macros for a device's vendor, version and extensions come together, so a
 * compilation takes them from one profile. With none it has clang's, which are those of no device.
 */
#ifndef CLVET_PROFILE_H
#define CLVET_PROFILE_H

#include "analyzer/support/arena.h"

typedef struct {
    const char *name;
    unsigned version;   /* __OPENCL_VERSION__, unless the language version needs a higher one */
    const char *macros; /* NAME or NAME=VALUE, each after a space */
} Profile;

enum {
    PROFILE_COUNT = 7
};

/* The least device comes first. To compile for one, set BuildOptions.profile. */
extern const Profile profiles[PROFILE_COUNT];

const Profile *profile_named(const char *name, GError **error);

/* A real device, from its CL_DEVICE_VERSION and the names of its extensions and features between
 * spaces. NULL if the version is not in the specification's form. */
const Profile *profile_of_device(const char *version, const char *names, Arena *arena);

/* Features, whose names start with `__opencl_c_`, also need OpenCL C 2.0 or 3.0. */
bool profile_defines(const Profile *profile, const char *macro);

/* Whether the choice of profile decides a macro, so that no host is expected to define it. */
bool profile_decides(const char *macro);

/* Appends the #undef and #define lines that turn clang's macros into the profile's. */
void profile_write_macros(const Profile *profile, GString *text);

#endif
