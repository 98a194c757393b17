/* GOption parses the long options. Build options keep the compiler's spelling (`-DN=4`,
 * `-include`), which GOption cannot, so they are taken out first. */
#include "cli/options.h"

#include "analyzer/source/embedded.h"
#include "analyzer/support/error.h"
#include "cli/config/config.h"

#include <stdlib.h>
#include <string.h>

static gboolean take_fact(const char *option, const char *value, void *data, GError **error)
{
    Options *options = data;
    if (facts_set(&options->facts, option + strlen("--"), value, options->arena, error))
        return TRUE;
    g_prefix_error(error, strcmp(option, "--assume") == 0 ? "--assume: " : "--");
    return FALSE;
}

static gboolean take_format(G_GNUC_UNUSED const char *option, const char *value, void *data,
                            GError **error)
{
    Options *options = data;
    options->format = format_named(value, error);
    return options->format != NULL;
}

#define FACT(name, help, value)                                                                    \
    {name, 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, (void *)take_fact, help, value}
#define LIST(name, field, help, value)                                                             \
    {name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->field, help, value}

static GArray *entries_for(Options *options, const CommandLine *command)
{
    const GOptionEntry common[] = {
        LIST("kernel", kernels, "Analyse only this kernel; may be repeated", "NAME"),
        FACT("global-size", "State the global size", "X[,Y[,Z]]"),
        FACT("local-size", "State the local size", "X[,Y[,Z]]"),
        FACT("groups", "State the number of work-groups", "X[,Y[,Z]]"),
        FACT("global-offset", "State the global offset", "X[,Y[,Z]]"),
        FACT("sub-group-size", "State the sub-group size", "N"),
        FACT("lockstep", "State how many work-items run in lock-step", "N"),
        FACT("arg", "State a scalar argument, vector or struct field", "NAME=VALUE"),
        FACT("buffer", "State the size of a buffer or local argument", "NAME=BYTES"),
        FACT("alias", "State that an argument points into another's buffer", "NAME=OTHER[+BYTES]"),
        FACT("assume", "State a C condition on scalar arguments", "EXPRESSION"),
        LIST("select", selectors.select, "Run only these rules (names or prefixes)", "RULE,..."),
        LIST("extend-select", selectors.extend_select, "Run these rules as well", "RULE,..."),
        LIST("ignore", selectors.ignore, "Do not run these rules", "RULE,..."),
        {"format", 0, 0, G_OPTION_ARG_CALLBACK, (void *)take_format,
         "The report's format; text by default", format_names(options->arena)},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output, "Write the report to a file",
         "FILE"},
        {"require-proof", 0, 0, G_OPTION_ARG_NONE, &options->require_proof,
         "Report each kernel that cannot be proved free of races", NULL},
        {"exit-zero", 0, 0, G_OPTION_ARG_NONE, &options->exit_zero,
         "Exit with 0 even if there are findings", NULL},
        {"stdin-filename", 0, 0, G_OPTION_ARG_FILENAME, &options->stdin_filename,
         "Check standard input as if it were this file", "FILE"},
        {"force-exclude", 0, 0, G_OPTION_ARG_NONE, &options->force_exclude,
         "Apply the configuration's excludes to files that are named too", NULL},
        {"verbose", 'v', 0, G_OPTION_ARG_NONE, &options->verbose,
         "List each kernel's verdict and assumptions", NULL},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &options->jobs,
         "Check N files at a time; all cores by default", "N"},
    };
    GArray *entries = arena_array(options->arena, sizeof(GOptionEntry));
    g_array_append_vals(entries, common, G_N_ELEMENTS(common));
    for (const GOptionEntry *entry = command->entries; entry && entry->long_name; entry++)
        g_array_append_vals(entries, entry, 1);
    g_array_set_size(entries, entries->len + 1);
    return entries;
}

