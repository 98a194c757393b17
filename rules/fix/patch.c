/* Lays new statements out like those around them: on a line of their own if their neighbour has
 * one, with its indentation and line end, and never between a comment and what it describes. */
#include "rules/fix/patch.h"

#include "analyzer/source/literal.h"
#include "analyzer/support/byte_order_mark.h"

#include <string.h>

Patch *patch_new(Finding *finding, const Page *page, const char *title)
{
    Patch *patch = ARENA_NEW(finding->arena, Patch, 1);
    *patch = (Patch){finding->arena, page, title, arena_array(finding->arena, sizeof(Edit))};
    g_ptr_array_add(finding->proposals, patch);
    return patch;
}

void patch_edit(Patch *patch, size_t start, size_t end, const char *text)
{
    g_array_append_vals(patch->edits, (&(const Edit){start, end, text}), 1);
}

bool patch_suits_host(const Patch *patch)
{
    const Page *page = patch->page;
    FOR_EACH (Edit, edit, patch->edits) {
        const char *touched = arena_printf(patch->arena, "%s%s", edit->text,
                                           page_text(page, edit->start, edit->end, patch->arena));
        if ((page->is_template && strpbrk(touched, "{}%$@")) ||
            (page->is_continued && strpbrk(touched, "\r\n")))
            return false;
    }
    return true;
}

GBytes *patch_apply(const Patch *patch)
{
    GString *text = g_string_new(NULL);
    size_t done = 0;
    FOR_EACH (Edit, edit, patch->edits) {
        g_string_append_len(text, patch->page->text + done, (gssize)(edit->start - done));
        g_string_append(text, edit->text);
        done = edit->end;
    }
    g_string_append_len(text, patch->page->text + done, (gssize)(patch->page->size - done));
    return g_string_free_to_bytes(text);
}

const char *page_text(const Page *page, size_t start, size_t end, Arena *arena)
{
    return arena_adopt(arena, g_strndup(page->text + start, end - MIN(start, end)), g_free);
}

const char *node_text(const Node *node, Arena *arena)
{
    return page_text(node->page, node->start, node->end, arena);
}

bool page_matches(const Page *page, size_t start, size_t end, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return start <= end &&
           g_regex_match_full(regex, page->text + start, (gssize)(end - start), 0, 0, NULL, NULL);
}

static bool ends_line(char byte)
{
    return byte == '\n' || byte == '\r';
}

static size_t line_start(const Page *page, size_t at)
{
    while (at && !ends_line(page->text[at - 1]))
        at--;
    return at ? at : byte_order_mark_length(page->text, page->size);
}

static size_t blanks_end(const Page *page, size_t at)
{
    while (at < page->size && (page->text[at] == ' ' || page->text[at] == '\t'))
        at++;
    return at;
}

static bool has_lines(const Page *page)
{
    return ends_line(page->line_end[0]);
}

static const char *indentation(const Page *page, size_t offset, Arena *arena)
{
    const size_t start = line_start(page, offset);
    return has_lines(page) ? page_text(page, start, blanks_end(page, start), arena) : "";
}

const char *page_break(const Page *page, size_t offset, Arena *arena)
{
    return arena_printf(arena, "%s%s", page->line_end, indentation(page, offset, arena));
}

static bool starts_line(const Node *node)
{
    return has_lines(node->page) && page_matches(node->page, line_start(node->page, node->start),
                                                 node->start, "^\\s*(/\\*((?!\\*/).)*\\*/\\s*)?$");
}

/* What goes between a statement and one beside it. */
static const char *separator(const Node *statement, Arena *arena)
{
    return starts_line(statement) ? page_break(statement->page, statement->start, arena) : " ";
}

/* The start of the comment lines right above a statement, or else its own. */
static size_t lead_of(const Node *statement)
{
    const Page *page = statement->page;
    size_t lead = statement->start;
    while (starts_line(statement) && line_start(page, lead) > statement->parent->start) {
        const size_t end = line_start(page, lead) - strlen(page->line_end);
        const size_t start = blanks_end(page, line_start(page, end));
        if (!page_matches(page, start, end, "^(//(?!.*\\*/)|/\\*((?!\\*/).)*\\*/\\s*$)"))
            break;
        lead = start;
    }
    return lead;
}

/* The end of a statement's line, if at most a comment follows there; else the statement's end. */
static size_t tail_of(const Node *statement)
{
    const Page *page = statement->page;
    size_t end = statement->end;
    while (end < page->size && !ends_line(page->text[end]))
        end++;
    return starts_line(statement) &&
                   page_matches(page, statement->end, end, "^\\s*(//.*|/\\*((?!\\*/).)*\\*/\\s*)?$")
               ? end
               : statement->end;
}

static bool needs_braces(const Node *statement)
{
    return statement->parent->kind != NODE_BLOCK;
}

