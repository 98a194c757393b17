/* Spans are found in the text of the line, so they work for macro uses too, which the compiler
 * reports as a single point. */
#include "analyzer/source/span.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

static bool is_word(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '.' || (byte & 0x80);
}

static int bracket(char byte)
{
    return (byte == '(' || byte == '[') - (byte == ')' || byte == ']');
}

/* Steps over names, members and bracketed parts, in either direction. Returns the last byte. */
static gssize skim(const char *line, gssize at, int direction)
{
    gssize last = at - direction;
    for (int depth = 0; at >= 0 && line[at]; at += direction) {
        const bool is_arrow = (line[at] == '-' && line[at + 1] == '>') ||
                              (line[at] == '>' && at > 0 && line[at - 1] == '-');
        depth += bracket(line[at]) * direction;
        if (depth < 0 || (depth == 0 && !is_word(line[at]) && !bracket(line[at]) && !is_arrow))
            break;
        last = depth == 0 ? at : last;
    }
    return last;
}

Span span_at(const char *line, uint32_t column)
{
    const size_t at = MIN(MAX(column, 1) - 1, strlen(line));
    const size_t after = at + strspn(line + at, "=+-*/%&|^<>!"); /* any operator there */
    const bool ends_in_equals = after > at && line[after - 1] == '=';
    const bool steps = after == at + 2 && line[at] == line[at + 1] && strchr("+-", line[at]);
    const bool is_prefix = !ends_in_equals && (is_word(line[after]) || line[after] == '(');
    if (after == at || is_prefix) {
        const size_t end = (size_t)(skim(line, (gssize)after, 1) + 1);
        return (Span){at, MAX(end, at + (line[at] != '\0'))};
    }
    gssize start = (gssize)at - 1;
    while (start >= 0 && g_ascii_isspace(line[start]))
        start--;
    const gssize first = skim(line, start, -1);
    if (first > start)
        return (Span){at, after};
    const bool writes_through = (ends_in_equals || steps) && first > 0 && line[first - 1] == '*';
    return (Span){(size_t)first - writes_through, after};
}