static bool takes_value(const GArray *entries, const char *word)
{
    FOR_EACH (GOptionEntry, entry, entries)
        if (entry->long_name && entry->arg != G_OPTION_ARG_NONE && word[0] == '-' &&
            (word[1] == '-' ? strcmp(word + 2, entry->long_name) == 0
                            : word[1] && word[1] == entry->short_name && !word[2]))
            return true;
    return false;
}

/* Takes the build options, and leaves the other words up to "--" in `rest`. Returns the words after
 * that, or NULL with an error. */
static char **take_build_options(Options *options, const GArray *entries, char **word,
                                 GStrvBuilder *rest, GError **error)
{
    while (*word && strcmp(*word, "--") != 0) {
        const int used = build_options_take(options->build, (const char *const *)word, NULL, error);
        if (used < 0)
            return NULL;
        if (used > 0) {
            word += used;
        } else if (g_str_has_prefix(*word, "-j") && (*word)[2]) {
            g_strv_builder_add(rest, "-j");
            g_strv_builder_add(rest, *word++ + 2);
        } else {
            if (takes_value(entries, *word) && word[1])
                g_strv_builder_add(rest, *word++);
            g_strv_builder_add(rest, *word++);
        }
    }
    return *word ? word + 1 : word;
}

static void adopt_values(Options *options)
{
    char **lists[] = {options->paths, options->kernels, options->selectors.select,
                      options->selectors.extend_select, options->selectors.ignore};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        arena_adopt(options->arena, (void *)lists[i], (GDestroyNotify)g_strfreev);
    arena_adopt(options->arena, options->output, g_free);
    arena_adopt(options->arena, options->stdin_filename, g_free);
}

/* `-o *.cl`, with the report's name forgotten, would cost a kernel. */
static bool check_output(const Options *options, GError **error)
{
    g_autofree char *real = options->output ? realpath(options->output, NULL) : NULL;
    if (!real || !g_file_test(real, G_FILE_TEST_IS_REGULAR))
        return true;
    bool is_source = path_is_kernel_file(real) || path_is_host_file(real) ||
                     g_str_has_suffix(real, "/" CONFIG_NAME);
    for (char **path = options->paths; *path; path++) {
        g_autofree char *input = realpath(*path, NULL);
        is_source |= g_strcmp0(input, real) == 0;
    }
    return !is_source ||
           FAIL(error, "will not overwrite %s, which is source; --output takes the report's name",
                options->output);
}

bool options_parse(Options *options, const CommandLine *command, char **arguments, Arena *arena,
                   GError **error)
{
    *options = (Options){.arena = arena,
                         .build = build_options_new(arena),
                         .format = format_named("text", NULL),
                         .jobs = (int)g_get_num_processors()};
    const GArray *entries = entries_for(options, command);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    char **operands = take_build_options(options, entries, arguments, builder, error);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autoptr(GOptionContext) context = g_option_context_new(command->usage);
    GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, options, NULL);
    g_set_prgname(command->name);
    g_option_group_add_entries(group, (const GOptionEntry *)(void *)entries->data);
    g_option_context_set_main_group(context, group);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(
        context,
        "Build options, as for clBuildProgram:\n"
        "  -D NAME[=VALUE]  -U NAME  -I FOLDER  -include FILE  -cl-std=VERSION  -cl-...\n\n"
        "Exit status: 0 no findings, 1 findings, 2 something could not be checked.\n");
    if (!operands || !g_option_context_parse_strv(context, &words, error))
        return false;
    for (char **path = words + 1; *path; path++)
        g_strv_builder_add(builder, *path);
    for (; *operands; operands++)
        g_strv_builder_add(builder, *operands);
    options->paths = g_strv_builder_end(builder);
    adopt_values(options);
    if (g_strcmp0(options->output, "-") == 0)
        options->output = arena_strdup(arena, "/dev/stdout");
    return check_output(options, error) &&
           selection_apply(&(Selection){0}, &options->selectors, error) &&
           (options->jobs >= 1 || FAIL(error, "-j takes a number of at least 1"));
}
