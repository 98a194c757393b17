/* `if (c) { A; barrier(); B; }` becomes `if (c) { A; } barrier(); if (c) { B; }`, and an `else`
 * with the same barrier is cut likewise. The test is repeated only if it must give the same answer,
 * and is otherwise kept in a variable. What A declares for B is declared above the test. */
#include "rules/fix/barriers.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const AstNode *test;
    GPtrArray *texts;         /* the statements that replace the test */
    const char *halves[2][2]; /* before and after the barrier: each branch's body, or NULL */
} Cut;

static guint count_named(const AstNode *root, const char *name, size_t from, size_t to,
                         Arena *arena)
{
    const GPtrArray *all = node_all(root, arena);
    guint count = 0;
    FOR_EACH_POINTER (const AstNode, node, all)
        count += node->start >= from && node->start < to && strcmp(node->name, name) == 0;
    return count;
}

static bool may_change(const AstNode *variable, const AstNode *test, Arena *arena)
{
    const GPtrArray *all = node_all(node_above(test, NODE_FUNCTION), arena);
    FOR_EACH_POINTER (const AstNode, use, all)
        if (use->kind == NODE_NAME && !use->is_converted &&
            strcmp(use->name, variable->name) == 0 &&
            (node_holds(test, use) || node_above(use, NODE_ADDRESS) || node_above(use, NODE_CALL) ||
             node_above(use, NODE_VARIABLE)))
            return true;
    return variable->is_shared;
}

static bool can_repeat(const AstNode *test, Arena *arena)
{
    const GPtrArray *all = node_all(node_child(test, 0), arena);
    FOR_EACH_POINTER (const AstNode, node, all)
        if (node->has_effect || node->kind == NODE_ELEMENT || node->kind == NODE_MEMBER ||
            (node->kind == NODE_NAME && may_change(node, test, arena)))
            return false;
    return true;
}

