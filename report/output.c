/* Text is built whole and written once, so that one check covers every failure to write it. */
#include "report/output.h"

#include "analyzer/support/error.h"
#include "project/replace.h"

#include <errno.h>
#include <unistd.h>

static bool is_set(const char *variable)
{
    const char *value = g_getenv(variable);
    return value && *value;
}

bool terminal_wants_colour(FILE *stream)
{
    return !is_set("NO_COLOR") &&
           (is_set("FORCE_COLOR") ||
            (isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0));
}

void terminal_append(GString *out, const char *text, gssize length)
{
    g_autofree char *valid = g_utf8_make_valid(text, length);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(out, character != '\t' && g_unichar_iscntrl(character) ? 0xfffd
                                                                                       : character);
    }
}

bool terminal_write(const GString *text, const char *path, FILE *stream, GError **error)
{
    if (path)
        return file_replace(path, text->str, text->len, error);
    return (fwrite(text->str, 1, text->len, stream) == text->len && fflush(stream) == 0) ||
           FAIL(error, "cannot write the output: %s", g_strerror(errno));
}
