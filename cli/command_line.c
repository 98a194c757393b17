/* GOption does the parsing. This adds what it lacks: `-j2`, a suggestion for a mistyped option, and
 * help in sections. The man page and the completions are made from that help. */
#include "cli/command_line.h"

#include "analyzer/source/boundary.h"
#include "analyzer/support/error.h"
#include "analyzer/support/spelling.h"
#include "report/output.h"

#include <stdlib.h>
#include <string.h>

enum {
    TERM_WIDTH = 26
};

static bool is_heading(const GOptionEntry *entry)
{
    return !*entry->long_name;
}

/* The option that a word such as "-j", "-j2", "--jobs" or "--jobs=2" starts with. */
static const GOptionEntry *entry_of(const CommandLine *command, const char *word)
{
    if (word[0] != '-' || !word[1])
        return NULL;
    g_autofree char *name = g_strndup(word + 2, strcspn(word + 2, "="));
    for (const GOptionEntry *entry = command->entries; entry->long_name; entry++)
        if (word[1] == '-' ? *name && strcmp(name, entry->long_name) == 0
                           : word[1] == entry->short_name)
            return entry;
    return NULL;
}

bool command_line_takes_value(const CommandLine *command, const char *word)
{
    const GOptionEntry *entry = entry_of(command, word);
    return entry && entry->arg != G_OPTION_ARG_NONE &&
           (word[1] == '-' ? !strchr(word, '=') : !word[2]);
}

static void append_option(GString *out, const GOptionEntry *entry)
{
    g_autoptr(GString) term = g_string_new(NULL);
    if (entry->short_name)
        g_string_printf(term, "-%c, ", entry->short_name);
    g_string_append_printf(term, "--%s", entry->long_name);
    if (entry->arg_description)
        g_string_append_printf(term, "=%s", entry->arg_description);
    g_string_append_printf(out, "  %-*s  %s\n", TERM_WIDTH, term->str, entry->description);
}

static int print_help(const CommandLine *command, const GOptionEntry *help)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_string_printf(out, "%s\n\nUsage: %s [OPTION...]%s%s\n\nOptions:\n", command->summary,
                    command->name, command->operands ? " " : "",
                    command->operands ? command->operands : "");
    append_option(out, help);
    for (const GOptionEntry *entry = command->entries; entry->long_name; entry++)
        if (is_heading(entry))
            g_string_append_printf(out, "\n%s:\n", entry->description);
        else if (!command->unlisted || !g_strv_contains(command->unlisted, entry->long_name))
            append_option(out, entry);
    if (command->closing)
        g_string_append_printf(out, "\n%s", command->closing);
    return output_text(out);
}

static bool refuse(const CommandLine *command, const char *word, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, "help");
    for (const GOptionEntry *entry = command->entries; entry->long_name; entry++)
        if (!is_heading(entry))
            g_ptr_array_add(names, (void *)entry->long_name);
    g_ptr_array_add(names, NULL);
    g_autofree char *typed = g_strndup(word, strcspn(word, "="));
    const char *nearest =
        spelling_nearest(typed + strspn(typed, "-"), (const char *const *)names->pdata);
    return nearest ? FAIL(error, "unknown option '%s'; did you mean '--%s'?", typed, nearest)
                   : FAIL(error, "unknown option '%s'; '%s --help' lists the options", word,
                          command->name);
}

/* Letters may be joined, as in "-vh", but "-output" is a slip and not "-o utput". */
static bool is_known(const CommandLine *command, const char *word)
{
    const GOptionEntry *first = entry_of(command, word);
    g_autofree char *as_long = g_strconcat("-", word, NULL);
    if (word[1] == '-')
        return first || strcmp(word, "--help") == 0;
    if (first && first->arg != G_OPTION_ARG_NONE)
        return !entry_of(command, as_long);
    for (const char *letter = word + 1; *letter; letter++)
        if (*letter != 'h' && !entry_of(command, (const char[]){'-', *letter, '\0'}))
            return false;
    return true;
}

/* Gives the options to `words` as GOption needs them, and the rest to `operands`. */
static bool sort_words(const CommandLine *command, char **word, GStrvBuilder *words,
                       GStrvBuilder *operands, GError **error)
{
    for (bool has_ended = false; *word; word++) {
        const GOptionEntry *entry = entry_of(command, *word);
        if (has_ended || (*word)[0] != '-' || !(*word)[1]) {
            g_strv_builder_add(operands, *word);
        } else if (strcmp(*word, "--") == 0) {
            has_ended = true;
        } else if (!is_known(command, *word)) {
            return refuse(command, *word, error);
        } else if (command_line_takes_value(command, *word)) {
            if (!word[1])
                return FAIL(error, "%s needs a value: %s", *word, entry->arg_description);
            g_strv_builder_add(words, *word++);
            g_strv_builder_add(words, *word);
        } else if ((*word)[1] != '-' && entry && entry->arg != G_OPTION_ARG_NONE) {
            g_autofree char *spelled =
                g_strdup_printf("--%s=%s", entry->long_name, *word + 2 + ((*word)[2] == '='));
            g_strv_builder_add(words, spelled);
        } else if (entry && entry->arg == G_OPTION_ARG_NONE && strchr(*word, '=')) {
            return FAIL(error, "--%s takes no value", entry->long_name);
        } else {
            g_strv_builder_add(words, *word);
        }
    }
    return true;
}

/* A repository may hold a link under the name that its CI job gives to a report or a cache. */
static bool check_links(const CommandLine *command, GError **error)
{
    for (const GOptionEntry *entry = command->entries; entry->long_name; entry++) {
        const char *path = entry->arg == G_OPTION_ARG_FILENAME ? *(char **)entry->arg_data : NULL;
        const bool is_opened = strcmp(entry->long_name, "stdin-filename") != 0;
        if (path && is_opened && !boundary_check_links(path, error)) {
            g_prefix_error(error, "--%s: ", entry->long_name);
            return false;
        }
    }
    return true;
}

char **command_line_parse(const CommandLine *command, char **arguments, GError **error)
{
    gboolean wants_help = FALSE;
    const GOptionEntry help[] = {
        {"help", 'h', 0, G_OPTION_ARG_NONE, &wants_help, "Show this help", NULL}, {0}};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, command->context, NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_main_group(context, group);
    g_option_group_add_entries(group, help);
    for (const GOptionEntry *entry = command->entries; entry->long_name; entry++)
        if (!is_heading(entry))
            g_option_group_add_entries(group, (const GOptionEntry[]){*entry, {0}});
    g_autoptr(GStrvBuilder) options = g_strv_builder_new(), operands = g_strv_builder_new();
    g_strv_builder_add(options, command->name);
    if (!sort_words(command, arguments + 1, options, operands, error))
        return NULL;
    g_auto(GStrv) words = g_strv_builder_end(options);
    if (!g_option_context_parse_strv(context, &words, error))
        return NULL;
    if (wants_help)
        exit(print_help(command, help));
    return check_links(command, error) ? g_strv_builder_end(operands) : NULL;
}
