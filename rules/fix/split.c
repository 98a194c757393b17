/* `a[i] = f(a[j])` becomes a private value, a barrier and a store. The whole right side is moved,
 * so a read that `?:` or `&&` protects stays protected. The value gets the element's type in the
 * words of its declaration, so that it follows a macro such as REAL into every build. */
#include "rules/fix/barriers.h"

#include <string.h>

#define QUALIFIER "(?:const|volatile|static|_*private|\\w*(?i:local|global)\\w*)"
#define TYPE "(?:\\s*\\b(?:unsigned|signed|char|short|int|long)\\b)+|(?:struct\\s+)?\\w+"

/* The name or member that an element belongs to; NULL if a cast or arithmetic is in the way. */
static const AstNode *array_of(const AstNode *node)
{
    while (node->kind == NODE_ELEMENT)
        node = node_child(node, 0);
    return node->declaration ? node : NULL;
}

static const char *element_type(const AstNode *array, Arena *arena)
{
    g_autoptr(GRegex) regex =
        g_regex_new("^(?:" QUALIFIER "\\s+)*(" TYPE ")", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, array->declaration, 0, &match)
               ? arena_adopt(arena, g_match_info_fetch(match, 1), g_free)
               : NULL;
}

static bool is_written_out(const AstNode *assignment)
{
    const AstNode *left = node_child(assignment, 0), *right = node_child(assignment, 1);
    return file_matches(left->file, left->end, right->start, "^\\s*[-+*/%&|^<>]*=\\s*$") &&
           file_matches(left->file, right->end, assignment->end, "^\\s*;$") &&
           !file_matches(left->file, left->start, right->end, "#");
}

void propose_split(const AstNode *assignment, const char *barrier, Finding *finding)
{
    Arena *arena = finding->arena;
    if (assignment->kind != NODE_ASSIGNMENT || !statement_has_room(assignment) ||
        !is_written_out(assignment))
        return;
    const AstNode *left = node_child(assignment, 0), *right = node_child(assignment, 1);
    const AstNode *array = array_of(left), *source = array_of(right);
    const char *type = array ? element_type(array, arena) : NULL;
    if (!type || !node_is_pure(left, arena))
        return;
    const char *name =
        node_fresh_name(assignment, arena_printf(arena, "%s_value", array->name), arena);
    const char *target = node_text(left, arena), *value = node_text(right, arena);
    const char *operation = assignment->name;
    /* An operand of another type must not be converted, or a product rounded, on its own. */
    if (operation[1] && !(source && strcmp(source->declaration, array->declaration) == 0)) {
        value = arena_printf(arena, "%s %.*s (%s)", target, (int)strlen(operation) - 1, operation,
                             value);
        operation = "=";
    }
    GPtrArray *texts = arena_list(arena);
    g_ptr_array_add(texts, arena_printf(arena, "%s %s = %s;", type, name, value));
    g_ptr_array_add(texts, (void *)barrier);
    g_ptr_array_add(texts, arena_printf(arena, "%s %s %s;", target, operation, name));
    patch_replace(patch_new(finding, left->file, "Read first, and write after a barrier"),
                  assignment, texts);
}
