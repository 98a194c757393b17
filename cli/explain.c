/* `clvet explain`: the rules' own documentation, as Markdown. `--all` gives docs/rules.md. */
#include "cli/command_line.h"
#include "cli/commands.h"
#include "report/output.h"
#include "rules/rule.h"

static void append_rule(GString *out, const Rule *rule, const char *heading)
{
    g_autofree char *manual = rule_manual(rule);
    g_string_append_printf(out, "%s %s\n\n%s.%s\n\n%s", heading, rule->name, rule->summary,
                           rule->is_optional ? " Off by default." : "", manual);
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

/* Every rule that starts with `name`. */
static bool append_named(GString *out, const char *name, GError **error)
{
    bool is_found = false;
    for (unsigned i = 0; i < RULE_COUNT; i++)
        if (g_str_has_prefix(rule_at(i)->name, name)) {
            g_string_append(out, out->len ? "\n" : "");
            append_rule(out, rule_at(i), "#");
            is_found = true;
        }
    return is_found || rule_refuse_name(name, error);
}

int command_explain(char **arguments)
{
    gboolean all = FALSE;
    const GOptionEntry entries[] = {
        {"all", 0, 0, G_OPTION_ARG_NONE, &all, "Describe every rule", NULL}, {0}};
    const CommandLine command = {
        "clvet explain", "[RULE...]",
        "Give a rule's reason, with a faulty and a repaired kernel. With no rule, list them all.",
        .entries = entries};
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) names = command_line_parse(&command, arguments, &error);
    if (!names)
        return output_error("%s", error->message);
    g_autoptr(GString) out = g_string_new(NULL);
    all |= g_strcmp0(*names, "ALL") == 0;
    if (all)
        append_page(out);
    else if (!*names)
        append_list(out);
    for (char **name = names; *name && !all; name++)
        if (!append_named(out, *name, &error))
            return output_error("%s", error->message);
    return output_text(out);
}
