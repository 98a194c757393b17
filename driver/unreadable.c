/* Each such file is replaced by an #error line, which counts only if it really is included. */
#include "driver/unreadable.h"

#include "project/includes.h"

#include <string.h>

enum {
    SAMPLE_BYTES = 1024,
    STRAY_NULS = 4
};

/* A dump of a C string may hold a stray NUL or end in padding, and clang passes over those. */
static bool is_text(GBytes *text)
{
    gsize size = 0, nuls = 0;
    const char *data = g_bytes_get_data(text, &size);
    while (size && !data[size - 1])
        size--;
    for (gsize i = 0; i < MIN(size, SAMPLE_BYTES); i++)
        nuls += !data[i];
    return nuls <= STRAY_NULS;
}

void hide_unreadable_files(const Request *request)
{
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *files = includes_of(includes_new(arena), request);
    for (guint i = 0; i < files->len; i++) {
        g_autoptr(GError) error = NULL;
        GBytes *text = sources_read(request->sources, files->pdata[i], &error);
        /* The analysis itself says why it cannot read the first, or one outside the repository. */
        if (text ? is_text(text)
                 : i == 0 || !boundary_may_read(sources_boundary(request->sources), files->pdata[i],
                                                NULL))
            continue;
        char *line = text
                         ? g_strdup("#error this file is binary or UTF-16; save it as UTF-8\n")
                         : g_strdup_printf("#error cannot include this file: %s\n", error->message);
        g_autoptr(GBytes) refusal = g_bytes_new_take(line, strlen(line));
        sources_overlay(request->sources, files->pdata[i], refusal);
    }
}
