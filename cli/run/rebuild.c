/* The text is compiled under a name in the program's working folder, where drivers look for
 * includes. Linking is imitated by joining the kernel's unit and those that define no kernel. */
#include "cli/run/rebuild.h"

#include "analyzer/source/embedded.h"

#include <string.h>

/* A vendor's options, and any that clvet does not know, are passed over. */
static BuildOptions *options_of(const Unit *unit, Arena *arena)
{
    BuildOptions *build = build_options_new(arena);
    g_auto(GStrv) words = NULL;
    g_shell_parse_argv(unit->options, NULL, &words, NULL);
    for (char **word = words; word && *word;) {
        const int used = build_options_take(build, (const char *const *)word, unit->folder, NULL);
        word += MAX(used, 1);
    }
    g_ptr_array_add(build->folders, (void *)unit->folder);
    return build;
}

static bool is_needed(const Launched *kernel, const Unit *unit, Arena *arena)
{
    GPtrArray *names =
        text_kernel_names(g_bytes_get_data(unit->text, NULL), g_bytes_get_size(unit->text), arena);
    return kernel->units->len == 1 || !names->len ||
           g_ptr_array_find_with_equal_func(names, kernel->name, g_str_equal, NULL);
}

static GArray *lay_over(const Rebuilt *rebuilt, Header file, const GArray *originals,
                        Sources *shown, Arena *arena)
{
    sources_overlay(rebuilt->sources, file.path, file.text);
    sources_overlay(shown, file.path, file.text);
    GArray *parts = trace_text(originals, file.text, arena);
    FOR_EACH (Part, part, parts)
        sources_derive(rebuilt->sources, file.path, file.text, part->start, part->original->file,
                       part->original->offsets);
    return parts;
}

static void add_unit(Rebuilt *rebuilt, const Unit *unit, GString *text, Arena *arena)
{
    const BuildOptions *own = options_of(unit, arena);
    if (text->len) {
        g_string_append_c(text, '\n');
        build_options_write_macros(own->macros, text);
        g_ptr_array_extend(rebuilt->build->folders, own->folders, NULL, NULL);
    } else {
        build_options_extend(rebuilt->build, own);
    }
    g_string_append_len(text, g_bytes_get_data(unit->text, NULL),
                        (gssize)g_bytes_get_size(unit->text));
}

static const Part *find_home(const Rebuilt *rebuilt, Arena *arena)
{
    const Part *home = NULL;
    FOR_EACH (Part, part, rebuilt->parts)
        if (g_ptr_array_find_with_equal_func(
                text_kernel_names(part->original->text, part->original->offsets->len, arena),
                rebuilt->kernel->name, g_str_equal, NULL))
            home = part;
    /* A macro or a header defines it. */
    if (!home && rebuilt->parts->len &&
        !g_ptr_array_find_with_equal_func(text_kernel_names(g_bytes_get_data(rebuilt->text, NULL),
                                                            g_bytes_get_size(rebuilt->text), arena),
                                          rebuilt->kernel->name, g_str_equal, NULL))
        home = &g_array_index(rebuilt->parts, Part, rebuilt->parts->len - 1);
    return home;
}

Rebuilt rebuild(const Launched *kernel, const GArray *originals, Sources *shown, Arena *arena)
{
    Rebuilt rebuilt = {kernel,
                       .sources = arena_adopt(arena, sources_new(), (GDestroyNotify)sources_free),
                       .build = build_options_new(arena)};
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < kernel->units->len; i++) {
        const Unit *unit = kernel->units->pdata[i];
        if (!is_needed(kernel, unit, arena))
            continue;
        add_unit(&rebuilt, unit, text, arena);
        FOR_EACH (Header, header, unit->headers) {
            GBytes *known = sources_read(rebuilt.sources, header->path, NULL);
            if (!known || !g_bytes_equal(known, header->text))
                lay_over(&rebuilt, *header, originals, shown, arena);
        }
    }
    rebuilt.text = arena_adopt(arena, g_string_free_to_bytes(text), (GDestroyNotify)g_bytes_unref);
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, rebuilt.text);
    rebuilt.path =
        arena_adopt(arena,
                    g_canonicalize_filename(arena_printf(arena, "<generated-%.8s>", hash),
                                            ((const Unit *)kernel->units->pdata[0])->folder),
                    g_free);
    rebuilt.parts =
        lay_over(&rebuilt, (Header){rebuilt.path, rebuilt.text}, originals, shown, arena);
    rebuilt.home = find_home(&rebuilt, arena);
    return rebuilt;
}
