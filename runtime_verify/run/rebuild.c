/* The text is compiled under a name in the program's working folder, where drivers look for
 * includes. Linking is imitated by joining the kernel's unit and those that define no kernel. */
#include "runtime_verify/run/rebuild.h"

#include "analyzer/source/embedded.h"
#include "project/path.h"

#include <string.h>

/* No shell reads these options. Quotes hold a word together and a backslash protects a quote or a
 * blank, but a character constant, a lone apostrophe and '#' stand for themselves. */
static char **split_options(const char *options)
{
    g_autoptr(GRegex) piece = g_regex_new("(?|\"((?:\\\\\"|[^\"])*+)\"|(?<=^|[\\s=]|-[DI])'(?!\\\\["
                                          "^']+'|.')([^']*)'|\\\\([\"\\s])|(\\S))",
                                          G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GPtrArray *words = g_ptr_array_new();
    GString *word = g_string_new(NULL);
    for (g_regex_match(piece, options, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *text = g_match_info_fetch(match, 1);
        int end = 0;
        g_match_info_fetch_pos(match, 0, NULL, &end);
        g_string_append(word, text);
        if (options[end] && !g_ascii_isspace(options[end]))
            continue;
        g_string_replace(word, "\\\"", "\"", 0);
        g_ptr_array_add(words, g_strdup(word->str));
        g_string_truncate(word, 0);
    }
    g_string_free(word, TRUE);
    g_ptr_array_add(words, NULL);
    return (char **)g_ptr_array_free(words, FALSE);
}

/* A vendor's options, and any that clvet does not know, are passed over. */
static BuildOptions *options_of(const Unit *unit, Arena *arena)
{
    BuildOptions *build = build_options_new(arena);
    g_auto(GStrv) words = split_options(unit->options);
    for (char **word = words; *word;) {
        const int used = build_options_take(build, (const char *const *)word, unit->folder, NULL);
        word += MAX(used, 1);
    }
    g_ptr_array_add(build->folders, (void *)unit->folder);
    build->profile = unit->device;
    return build;
}

static GPtrArray *kernels_in(GBytes *text, Arena *arena)
{
    return text_kernel_names(g_bytes_get_data(text, NULL), g_bytes_get_size(text), arena);
}

static bool is_needed(const Launched *kernel, const Unit *unit, Arena *arena)
{
    GPtrArray *names = kernels_in(unit->text, arena);
    return kernel->units->len == 1 || !names->len || list_has(names, kernel->name);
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

/* Each unit has the macros of its own options only, so those of the `last` one end here. */
static const BuildOptions *add_unit(Rebuilt *rebuilt, const Unit *unit, const BuildOptions *last,
                                    GString *text, Arena *arena)
{
    const BuildOptions *own = options_of(unit, arena);
    if (last) {
        g_string_append_c(text, '\n');
        for (guint i = 0; i < last->macros->len; i++) {
            const char *name = (const char *)last->macros->pdata[i] + strlen("-D");
            g_string_append_printf(text, "#undef %.*s\n", (int)strcspn(name, "(="), name);
        }
        build_options_write_macros(own->macros, text);
        g_ptr_array_extend(rebuilt->build->folders, own->folders, NULL, NULL);
    } else {
        build_options_extend(rebuilt->build, own);
    }
    g_string_append_len(text, g_bytes_get_data(unit->text, NULL),
                        (gssize)g_bytes_get_size(unit->text));
    return own;
}

static const Part *find_home(const Rebuilt *rebuilt, Arena *arena)
{
    const Part *home = NULL;
    FOR_EACH (Part, part, rebuilt->parts)
        if (list_has(text_kernel_names(part->original->text, part->original->offsets->len, arena),
                     rebuilt->kernel->name))
            home = part;
    /* A macro or a header defines it. */
    if (!home && rebuilt->parts->len &&
        !list_has(kernels_in(rebuilt->text, arena), rebuilt->kernel->name))
        home = &g_array_index(rebuilt->parts, Part, rebuilt->parts->len - 1);
    return home;
}

Rebuilt rebuild(const Launched *kernel, const GArray *originals, Sources *shown, Arena *arena)
{
    Rebuilt rebuilt = {kernel,
                       .sources = arena_adopt(arena, sources_new(), (GDestroyNotify)sources_free),
                       .build = build_options_new(arena)};
    GString *text = g_string_new(NULL);
    const BuildOptions *last = NULL;
    FOR_EACH_POINTER (const Unit, unit, kernel->units) {
        if (!is_needed(kernel, unit, arena))
            continue;
        last = add_unit(&rebuilt, unit, last, text, arena);
        FOR_EACH (Header, header, unit->headers) {
            GBytes *known = sources_read(rebuilt.sources, header->path, NULL);
            if (!known || !g_bytes_equal(known, header->text))
                lay_over(&rebuilt, *header, originals, shown, arena);
        }
    }
    rebuilt.text = arena_bytes(arena, g_string_free_to_bytes(text));
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, rebuilt.text);
    rebuilt.path = path_absolute(arena_printf(arena, "<generated-%.8s>", hash),
                                 ((const Unit *)kernel->units->pdata[0])->folder, arena);
    rebuilt.parts =
        lay_over(&rebuilt, (Header){rebuilt.path, rebuilt.text}, originals, shown, arena);
    rebuilt.home = find_home(&rebuilt, arena);
    return rebuilt;
}
