/* Adds to a configuration as a person would: by inserting lines. The parser says where. */
#include "project/config/config.h"

#include "analyzer/support/error.h"
#include "project/config/document.h"

#include <string.h>

static size_t line_offset(const GString *text, size_t line)
{
    const char *at = text->str;
    for (; line && strchr(at, '\n'); line--)
        at = strchr(at, '\n') + 1;
    return line ? text->len : (size_t)(at - text->str);
}

bool config_add_overrides(GString *text, const char *entries, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GBytes) bytes = g_bytes_new(text->str, text->len);
    YamlFile document = {.arena = arena};
    const yaml_node_t *root = document_load(&document, bytes), *list = NULL;
    const GArray *members = root ? document_members(&document, root, CONFIG_NAME) : NULL;
    if (!members)
        return FAIL(error, "line %u: %s", document.error.at.line, document.error.text);
    FOR_EACH (Member, member, members)
        list = strcmp(member->key, "overrides") == 0 ? member->value : list;
    const bool is_block = list && list->type == YAML_SEQUENCE_NODE &&
                          list->data.sequence.style == YAML_BLOCK_SEQUENCE_STYLE;
    if (strlen(text->str) < text->len || root->data.mapping.style != YAML_BLOCK_MAPPING_STYLE ||
        (list && !is_block))
        return FAIL(error,
                    "entries can only be added to UTF-8 text that lists 'overrides' with '-'");
    const char *newline = strstr(text->str, "\r\n") ? "\r\n" : "\n";
    if (!g_str_has_suffix(text->str, "\n"))
        g_string_append(text, newline);
    if (!list)
        g_string_append_printf(text, "%soverrides:%s", newline, newline);
    size_t at =
        list ? line_offset(text, list->end_mark.line + (list->end_mark.column > 0)) : text->len;
    const int indent = list ? (int)list->start_mark.column : 2;
    g_auto(GStrv) lines = g_strsplit(entries, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        const char *indented = arena_printf(arena, "%*s%s%s", indent, "", *line, newline);
        g_string_insert(text, (gssize)at, indented);
        at += strlen(indented);
    }
    return true;
}

bool config_add_key(GString *text, const char *key, const char *value, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GBytes) bytes = g_bytes_new(text->str, text->len);
    YamlFile document = {.arena = arena};
    const yaml_node_t *root = document_load(&document, bytes);
    const GArray *members = root ? document_members(&document, root, CONFIG_NAME) : NULL;
    if (!members)
        return FAIL(error, "line %u: %s", document.error.at.line, document.error.text);
    FOR_EACH (Member, member, members)
        if (strcmp(member->key, key) == 0)
            return g_strcmp0(document_text(&document, member->value, key), value) == 0 ||
                   FAIL(error, CONFIG_NAME " already has another '%s'", key);
    if (strlen(text->str) < text->len || root->data.mapping.style != YAML_BLOCK_MAPPING_STYLE)
        return FAIL(error, "'%s' can only be added to UTF-8 text with one key a line", key);
    const char *newline = strstr(text->str, "\r\n") ? "\r\n" : "\n";
    if (!g_str_has_suffix(text->str, "\n"))
        g_string_append(text, newline);
    size_t line = 0;
    FOR_EACH (Member, member, members)
        line = strcmp(member->key, "version") == 0 ? member->value->end_mark.line + 1 : line;
    g_string_insert(text, (gssize)line_offset(text, line),
                    arena_printf(arena, "%*s%s: %s%s", (int)root->start_mark.column, "", key,
                                 document_quote(value, arena), newline));
    return true;
}
