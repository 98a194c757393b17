/* Reads the layout of a configuration: its sections, and what each applies to. What they set is
 * read by settings.c. Each file has a table of its keys, where they may stand, and what reads them.
 */
#include "project/config/config.h"

#include "project/config/glob.h"
#include "project/config/settings.h"
#include "project/path.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

static bool read_keys(Reader reader, const yaml_node_t *node, Level level);

static void note_written(const Reader *reader, GArray *list, const yaml_node_t *node,
                         const char *text)
{
    const Remark written = {document_position(reader->document, node->start_mark), text};
    g_array_append_val(list, written);
}

static bool take_glob(const Reader *reader, const yaml_node_t *node, const char *text)
{
    GArray *globs = strcmp(reader->key, "files") == 0          ? reader->section->files
                    : strcmp(reader->key, "exclude") == 0      ? reader->config->exclude
                    : strcmp(reader->key, "kernel-files") == 0 ? reader->config->kernel_files
                                                               : reader->config->embedded;
    if (globs == reader->section->files)
        note_written(reader, reader->section->written_files, node, text);
    return globs_add(globs, reader->config->folder, text, reader->arena) ||
           document_fail(reader->document, node, "'%s' is not a valid pattern", text);
}

/* An empty list is not the same as none. */
static bool start_embedded(const Reader *reader, G_GNUC_UNUSED const yaml_node_t *node)
{
    reader->config->embedded = arena_array(reader->arena, sizeof(Glob));
    return true;
}

static bool take_kernel(const Reader *reader, const yaml_node_t *node, const char *text)
{
    g_ptr_array_add(reader->section->kernels, (void *)text);
    note_written(reader, reader->section->written_kernels, node, text);
    return g_regex_match_simple("^[^\\s*?,]+\\z", text, G_REGEX_RAW, 0) ||
           document_fail(reader->document, node, "'%s' is not the name of one kernel", text);
}

static bool take_excluded(const Reader *reader, const yaml_node_t *node, const char *text)
{
    return settings_take_flag(reader, node, text, &reader->section->is_excluded);
}

static bool take_part(const Reader *reader, const yaml_node_t *node, const char *text)
{
    char *path = path_absolute(text, reader->folder, reader->arena);
    g_ptr_array_add(reader->section->parts, path);
    if (g_access(path, F_OK) != 0 && errno != ENOENT)
        return document_fail(reader->document, node, "cannot read '%s': %s", text,
                             g_strerror(errno));
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           document_fail(reader->document, node, "there is no file '%s'", text);
}

FailOn fail_on_named(const char *name)
{
    return strcmp(name, "error") == 0     ? FAIL_ON_ERROR
           : strcmp(name, "warning") == 0 ? FAIL_ON_WARNING
                                          : FAIL_ON_UNSTATED;
}

static bool read_fail_on(const Reader *reader, const yaml_node_t *node)
{
    const char *text = document_text(reader->document, node, reader->key);
    if (!text)
        return false;
    reader->config->fail_on = fail_on_named(text);
    return reader->config->fail_on ||
           document_fail(reader->document, node, "'fail-on' is error or warning, not '%s'", text);
}

static bool read_baseline(const Reader *reader, const yaml_node_t *node)
{
    const char *text = document_text(reader->document, node, reader->key);
    reader->config->baseline = text ? path_absolute(text, reader->folder, reader->arena) : NULL;
    return text != NULL;
}

static Section section_new(Arena *arena)
{
    return (Section){.files = arena_array(arena, sizeof(Glob)),
                     .kernels = arena_list(arena),
                     .parts = arena_list(arena),
                     .written_files = arena_array(arena, sizeof(Remark)),
                     .written_kernels = arena_array(arena, sizeof(Remark)),
                     .build = build_options_new(arena),
                     .axes = arena_array(arena, sizeof(Axis))};
}

static bool read_sections(const Reader *reader, const yaml_node_t *node)
{
    const bool is_program = strcmp(reader->key, "programs") == 0;
    const GPtrArray *items = document_items(reader->document, node);
    for (guint i = 0; i < items->len; i++) {
        Section section = section_new(reader->arena);
        Reader inner = *reader;
        inner.section = &section;
        if (!read_keys(inner, items->pdata[i], is_program ? IN_PROGRAM : IN_OVERRIDE))
            return false;
        if (!section.files->len && !section.kernels->len && !section.parts->len)
            return document_fail(reader->document, items->pdata[i], "this entry needs 'files'%s",
                                 is_program ? "" : " or 'kernels'");
        g_array_append_val(is_program ? reader->config->programs : reader->config->overrides,
                           section);
    }
    return true;
}

static const Key layout_keys[] = {
    {"version", IN_TOP, .take = NULL},
    {"exclude", IN_TOP, .take = take_glob},
    {"embedded", IN_TOP, .take = take_glob, .read = start_embedded},
    {"kernel-files", IN_TOP, .take = take_glob},
    {"fail-on", IN_TOP, .read = read_fail_on},
    {"baseline", IN_TOP, .read = read_baseline},
    {"overrides", IN_TOP, .read = read_sections},
    {"programs", IN_TOP, .read = read_sections},
    {"files", IN_OVERRIDE, .take = take_glob},
    {"kernels", IN_OVERRIDE, .take = take_kernel},
    {"exclude", IN_OVERRIDE, .take = take_excluded},
    {"folder", IN_PROGRAM, .take = NULL},
    {"files", IN_PROGRAM, .take = take_part},
};

