/* One table lists the keys, where each may stand, and what reads it. Whatever reaches the compiler
 * goes through build_options_take(), so a configuration can do no more than a command line. */
#include "cli/config/config.h"

#include "cli/config/document.h"
#include "cli/config/glob.h"
#include "cli/path.h"

#include <string.h>

typedef enum {
    IN_TOP = 1 << 0,
    IN_OVERRIDE = 1 << 1,
    IN_PROGRAM = 1 << 2,
    IN_SECTION = IN_TOP | IN_OVERRIDE | IN_PROGRAM,
    IN_LAUNCH = 1 << 3,
    IN_RULES = 1 << 4
} Level;

typedef struct {
    Document *document;
    Arena *arena;
    Config *config;
    Section *section;
    const char *key;
    const char *folder; /* where a program's files start */
} Reader;

static bool read_keys(Reader reader, const yaml_node_t *node, Level level);

/* Puts a library's error at a node. */
static bool pass_on(const Reader *reader, const yaml_node_t *node, const GError *error)
{
    return !error || document_fail(reader->document, node, "%s", error->message);
}

static bool take_option(const Reader *reader, const yaml_node_t *node, BuildOptions *build,
                        const char *flag, const char *value)
{
    g_autoptr(GError) error = NULL;
    build_options_take(build, (const char *const[]){flag, value, NULL}, reader->config->folder,
                       &error);
    return pass_on(reader, node, error);
}

static bool take_macro(const Reader *reader, BuildOptions *build, const char *name,
                       const yaml_node_t *node)
{
    /* YAML reads `{N=4}` and `{N:4}` as a name with no value. */
    const size_t length = strcspn(name, "=:");
    if (name[length])
        return document_fail(reader->document, node, "write '%s' as '%.*s: %s'", name, (int)length,
                             name, name + length + 1);
    const char *value = document_is_empty(node) ? "1" : document_text(reader->document, node, name);
    return value && take_option(reader, node, build, "-D",
                                arena_printf(reader->arena, "%s=%s", name, value));
}

static bool take_macros(const Reader *reader, BuildOptions *build, const yaml_node_t *node)
{
    const GArray *members = document_members(reader->document, node, reader->key);
    if (!members)
        return false;
    FOR_EACH (Member, member, members)
        if (!take_macro(reader, build, member->key, member->value))
            return false;
    return true;
}

static bool read_defines(const Reader *reader, const yaml_node_t *node)
{
    return take_macros(reader, reader->section->build, node);
}

/* With a name, each item is a value of that macro. Without, it is a set of macros. */
static bool take_axis(const Reader *reader, const char *name, const yaml_node_t *node)
{
    const GPtrArray *items = document_items(reader->document, node);
    const Axis axis = {name, arena_list(reader->arena)};
    for (guint i = 0; i < items->len; i++) {
        BuildOptions *build = build_options_new(reader->arena);
        if (*name ? !take_macro(reader, build, name, items->pdata[i])
                  : !take_macros(reader, build, items->pdata[i]))
            return false;
        g_ptr_array_add(axis.values, build);
    }
    g_array_append_val(reader->section->axes, axis);
    return items->len || document_fail(reader->document, node, "a matrix needs a list of values");
}

static bool read_matrix(const Reader *reader, const yaml_node_t *node)
{
    if (node->type == YAML_SEQUENCE_NODE)
        return take_axis(reader, "", node);
    const GArray *members = document_members(reader->document, node, reader->key);
    if (!members)
        return false;
    FOR_EACH (Member, member, members)
        if (!take_axis(reader, member->key, member->value))
            return false;
    return true;
}

static bool take_language(const Reader *reader, const yaml_node_t *node, const char *text)
{
    return take_option(reader, node, reader->section->build,
                       arena_printf(reader->arena, "-cl-std=%s", text), NULL);
}

static bool take_folder(const Reader *reader, const yaml_node_t *node, const char *text)
{
    return take_option(reader, node, reader->section->build, "-I", text);
}

static bool take_prelude(const Reader *reader, const yaml_node_t *node, const char *text)
{
    return take_option(reader, node, reader->section->build, "-include", text);
}

static bool take_skipped(const Reader *reader, G_GNUC_UNUSED const yaml_node_t *node,
                         const char *text)
{
    g_ptr_array_add(reader->section->build->skipped, (void *)text);
    return true;
}

static bool take_extension(const Reader *reader, const yaml_node_t *node, const char *text)
{
    if (!g_regex_match_simple("^[+-]?[A-Za-z_]\\w*\\z", text, G_REGEX_RAW, 0))
        return document_fail(reader->document, node, "'%s' is not the name of an extension", text);
    const char *name = text + strspn(text, "+-");
    if (text[0] == '-')
        g_ptr_array_add(reader->section->build->absent, (void *)name);
    return take_option(reader, node, reader->section->build, text[0] == '-' ? "-U" : "-D", name);
}

