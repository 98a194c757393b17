/* An embedded program is compiled under a name beside its host, so that its includes are found,
 * and Sources maps its places back. */
#include "analyzer/source/program.h"

#include "analyzer/source/embedded.h"

static GHashTable *copy_texts(GHashTable *texts, Arena *arena)
{
    GHashTable *copy = arena_table(arena, g_str_hash, g_str_equal);
    FOR_EACH_ENTRY (path, text, texts)
        g_hash_table_insert(copy, path, text);
    return copy;
}

static void skip_includes(Program *program, const char *folder, Arena *arena)
{
    const GPtrArray *names = program->build->skipped;
    for (guint i = 0; i < names->len; i++)
        g_hash_table_insert(
            program->texts,
            arena_adopt(arena, g_canonicalize_filename(names->pdata[i], folder), g_free),
            arena_bytes(arena, g_bytes_new_static("\n", 1)));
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
    GBytes *text = arena_bytes(arena, g_bytes_new_static(piece->text->str, piece->text->len));
    g_hash_table_insert(program.texts, (void *)program.path, text);
    sources_derive(sources, program.path, text, 0, host->path, piece->offsets);
    program.at = sources_position(sources, "/", program.path, 1, 1);
    return program;
}

static void append_line(Piece *whole, const Piece *part)
{
    piece_append(whole, part);
    piece_add(whole, '\n', piece_offset(part, part->text->len - 1));
}

/* Text that the host does not build may well compile, as {0} does. An #error line ensures that it
 * is reported as a template, with the reason. */
static Piece start_program(const Piece *kernel, Arena *arena)
{
    Piece whole = piece_new(arena);
    const char *obstacle =
        kernel->obstacle || !kernel->preamble ? kernel->obstacle : kernel->preamble->obstacle;
    const char *line = obstacle ? arena_printf(arena, "#error %s\n", obstacle) : "";
    for (; *line; line++)
        piece_add(&whole, *line, piece_offset(kernel, 0));
    return whole;
}

static Program embedded_program(const Program *host, Sources *sources, const Embedded *found,
                                guint index, Arena *arena)
{
    const Piece *kernel = &g_array_index(found->kernels, Piece, index);
    Piece alone = start_program(kernel, arena);
    const bool is_refused = alone.text->len;
    if (kernel->preamble && !is_refused)
        piece_append(&alone, kernel->preamble);
    piece_append(&alone, kernel);
    alone.is_template = kernel->is_template;
    Program program = derive(host, sources, &alone, arena_printf(arena, "%u", index), arena);
    if (is_refused || !found->helpers->len)
        return program;
    Piece whole = piece_new(arena);
    FOR_EACH (Piece, helper, found->helpers)
        append_line(&whole, helper);
    append_line(&whole, kernel);
    const Program joined = derive(host, sources, &whole, arena_printf(arena, "%u+", index), arena);
    program.with_helpers = arena_copy(arena, &joined, 1, sizeof joined);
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
