/* Every error that clvet returns is a GError whose message is written for the user. */
#ifndef CLVET_ERROR_H
#define CLVET_ERROR_H

#include <glib.h>
#include <stdbool.h>

/* Sets `*error` and evaluates to false, so that a function can `return FAIL(error, ...)`. */
#define FAIL(error, ...)                                                                           \
    (g_set_error((error), g_quark_from_static_string("clvet"), 0, __VA_ARGS__), false)

#endif