static bool take_options(const Reader *reader, const yaml_node_t *node, const char *text)
{
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) error = NULL;
    g_shell_parse_argv(text, NULL, &words, &error);
    for (char **word = words; !error && *word;) {
        const int used = build_options_take(reader->section->build, (const char *const *)word,
                                            reader->config->folder, &error);
        if (used == 0)
            return document_fail(reader->document, node, "'%s' is not an OpenCL build option",
                                 *word);
        word += MAX(used, 0);
    }
    return pass_on(reader, node, error);
}

static bool take_fact(const Reader *reader, const yaml_node_t *node, const char *text)
{
    g_autoptr(GError) error = NULL;
    facts_set(&reader->section->facts, reader->key, text, reader->arena, &error);
    return pass_on(reader, node, error);
}

/* A number, or a list of one for each dimension. */
static bool read_size(const Reader *reader, const yaml_node_t *node)
{
    const GPtrArray *items = document_items(reader->document, node);
    g_autoptr(GString) joined = g_string_new(NULL);
    for (guint i = 0; i < items->len; i++) {
        const char *text = document_text(reader->document, items->pdata[i], reader->key);
        if (!text)
            return false;
        g_string_append_printf(joined, "%s%s", i ? "," : "", text);
    }
    return take_fact(reader, node, joined->str);
}

static bool read_bindings(const Reader *reader, const yaml_node_t *node)
{
    const GArray *members = document_members(reader->document, node, reader->key);
    if (!members)
        return false;
    Reader single = *reader;
    single.key = strcmp(reader->key, "args") == 0      ? "arg"
                 : strcmp(reader->key, "buffers") == 0 ? "buffer"
                                                       : "alias";
    FOR_EACH (Member, member, members) {
        const char *text = document_text(reader->document, member->value, member->key);
        if (!text || !take_fact(&single, member->value,
                                arena_printf(reader->arena, "%s=%s", member->key, text)))
            return false;
    }
    return true;
}

static bool read_selectors(const Reader *reader, const yaml_node_t *node)
{
    const GPtrArray *items = document_items(reader->document, node);
    char **list = ARENA_NEW(reader->arena, char *, items->len + 1);
    Selectors *selectors = &reader->section->selectors;
    *(strcmp(reader->key, "select") == 0   ? &selectors->select
      : strcmp(reader->key, "ignore") == 0 ? &selectors->ignore
                                           : &selectors->extend_select) = list;
    for (guint i = 0; i < items->len; i++) {
        g_autoptr(GError) error = NULL;
        list[i] = (char *)document_text(reader->document, items->pdata[i], reader->key);
        if (!list[i] || !selection_apply(&(Selection){0}, &(Selectors){.select = list + i}, &error))
            return list[i] && pass_on(reader, items->pdata[i], error);
    }
    return true;
}

static bool read_launch(const Reader *reader, const yaml_node_t *node)
{
    return read_keys(*reader, node, IN_LAUNCH);
}

static bool read_rules(const Reader *reader, const yaml_node_t *node)
{
    if (node->type != YAML_MAPPING_NODE && !document_is_empty(node))
        return document_fail(reader->document, node,
                             "list rules under 'select', 'extend-select' or 'ignore'");
    return read_keys(*reader, node, IN_RULES);
}

static void note_written(const Reader *reader, GArray *list, const yaml_node_t *node,
                         const char *text)
{
    const Remark written = {document_position(reader->document, node->start_mark), text};
    g_array_append_val(list, written);
}

static bool take_glob(const Reader *reader, const yaml_node_t *node, const char *text)
{
    GArray *globs = strcmp(reader->key, "files") == 0     ? reader->section->files
                    : strcmp(reader->key, "exclude") == 0 ? reader->config->exclude
                                                          : reader->config->embedded;
    if (globs == reader->section->files)
        note_written(reader, reader->section->written_files, node, text);
    return globs_add(globs, reader->config->folder, text, reader->arena) ||
           document_fail(reader->document, node, "'%s' is not a valid pattern", text);
}

static bool take_kernel(const Reader *reader, const yaml_node_t *node, const char *text)
{
    g_ptr_array_add(reader->section->kernels, (void *)text);
    note_written(reader, reader->section->written_kernels, node, text);
    return g_regex_match_simple("^[^\\s*?,]+\\z", text, G_REGEX_RAW, 0) ||
           document_fail(reader->document, node, "'%s' is not the name of one kernel", text);
}

static bool take_flag(const Reader *reader, const yaml_node_t *node, const char *text)
{
    bool *flag = strcmp(reader->key, "exclude") == 0 ? &reader->section->is_excluded
                                                     : &reader->section->build->skips_templates;
    *flag = g_ascii_strcasecmp(text, "true") == 0;
    return *flag || g_ascii_strcasecmp(text, "false") == 0 ||
           document_fail(reader->document, node, "here, '%s' is true or false", reader->key);
}

