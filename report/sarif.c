/* SARIF 2.1.0, with the fields that GitHub's code scanning requires. */
#include "report/format.h"

#include "report/fingerprint.h"
#include "report/repository.h"

#include <string.h>

#define SCHEMA                                                                                     \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

typedef struct {
    Sources *sources;
    const char *root;
    Arena *arena;
    GHashTable *fingerprints[2]; /* a viewer compares the latest version that two logs share */
} Log;

/* In a message, braces are placeholders and "[text](target)" is a link. */
static const char *literal(const Log *log, const char *text)
{
    GString *escaped = g_string_new(NULL);
    const bool looks_linked = strstr(text, "](");
    for (; *text; text++) {
        if (strchr("{}", *text))
            g_string_append_c(escaped, *text);
        else if (looks_linked && strchr("[]\\", *text))
            g_string_append_c(escaped, '\\');
        g_string_append_c(escaped, *text);
    }
    return arena_adopt(log->arena, g_string_free(escaped, FALSE), g_free);
}

static json_t *message(const char *text)
{
    return json_pack("{so}", "text", json_text(text));
}

/* Relative inside the repository, and absolute outside it. */
static json_t *artifact(const Log *log, const char *file)
{
    const char *path = repository_path(log->root, file, log->arena);
    const bool is_outside = g_str_has_prefix(path, "../");
    g_autofree char *uri = g_uri_escape_string(is_outside ? file : path, "/", FALSE);
    return is_outside ? json_pack("{ss+}", "uri", "file://", uri)
                      : json_pack("{ss ss}", "uri", uri, "uriBaseId", "%SRCROOT%");
}

static json_t *location(const Log *log, Position at)
{
    if (!at.file)
        return json_object();
    const Span columns = display_columns(log->sources, at);
    json_t *region = at.line ? json_pack("{si si si si}", "startLine", (int)at.line, "startColumn",
                                         (int)columns.start, "endLine", (int)at.line, "endColumn",
                                         (int)columns.end)
                             : NULL;
    return json_pack("{s{so so*}}", "physicalLocation", "artifactLocation", artifact(log, at.file),
                     "region", region);
}

static json_t *from_rule(const Log *log, const Rule *rule)
{
    const char *end = strstr(rule->reason, "\n\n");
    char *opening = arena_printf(log->arena, "%.*s",
                                 (int)(end ? (size_t)(end - rule->reason) : strlen(rule->reason)),
                                 rule->reason);
    g_autofree char *help = rule_manual(rule);
    return json_pack(
        "{ss so so s{ss ss} s{sb}}", "id", rule->name, "shortDescription", message(rule->summary),
        "fullDescription", message(g_strchomp(g_strdelimit(opening, "\n", ' '))), "help", "text",
        rule->reason, "markdown", help, "defaultConfiguration", "enabled", !rule->is_optional);
}

/* GitHub shows a related location only if the message links to it. */
static json_t *from_finding(const Log *log, const Finding *finding)
{
    g_autoptr(GString) text = g_string_new(literal(log, finding->message));
    json_t *related = json_array();
    FOR_EACH (Remark, remark, finding->related) {
        const int id = (int)json_array_size(related) + 1;
        const char *says = literal(log, remark->text);
        json_t *place = location(log, remark->at);
        json_object_update_new(place, json_pack("{si so}", "id", id, "message", message(says)));
        json_array_append_new(related, place);
        g_string_append_printf(text, "\n[line %u](%d): %s", remark->at.line, id, says);
    }
    for (guint i = 0; i < finding->notes->len; i++)
        g_string_append_printf(text, "\n%s", literal(log, finding->notes->pdata[i]));
    json_t *place = location(log, finding->at);
    if (finding->kernel)
        json_object_set_new(
            place, "logicalLocations",
            json_pack("[{so ss}]", "name", json_text(finding->kernel), "kind", "function"));
    return json_pack("{ss si ss so s[o] so s{ss ss}}", "ruleId", finding->rule->name, "ruleIndex",
                     (int)rule_index(finding->rule), "level", severity_name(finding->severity),
                     "message", message(text->str), "locations", place, "relatedLocations", related,
                     "partialFingerprints", "clvet/v1",
                     g_hash_table_lookup(log->fingerprints[0], finding), "clvet/v2",
                     g_hash_table_lookup(log->fingerprints[1], finding));
}

static json_t *invocation(const Log *log, const Report *report)
{
    json_t *notifications = json_array();
    FOR_EACH (Remark, problem, report->problems)
        json_array_append_new(notifications,
                              json_pack("{ss so s[o*]}", "level", "error", "message",
                                        message(literal(log, problem->text)), "locations",
                                        problem->at.file ? location(log, problem->at) : NULL));
    return json_pack("{sb so}", "executionSuccessful", !report_failed(report),
                     "toolExecutionNotifications", notifications);
}

void format_sarif(const Report *report, const Presentation *how, GString *out)
{
    g_autoptr(Arena) arena = arena_new();
    const char *root = repository_root(".", ".", arena);
    const Log log = {how->sources,
                     root,
                     arena,
                     {fingerprints_of(report, how->sources, root, FINGERPRINT_V1),
                      fingerprints_of(report, how->sources, root, FINGERPRINT_V2)}};
    json_t *rules = json_array(), *results = json_array();
    for (unsigned i = 0; i < RULE_COUNT; i++)
        json_array_append_new(rules, from_rule(&log, rule_at(i)));
    for (guint i = 0; i < report->findings->len; i++)
        json_array_append_new(results, from_finding(&log, report->findings->pdata[i]));
    json_t *tool = json_pack("{s{ss ss so}}", "driver", "name", "clvet", "semanticVersion",
                             CLVET_VERSION, "rules", rules);
    json_auto_t *json =
        json_pack("{ss ss s[{so s[o] ss so}]}", "$schema", SCHEMA, "version", "2.1.0", "runs",
                  "tool", tool, "invocations", invocation(&log, report), "columnKind",
                  "unicodeCodePoints", "results", results);
    format_json_dump(json, out);
}
