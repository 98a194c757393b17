/* `clvet explain`: the rules' own documentation, as Markdown. `--all` gives docs/rules.md. */
#include "cli/commands.h"
#include "cli/terminal.h"
#include "rules/rule.h"

static void append_rule(GString *out, const Rule *rule, const char *heading)
{
    g_string_append_printf(
        out, "%s %s\n\n%s.%s\n\n%s\nFaulty:\n\n```c\n%s```\n\nRepaired:\n\n```c\n%s```\n", heading,
        rule->name, rule->summary, rule->is_optional ? " Off by default." : "", rule->reason,
        rule->faulty, rule->repaired);
}

static void append_page(GString *out)
{
    g_string_append(
        out, "# Rules\n\n<!-- Generated from rules/ by `clvet explain --all`. -->\n\n"
             "A conflict between two accesses gets one rule: the first in this table that fits.\n\n"
             "| Rule | Default | Fault |\n| --- | --- | --- |\n");
    for (unsigned i = 0; i < RULE_COUNT; i++) {
        const Rule *rule = rule_at(i);
        g_string_append_printf(out, "| [`%s`](#%s) | %s | %s |\n", rule->name, rule->name,
                               rule->is_optional ? "off" : "on", rule->summary);
    }
    for (unsigned i = 0; i < RULE_COUNT; i++) {
        g_string_append_c(out, '\n');
        append_rule(out, rule_at(i), "##");
    }
}

static void append_list(GString *out)
{
    for (unsigned i = 0; i < RULE_COUNT; i++)
        g_string_append_printf(out, "%-22s %s%s\n", rule_at(i)->name, rule_at(i)->summary,
                               rule_at(i)->is_optional ? " (off by default)" : "");
    g_string_append(out, "\n'clvet explain RULE' gives the reason and an example.\n");
}

int command_explain(char **arguments)
{
    gboolean all = FALSE;
    const GOptionEntry entries[] = {
        {"all", 0, 0, G_OPTION_ARG_NONE, &all, "Describe every rule", NULL}, {0}};
    g_auto(GStrv) words = g_strdupv(arguments);
    g_autoptr(GError) error = NULL;
    g_autoptr(GOptionContext) context = g_option_context_new("[RULE]");
    g_set_prgname("clvet explain");
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse_strv(context, &words, &error))
        return command_fail("%s", error->message);
    g_autoptr(GString) out = g_string_new(NULL);
    if (all)
        append_page(out);
    else if (!words[1])
        append_list(out);
    for (char **name = words + 1; *name && !all; name++) {
        if (!rule_named(*name))
            return command_fail("no rule is named '%s'; 'clvet explain' lists them", *name);
        g_string_append(out, out->len ? "\n" : "");
        append_rule(out, rule_named(*name), "#");
    }
    return terminal_write(out, NULL, stdout, &error) ? EXIT_CLEAN
                                                     : command_fail("%s", error->message);
}
