/* An embedded program is compiled under a name beside its host, so that its includes are found,
 * and Sources maps its places back. */
#include "analyzer/source/program.h"

#include "analyzer/source/embedded.h"

static GHashTable *copy_texts(GHashTable *texts, Arena *arena)
{
    GHashTable *copy = arena_table(arena, g_str_hash, g_str_equal);
    GHashTableIter iterator;
    void *path = NULL, *text = NULL;
    g_hash_table_iter_init(&iterator, texts);
    while (g_hash_table_iter_next(&iterator, &path, &text))
        g_hash_table_insert(copy, path, text);
    return copy;
}

static GBytes *bytes_of(const char *text, size_t size, Arena *arena)
{
    return arena_adopt(arena, g_bytes_new_static(text, size), (GDestroyNotify)g_bytes_unref);
}

static void skip_includes(Program *program, const char *folder, Arena *arena)
{
    const GPtrArray *names = program->build->skipped;
    for (guint i = 0; i < names->len; i++)
        g_hash_table_insert(
            program->texts,
            arena_adopt(arena, g_canonicalize_filename(names->pdata[i], folder), g_free),
            bytes_of("\n", 1, arena));
}

/* Readies the main file or a prelude. Returns whether it was wrapped. */
static bool prepare(Program *program, Sources *sources, const char *path, Arena *arena)
{
    GBytes *text = g_path_is_absolute(path) ? sources_read(sources, path, NULL) : NULL;
    GBytes *plain = text ? embedded_unwrap(text, arena) : NULL;
    if (plain)
        g_hash_table_insert(program->texts, (void *)path, plain);
    if (text) /* a quoted include looks beside the file before it looks in any folder */
        skip_includes(program, arena_adopt(arena, g_path_get_dirname(path), g_free), arena);
    return plain;
}

static Program derive(const Program *host, Sources *sources, const Piece *piece, const char *tag,
                      Arena *arena)
{
    Program program = {.path = arena_printf(arena, "%s#%s", host->path, tag),
                       .build = host->build,
                       .texts = copy_texts(host->texts, arena),
                       .is_template = piece->is_template};
    GBytes *text = bytes_of(piece->text->str, piece->text->len, arena);
    g_hash_table_insert(program.texts, (void *)program.path, text);
    sources_derive(sources, program.path, text, 0, host->path, piece->offsets);
    program.at = sources_position(sources, "/", program.path, 1, 1);
    return program;
}

static void append_piece(Piece *whole, const Piece *part)
{
    g_string_append_len(whole->text, part->text->str, (gssize)part->text->len);
    g_array_append_vals(whole->offsets, part->offsets->data, part->offsets->len);
    piece_add(whole, '\n', g_array_index(part->offsets, uint32_t, part->offsets->len - 1));
}

static Program embedded_program(const Program *host, Sources *sources, const Embedded *found,
                                guint index, Arena *arena)
{
    const Piece *piece = &g_array_index(found->kernels, Piece, index);
    Program program = derive(host, sources, piece, arena_printf(arena, "%u", index), arena);
    Piece whole = piece_new(arena);
    FOR_EACH (Piece, helper, found->helpers)
        append_piece(&whole, helper);
    if (whole.text->len) {
        append_piece(&whole, piece);
        const Program joined =
            derive(host, sources, &whole, arena_printf(arena, "%u+", index), arena);
        program.with_helpers = arena_copy(arena, &joined, 1, sizeof joined);
    }
    return program;
}

GArray *programs_of(Sources *sources, const char *path, const BuildOptions *build, Arena *arena,
                    GError **error)
{
    GBytes *text = sources_read(sources, path, error);
    if (!text)
        return NULL;
    Program file = {
        .path = path, .build = build, .texts = copy_texts(sources_overlays(sources), arena)};
    skip_includes(&file, SKIPPED_FOLDER, arena);
    for (guint i = 0; i < build->preludes->len; i++)
        prepare(&file, sources, build->preludes->pdata[i], arena);
    GArray *programs = arena_array(arena, sizeof(Program));
    if (!prepare(&file, sources, path, arena)) {
        const Embedded found = embedded_find(path, text, arena);
        for (guint i = 0; i < found.kernels->len && !found.is_source; i++) {
            const Program program = embedded_program(&file, sources, &found, i, arena);
            g_array_append_val(programs, program);
        }
    }
    if (!programs->len)
        g_array_append_val(programs, file);
    return programs;
}