/* Declares a variable above the test, and returns where its name starts; 0 if it cannot be. */
static size_t lift(const Cut *cut, const AstNode *declaration)
{
    const AstNode *variable = node_child(declaration, 0), *test = cut->test;
    const AstNode *function = node_above(test, NODE_FUNCTION), *block = declaration->parent;
    const char *text = node_text(declaration, cut->arena);
    const size_t head = strcspn(text, "=;");
    g_autofree char *words = g_strchomp(g_strndup(text, head));
    if (declaration->children->len != 1 || !g_str_has_suffix(words, variable->name) ||
        count_named(function, variable->name, 0, G_MAXSIZE, cut->arena) !=
            count_named(block, variable->name, declaration->start, G_MAXSIZE, cut->arena))
        return 0;
    g_autoptr(GRegex) constant = g_regex_new("\\bconst\\s+(?!.*\\*)", G_REGEX_RAW, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(constant, words, -1, 0, "", 0, NULL);
    g_ptr_array_add(cut->texts, arena_printf(cut->arena, "%s;", plain));
    return text[head] == '=' ? declaration->start + strlen(words) - strlen(variable->name)
                             : declaration->end;
}

/* A pointer could carry a variable past the barrier without naming it there. */
static bool is_needed_after(const AstNode *declaration, const AstNode *barrier, Arena *arena)
{
    const GPtrArray *all = node_all(barrier->parent, arena);
    FOR_EACH_POINTER (const AstNode, variable, declaration->children)
        FOR_EACH_POINTER (const AstNode, use, all)
            if (use->kind == NODE_NAME && strcmp(use->name, variable->name) == 0 &&
                (use->start >= barrier->end || !use->is_converted ||
                 file_matches(use->file, variable->start, variable->end, "^[^=]*\\[")))
                return true;
    return false;
}

/* The text of a block up to its barrier; NULL if its variables cannot outlive it. */
static const char *text_before(const Cut *cut, const AstNode *barrier)
{
    const AstNode *block = barrier->parent;
    const char *text = "";
    size_t done = block->start + 1;
    for (guint i = 0; node_child(block, i) != barrier; i++) {
        const AstNode *statement = node_child(block, i);
        if (statement->kind != NODE_DECLARATION || !is_needed_after(statement, barrier, cut->arena))
            continue;
        const size_t rest = lift(cut, statement);
        if (!rest)
            return NULL;
        text = arena_printf(cut->arena, "%s%s", text,
                            file_text(block->file, done, statement->start, cut->arena));
        done = rest;
    }
    return arena_printf(cut->arena, "%s%s", text,
                        file_text(block->file, done, barrier->start, cut->arena));
}

/* `text` in the braces of `block`; NULL if it is blank. */
static const char *braced(const AstNode *block, const char *text, Arena *arena)
{
    g_autofree char *inner = g_strchomp(g_strdup(text));
    size_t close = block->end - 1;
    while (g_ascii_isspace(block->file->text[close - 1]))
        close--;
    const bool is_inline = !file_matches(block->file, block->start, block->end, "[\r\n]");
    return *inner ? arena_printf(arena, "{%s%s}", inner,
                                 is_inline ? file_text(block->file, close, block->end - 1, arena)
                                           : file_line_break(block->file, block->end - 1, arena))
                  : NULL;
}

static const AstNode *twin_in(const AstNode *branch, const AstNode *barrier, Arena *arena)
{
    if (node_holds(branch, barrier))
        return barrier;
    const GPtrArray *statements = branch->kind == NODE_BLOCK ? branch->children : NULL;
    for (guint i = 0; i < (statements ? statements->len : 1); i++) {
        const AstNode *statement = statements ? statements->pdata[i] : branch;
        if (strcmp(node_text(statement, arena), node_text(barrier, arena)) == 0)
            return statement;
    }
    return NULL;
}

static bool cut_branch(Cut *cut, guint side, const AstNode *barrier)
{
    const AstNode *branch = node_child(cut->test, side + 1);
    const AstNode *twin = branch ? twin_in(branch, barrier, cut->arena) : NULL;
    if (branch && !twin)
        cut->halves[0][side] = node_text(branch, cut->arena);
    if (!twin || twin == branch)
        return true;
    const char *before = statement_has_room(twin) ? text_before(cut, twin) : NULL;
    if (!before)
        return false;
    cut->halves[0][side] = braced(branch, before, cut->arena);
    cut->halves[1][side] =
        braced(branch, file_text(branch->file, twin->end, branch->end - 1, cut->arena), cut->arena);
    return true;
}

static void add_half(const Cut *cut, const char *const bodies[2], const char *condition)
{
    const AstNode *test = cut->test, *first = node_child(test, 1), *second = node_child(test, 2);
    Arena *arena = cut->arena;
    const char *open = file_text(test->file, test->start, node_child(test, 0)->start, arena);
    const char *close = file_text(test->file, node_child(test, 0)->end, first->start, arena);
    if (bodies[0])
        g_ptr_array_add(
            cut->texts,
            arena_printf(arena, "%s%s%s%s%s%s", open, condition, close, bodies[0],
                         bodies[1] ? file_text(test->file, first->end, second->start, arena) : "",
                         bodies[1] ? bodies[1] : ""));
    else if (bodies[1])
        g_ptr_array_add(cut->texts,
                        arena_printf(arena, "%s!(%s)%s%s", open, condition, close, bodies[1]));
}

static bool can_cut(const AstNode *test, Arena *arena)
{
    if (test->kind != NODE_IF || !test->is_statement || !statement_has_room(test) ||
        !file_matches(test->file, test->start, node_child(test, 0)->start, "^if\\s*\\(\\s*$") ||
        node_child(test, 0)->kind == NODE_VARIABLE ||
        file_matches(test->file, test->start, test->end, "#(?!\\s*pragma)"))
        return false;
    const GPtrArray *all = node_all(test, arena);
    for (guint i = 0; i < all->len; i++)
        if (((const AstNode *)all->pdata[i])->kind == NODE_LABEL)
            return false;
    return true;
}

void propose_hoist(const AstNode *barrier, Finding *finding)
{
    Arena *arena = finding->arena;
    const AstNode *parent = barrier->parent;
    Cut cut = {
        arena, parent->kind == NODE_BLOCK ? parent->parent : parent, arena_list(arena), {{0}}};
    if (!can_cut(cut.test, arena) || !cut_branch(&cut, 0, barrier) || !cut_branch(&cut, 1, barrier))
        return;
    const char *condition = node_text(node_child(cut.test, 0), arena);
    const bool has_second = cut.halves[1][0] || cut.halves[1][1];
    if ((has_second && !can_repeat(cut.test, arena)) ||
        !node_is_pure(node_child(cut.test, 0), arena)) {
        const char *name = node_fresh_name(cut.test, "takes_part", arena);
        g_ptr_array_add(cut.texts, arena_printf(arena, "const bool %s = (%s);", name, condition));
        condition = name;
    }
    add_half(&cut, cut.halves[0], condition);
    g_ptr_array_add(cut.texts, (void *)node_text(barrier, arena));
    add_half(&cut, cut.halves[1], condition);
    patch_replace(patch_new(finding, barrier->file, "Move the barrier out of the test"), cut.test,
                  cut.texts);
}