/* Whether a macro at the end of a statement goes on with more statements. */
static bool spills_over(const Node *statement)
{
    const Node *outer = statement;
    while (outer->parent && needs_braces(outer))
        outer = outer->parent;
    guint index = 0;
    const Node *next = outer->parent && g_ptr_array_find(outer->parent->children, outer, &index)
                           ? node_child(outer->parent, index + 1)
                           : NULL;
    return next && next->start < statement->end && next->page->text[next->start] != ';';
}

/* Whether another build may have the start of a statement in front of this one: an `if (a)` in a
 * skipped branch, or a macro that is empty here. */
static bool may_have_prefix(const Node *statement)
{
    const Node *block = statement->parent;
    guint index = 0;
    g_ptr_array_find(block->children, statement, &index);
    const size_t start =
        MIN(index ? node_child(block, index - 1)->end : block->start + 1, statement->start);
    HostReader gap = {block->page->text, statement->start, start, host_language_c()};
    char last = ';';
    for (host_skip_blanks(&gap, NULL); gap.at < gap.size; host_skip_blanks(&gap, NULL))
        if (host_peek(&gap, 0) != '#')
            last = gap.text[gap.at++];
        else if (strchr(";{}", last))
            host_skip_line(&gap);
        else
            return true;
    return !strchr(";{}", last);
}

bool statement_has_room(const Node *statement)
{
    const Node *parent = statement->parent;
    if (statement->kind == NODE_LABEL || statement->start <= parent->start ||
        spills_over(statement))
        return false;
    if (!needs_braces(statement))
        return statement->end < parent->end && !may_have_prefix(statement);
    /* Braces could end up on different sides of an #if. */
    return statement->kind != NODE_BLOCK &&
           !page_matches(parent->page, parent->start, parent->end, "#(?!\\s*pragma)");
}

static void open_brace(Patch *patch, const Node *statement)
{
    if (!needs_braces(statement))
        return;
    const Page *page = patch->page;
    const size_t lead = lead_of(statement);
    size_t head = lead;
    while (g_ascii_isspace(page->text[head - 1]))
        head--;
    if (page_matches(page, MAX(line_start(page, head), statement->parent->start), head, "//"))
        patch_edit(patch, head, head,
                   arena_printf(patch->arena, "%s{",
                                page_break(page, statement->parent->start, patch->arena)));
    else
        patch_edit(patch, head, head, " {");
}

static void close_brace(Patch *patch, const Node *statement)
{
    const char *before = starts_line(statement)
                             ? page_break(patch->page, statement->parent->start, patch->arena)
                             : " ";
    if (needs_braces(statement))
        patch_edit(patch, tail_of(statement), tail_of(statement),
                   arena_printf(patch->arena, "%s}", before));
}

void patch_before(Patch *patch, const Node *statement, const char *text)
{
    open_brace(patch, statement);
    patch_edit(patch, lead_of(statement), lead_of(statement),
               arena_printf(patch->arena, "%s%s", text, separator(statement, patch->arena)));
    close_brace(patch, statement);
}

void patch_after(Patch *patch, const Node *statement, const char *text)
{
    open_brace(patch, statement);
    patch_edit(patch, tail_of(statement), tail_of(statement),
               arena_printf(patch->arena, "%s%s", separator(statement, patch->arena), text));
    close_brace(patch, statement);
}

void patch_replace(Patch *patch, const Node *statement, const GPtrArray *texts)
{
    const char *joined = texts->pdata[0];
    for (guint i = 1; i < texts->len; i++)
        joined = arena_printf(patch->arena, "%s%s%s", joined, separator(statement, patch->arena),
                              (const char *)texts->pdata[i]);
    open_brace(patch, statement);
    patch_edit(patch, statement->start, statement->end, joined);
    close_brace(patch, statement);
}

void propose_comment(Finding *finding, const Page *page, size_t offset, const char *title,
                     const char *comment)
{
    const size_t start = blanks_end(page, line_start(page, offset));
    if (has_lines(page))
        patch_edit(patch_new(finding, page, title), start, start,
                   arena_printf(finding->arena, "// %s%s", comment,
                                page_break(page, offset, finding->arena)));
    else
        patch_edit(patch_new(finding, page, title), offset, offset,
                   arena_printf(finding->arena, "/* %s */ ", comment));
}

const char *node_fresh_name(const Node *node, const char *stem, Arena *arena)
{
    const GPtrArray *all = node_all(node_above(node, NODE_FUNCTION), arena);
    for (unsigned number = 1;; number++) {
        const char *name = number == 1 ? stem : arena_printf(arena, "%s%u", stem, number);
        bool is_taken =
            page_matches(node->page, 0, node->page->size, arena_printf(arena, "\\b%s\\b", name));
        for (guint i = 0; i < all->len; i++)
            is_taken |= strcmp(((const Node *)all->pdata[i])->name, name) == 0;
        if (!is_taken)
            return name;
    }
}