static bool take_part(const Reader *reader, const yaml_node_t *node, const char *text)
{
    char *path = path_absolute(text, reader->folder, reader->arena);
    g_ptr_array_add(reader->section->parts, path);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           document_fail(reader->document, node, "there is no file '%s'", text);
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

/* A key has `read` for its whole value, or `take` for each text in a list. One with neither is
 * read before the others. */
static const struct Key {
    const char *name;
    Level levels;
    bool (*read)(const Reader *reader, const yaml_node_t *node);
    bool (*take)(const Reader *reader, const yaml_node_t *node, const char *text);
} keys[] = {
    {"version", IN_TOP, NULL, NULL},
    {"exclude", IN_TOP, NULL, take_glob},
    {"embedded", IN_TOP, NULL, take_glob},
    {"overrides", IN_TOP, read_sections, NULL},
    {"programs", IN_TOP, read_sections, NULL},
    {"files", IN_OVERRIDE, NULL, take_glob},
    {"kernels", IN_OVERRIDE, NULL, take_kernel},
    {"exclude", IN_OVERRIDE, NULL, take_flag},
    {"folder", IN_PROGRAM, NULL, NULL},
    {"files", IN_PROGRAM, NULL, take_part},
    {"defines", IN_SECTION, read_defines, NULL},
    {"matrix", IN_SECTION, read_matrix, NULL},
    {"include-paths", IN_SECTION, NULL, take_folder},
    {"preludes", IN_SECTION, NULL, take_prelude},
    {"skip-includes", IN_SECTION, NULL, take_skipped},
    {"skip-templates", IN_SECTION, NULL, take_flag},
    {"language", IN_SECTION, NULL, take_language},
    {"extensions", IN_SECTION, NULL, take_extension},
    {"options", IN_SECTION, NULL, take_options},
    {"launch", IN_SECTION, read_launch, NULL},
    {"rules", IN_SECTION, read_rules, NULL},
    {"global-size", IN_LAUNCH, read_size, NULL},
    {"local-size", IN_LAUNCH, read_size, NULL},
    {"groups", IN_LAUNCH, read_size, NULL},
    {"global-offset", IN_LAUNCH, read_size, NULL},
    {"sub-group-size", IN_LAUNCH, read_size, NULL},
    {"lockstep", IN_LAUNCH, read_size, NULL},
    {"args", IN_LAUNCH, read_bindings, NULL},
    {"buffers", IN_LAUNCH, read_bindings, NULL},
    {"aliases", IN_LAUNCH, read_bindings, NULL},
    {"assume", IN_LAUNCH, NULL, take_fact},
    {"select", IN_RULES, read_selectors, NULL},
    {"extend-select", IN_RULES, read_selectors, NULL},
    {"ignore", IN_RULES, read_selectors, NULL},
};

static const struct Key *key_named(const char *name, Level levels)
{
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if ((keys[i].levels & levels) && strcmp(keys[i].name, name) == 0)
            return &keys[i];
    return NULL;
}

static bool refuse_key(const Reader *reader, const Member *member, Level level)
{
    const char *known[G_N_ELEMENTS(keys) + 1] = {0};
    for (size_t i = 0, count = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i].levels & level)
            known[count++] = keys[i].name;
    const char *home = key_named(member->key, IN_LAUNCH)  ? "launch"
                       : key_named(member->key, IN_RULES) ? "rules"
                                                          : NULL;
    return home ? document_fail(reader->document, member->key_node, "'%s' belongs under '%s'",
                                member->key, home)
                : document_unknown_key(reader->document, member, known);
}

static bool read_member(const Reader *reader, const Member *member, Level level)
{
    const struct Key *key = key_named(member->key, level);
    if (!key)
        return refuse_key(reader, member, level);
    if (key->read)
        return key->read(reader, member->value);
    const GPtrArray *items = document_items(reader->document, member->value);
    for (guint i = 0; key->take && i < items->len; i++) {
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

static bool check_version(Document *document, const yaml_node_t *root, const yaml_node_t *node)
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
    reader.folder = arena_adopt(reader.arena, g_canonicalize_filename(name, reader.folder), g_free);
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
                           .embedded = arena_array(arena, sizeof(Glob)),
                           .top = section_new(arena),
                           .overrides = arena_array(arena, sizeof(Section)),
                           .programs = arena_array(arena, sizeof(Section))};
    return arena_copy(arena, &config, 1, sizeof config);
}

Config *config_load(Sources *sources, const char *folder, Arena *arena)
{
    Config *config = config_new(folder, arena);
    Document document = {.path = path_absolute(CONFIG_NAME, folder, arena), .arena = arena};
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
