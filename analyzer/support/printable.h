/* Makes users' text safe to print. */
#ifndef CLVET_PRINTABLE_H
#define CLVET_PRINTABLE_H

#include <glib.h>
#include <jansson.h>

/* Appends `length` bytes, or all if -1, with control characters other than tabs, and bytes that are
 * not UTF-8, replaced by U+FFFD: a file name or a source line can then not steer a terminal. */
static inline void append_printable(GString *out, const char *text, gssize length)
{
    g_autofree char *valid = g_utf8_make_valid(text, length);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(out, character != '\t' && g_unichar_iscntrl(character) ? 0xfffd
                                                                                       : character);
    }
}

static inline void append_printable_line(GString *out, const char *text)
{
    append_printable(out, text, -1);
    g_string_append_c(out, '\n');
}

/* A JSON string, with bytes that are not UTF-8 replaced; null for NULL. */
static inline json_t *json_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

#endif