/* The settings follow the layout. */
static const Key *next_key(const Key *key)
{
    return key == &layout_keys[G_N_ELEMENTS(layout_keys) - 1] ? settings_keys : key + 1;
}

static const Key *key_named(const char *name, Level levels)
{
    for (const Key *key = layout_keys; key->name; key = next_key(key))
        if ((key->levels & levels) && strcmp(key->name, name) == 0)
            return key;
    return NULL;
}

static bool refuse_key(const Reader *reader, const Member *member, Level level)
{
    GPtrArray *known = arena_list(reader->arena);
    for (const Key *key = layout_keys; key->name; key = next_key(key))
        if (key->levels & level)
            g_ptr_array_add(known, (void *)key->name);
    g_ptr_array_add(known, NULL);
    const char *home = key_named(member->key, IN_LAUNCH)  ? "launch"
                       : key_named(member->key, IN_RULES) ? "rules"
                                                          : NULL;
    return home ? document_fail(reader->document, member->key_node, "'%s' belongs under '%s'",
                                member->key, home)
                : document_unknown_key(reader->document, member, (const char *const *)known->pdata);
}

static bool read_member(const Reader *reader, const Member *member, Level level)
{
    const Key *key = key_named(member->key, level);
    if (!key)
        return refuse_key(reader, member, level);
    if (key->read && !key->read(reader, member->value))
        return false;
    if (key->holds)
        return read_keys(*reader, member->value, key->holds);
    const GPtrArray *items = key->take ? document_items(reader->document, member->value) : NULL;
    for (guint i = 0; items && i < items->len; i++) {
        const char *text = document_text(reader->document, items->pdata[i], member->key);
        if (!text || !key->take(reader, items->pdata[i], text))
            return false;
    }
    return true;
}

static const yaml_node_t *value_of(const GArray *members, const char *key)
{
    FOR_EACH (Member, member, members)
        if (strcmp(member->key, key) == 0)
            return member->value;
    return NULL;
}

static bool check_version(YamlFile *document, const yaml_node_t *root, const yaml_node_t *node)
{
    if (!node)
        return document_fail(document, root, "the line 'version: %d' is missing", CONFIG_VERSION);
    const char *text = document_text(document, node, "version");
    guint64 version = 0;
    if (!text || !g_ascii_string_to_unsigned(text, 10, 1, G_MAXUINT64, &version, NULL))
        return document_fail(document, node, "'version' must be %d", CONFIG_VERSION);
    return version <= CONFIG_VERSION ||
           document_fail(document, node,
                         "version %s needs a newer clvet; this one reads version %d", text,
                         CONFIG_VERSION);
}

static bool read_keys(Reader reader, const yaml_node_t *node, Level level)
{
    const GArray *members = document_members(reader.document, node, reader.key);
    if (!members ||
        (level == IN_TOP && !check_version(reader.document, node, value_of(members, "version"))))
        return false;
    const yaml_node_t *folder = level == IN_PROGRAM ? value_of(members, "folder") : NULL;
    const char *name = folder ? document_text(reader.document, folder, "folder") : ".";
    if (!name)
        return false;
    reader.folder = path_absolute(name, reader.folder, reader.arena);
    FOR_EACH (Member, member, members) {
        reader.key = member->key;
        if (!read_member(&reader, member, level))
            return false;
    }
    return true;
}

bool section_matches(const Section *section, const GPtrArray *files)
{
    for (guint i = 0; i < files->len; i++)
        if (globs_match(section->files, files->pdata[i]))
            return true;
    return !section->files->len;
}

Config *config_new(const char *folder, Arena *arena)
{
    const Config config = {.folder = folder,
                           .exclude = arena_array(arena, sizeof(Glob)),
                           .kernel_files = arena_array(arena, sizeof(Glob)),
                           .top = section_new(arena),
                           .overrides = arena_array(arena, sizeof(Section)),
                           .programs = arena_array(arena, sizeof(Section))};
    return arena_copy(arena, &config, 1, sizeof config);
}

Config *config_load(Sources *sources, const char *folder, Arena *arena)
{
    Config *config = config_new(folder, arena);
    YamlFile document = {.path = path_absolute(CONFIG_NAME, folder, arena), .arena = arena};
    g_autoptr(GError) error = NULL;
    GBytes *text = sources_read(sources, document.path, &error);
    const yaml_node_t *root = text ? document_load(&document, text) : NULL;
    if (root)
        read_keys((Reader){&document, arena, config, &config->top, CONFIG_NAME, folder}, root,
                  IN_TOP);
    config->error = text ? document.error
                         : (Remark){{.file = document.path}, arena_strdup(arena, error->message)};
    return config;
}
