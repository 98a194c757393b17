/* A name is near if a few letters differ, or if the word is its start or has it as its end. */
#include "analyzer/support/spelling.h"

#include <glib.h>
#include <string.h>

/* Letters to insert, delete, replace or swap with a neighbour. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t rows = strlen(a) + 1, columns = strlen(b) + 1;
    g_autofree size_t *costs = g_new0(size_t, rows *columns);
    for (size_t i = 0, at = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++, at++) {
            if (!i || !j) {
                costs[at] = i + j;
                continue;
            }
            costs[at] = MIN(MIN(costs[at - 1], costs[at - columns]) + 1,
                            costs[at - columns - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                costs[at] = MIN(costs[at], costs[at - 2 * columns - 2] + 1);
        }
    return costs[rows * columns - 1];
}

const char *spelling_nearest(const char *word, const char *const *known)
{
    g_autofree char *typed = g_ascii_strdown(word, -1);
    const size_t length = strlen(typed);
    const char *nearest = NULL;
    for (size_t least = MAX(length / 3, 1) + 1; *known && length > 1; known++) {
        g_autofree char *name = g_ascii_strdown(*known, -1);
        size_t distance = length < strlen(name) + least ? edit_distance(typed, name) : least;
        if (g_str_has_prefix(name, typed) || g_str_has_suffix(typed, name))
            distance = MIN(distance, 1);
        if (distance < least) {
            least = distance;
            nearest = *known;
        }
    }
    return nearest;
}
