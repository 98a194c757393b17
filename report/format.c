/* The list of formats. */
#include "report/format.h"

#include "analyzer/support/error.h"

#include <string.h>

static const Format formats[] = {
    {"text", format_text, false},     {"json", format_json, true},
    {"sarif", format_sarif, false},   {"github", format_github, false},
    {"gitlab", format_gitlab, false},
};

const char *format_names(Arena *arena)
{
    const char *names = formats[0].name;
    for (size_t i = 1; i < G_N_ELEMENTS(formats); i++)
        names = arena_printf(arena, "%s|%s", names, formats[i].name);
    return names;
}

const Format *format_named(const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (strcmp(formats[i].name, name) == 0)
            return &formats[i];
    g_autoptr(Arena) arena = arena_new();
    (void)FAIL(error, "unknown format '%s'; use %s", name, format_names(arena));
    return NULL;
}
