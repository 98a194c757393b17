/* A file or string counts only if the text holds all of it. Hosts join files, put definitions in
 * front and drop carriage returns; what they rewrite in other ways stays generated text. */
#include "runtime_verify/run/trace.h"

#include "analyzer/source/embedded.h"
#include "analyzer/source/holes.h"
#include "analyzer/support/byte_order_mark.h"
#include "project/config/config.h"
#include "project/path.h"
#include "project/walk.h"

#include <string.h>

enum {
    FEWEST_BYTES = 16 /* less could match by chance */
};

const char *trace_root(Arena *arena)
{
    const char *here = path_absolute(".", NULL, arena);
    const char *root = path_find_above(here, ".git", arena);
    root = root ? root : path_find_above(here, CONFIG_NAME, arena);
    return root ? root : here;
}

static void add_part(GArray *originals, const char *file, const Piece *piece, size_t start,
                     size_t end, Arena *arena)
{
    const char *text = piece->text->str;
    while (start < end && g_ascii_isspace(text[start]))
        start++;
    while (start < end && g_ascii_isspace(text[end - 1]))
        end--;
    if (end - start < FEWEST_BYTES)
        return;
    const Original original = {file,
                               arena_adopt(arena, g_strndup(text + start, end - start), g_free),
                               arena_array(arena, sizeof(uint32_t))};
    g_array_append_vals(original.offsets, &g_array_index(piece->offsets, uint32_t, start),
                        (guint)(end - start));
    g_array_append_val(originals, original);
}

/* The host fills the holes with other text, so only the parts between them can be found. */
static void add_piece(GArray *originals, const char *file, const Piece *piece, Arena *arena)
{
    const char *text = piece->text->str;
    const size_t length = strlen(text);
    size_t start = byte_order_mark_length(text, length);
    for (size_t at = start; at < length; at++)
        if (hole_length(piece, at)) {
            add_part(originals, file, piece, start, at, arena);
            start = at + hole_length(piece, at);
            at = start - 1;
        }
    add_part(originals, file, piece, start, length, arena);
}

static void add_whole(GArray *originals, const char *file, GBytes *text, Arena *arena)
{
    g_autoptr(Arena) scratch = arena_new();
    Piece exact = piece_new(scratch), plain = piece_new(scratch);
    size_t size = 0;
    const char *bytes = g_bytes_get_data(text, &size);
    for (size_t at = 0; at < size; at++) {
        piece_add(&exact, bytes[at], at);
        if (bytes[at] != '\r')
            piece_add(&plain, bytes[at], at);
    }
    add_piece(originals, file, &exact, arena);
    if (plain.text->len < size)
        add_piece(originals, file, &plain, arena);
}

static void add_file(GArray *originals, const char *path, Arena *arena)
{
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Arena) scratch = arena_new();
    GBytes *text = sources_read(sources, path, NULL);
    if (!text)
        return;
    const char *file = arena_strdup(arena, path);
    GBytes *unwrapped = embedded_unwrap(text, scratch);
    const Embedded found = embedded_find(path, text, scratch);
    if (unwrapped || found.is_source || path_is_kernel_file(path))
        add_whole(originals, file, unwrapped ? unwrapped : text, arena);
    FOR_EACH (Piece, piece, found.kernels)
        add_piece(originals, file, piece, arena);
    FOR_EACH (Piece, piece, found.helpers)
        add_piece(originals, file, piece, arena);
}

static int compare_lengths(const void *left, const void *right)
{
    const guint a = ((const Original *)left)->offsets->len,
                b = ((const Original *)right)->offsets->len;
    return (a < b) - (a > b);
}

GArray *trace_originals(char **command, Arena *arena)
{
    g_autoptr(Arena) scratch = arena_new();
    GPtrArray *paths = arena_list(scratch);
    for (char **word = command; *word; word++)
        g_ptr_array_add(paths, path_absolute(*word, NULL, scratch));
    const char *root = trace_root(scratch);
    /* These two hold far more than a project. A folder that cannot be read is no failure here. */
    if (strcmp(root, "/") != 0 && strcmp(root, g_get_home_dir()) != 0)
        g_ptr_array_extend(paths, walk_folder(root, report_new(scratch)).files, NULL, NULL);
    GArray *originals = arena_array(arena, sizeof(Original));
    for (guint i = 0; i < paths->len; i++)
        if (path_is_kernel_file(paths->pdata[i]) || path_is_host_file(paths->pdata[i]))
            add_file(originals, paths->pdata[i], arena);
    g_array_sort(originals, compare_lengths);
    return originals;
}

static int compare_starts(const void *left, const void *right)
{
    const size_t a = ((const Part *)left)->start, b = ((const Part *)right)->start;
    return (a > b) - (a < b);
}

GArray *trace_text(const GArray *originals, GBytes *text, Arena *arena)
{
    GArray *parts = arena_array(arena, sizeof(Part));
    const size_t size = g_bytes_get_size(text);
    g_autofree char *rest = g_memdup2(g_bytes_get_data(text, NULL), size);
    FOR_EACH (Original, original, originals) {
        const size_t length = original->offsets->len;
        for (char *at = NULL; rest && (at = memmem(rest, size, original->text, length));) {
            const Part part = {(size_t)(at - rest), original};
            g_array_append_val(parts, part);
            memset(at, 0, length);
        }
    }
    g_array_sort(parts, compare_starts);
    return parts;
}
