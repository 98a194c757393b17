/* Such scripts often drop comments and blanks, so only the tokens are compared. */
#include "project/copies.h"

#include "analyzer/source/embedded.h"

#include <string.h>

static const char *code_of(const char *text, size_t size, Arena *arena)
{
    GString *code = arena_string(arena);
    HostReader reader = {text, size, 0, host_language_c()};
    for (host_skip_blanks(&reader, NULL); reader.at < size; host_skip_blanks(&reader, NULL))
        g_string_append_c(code, text[reader.at++]);
    return code->str;
}

static bool is_named_after(const char *host, const char *file)
{
    const char *name = strrchr(file, '/') + 1;
    host = strrchr(host, '/');
    return path_is_kernel_file(file) && memmem(host, strlen(host), name, strcspn(name, "."));
}

bool host_is_copy(const Sources *base, const char *path, const GPtrArray *files)
{
    g_autoptr(Sources) sources = sources_fork(base);
    g_autoptr(Arena) arena = arena_new();
    GString *originals = arena_string(arena);
    FOR_EACH_POINTER (const char, file, files) {
        GBytes *text = is_named_after(path, file) ? sources_read(sources, file, NULL) : NULL;
        if (text && g_bytes_get_size(text))
            g_string_append(originals,
                            code_of(g_bytes_get_data(text, NULL), g_bytes_get_size(text), arena));
    }
    GBytes *text = originals->len ? sources_read(sources, path, NULL) : NULL;
    if (!text)
        return false;
    const GArray *kernels = embedded_find(path, text, arena).kernels;
    FOR_EACH (Piece, piece, kernels)
        if (!strstr(originals->str, code_of(piece->text->str, piece->text->len, arena)))
            return false;
    return true;
}
