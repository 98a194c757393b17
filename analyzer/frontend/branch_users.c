/* Skipped text has no syntax tree, so this goes by names. A branch bears on a kernel if it lies in,
 * or defines, something that the kernel uses. It has shared work if it names, directly or through
 * macros and functions, a builtin that does some or a variable of the kernel's in shared memory. */
#include "analyzer/frontend/branch_users.h"

#include "analyzer/frontend/definitions.h"

#include <string.h>

typedef struct {
    const Syntax *syntax;
    GHashTable *definitions;
    GHashTable *reached; /* name to what definitions_reach() gave */
    /* Of the kernel at hand. */
    GHashTable *used, *shared; /* sets of names */
    GArray *extents;           /* Definition */
} Uses;

static const GPtrArray *reach_of(const Uses *uses, const char *name)
{
    if (!g_hash_table_contains(uses->reached, name))
        g_hash_table_insert(uses->reached, (void *)name,
                            definitions_reach(uses->syntax, uses->definitions, name));
    return g_hash_table_lookup(uses->reached, name);
}

static enum CXChildVisitResult note_shared(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                           void *data)
{
    const Uses *uses = data;
    const enum CXCursorKind kind = clang_getCursorKind(cursor);
    if (kind == CXCursor_ParmDecl || kind == CXCursor_VarDecl || kind == CXCursor_FieldDecl) {
        const char *type = syntax_string(uses->syntax, clang_getTypeSpelling(clang_getCanonicalType(
                                                           clang_getCursorType(cursor))));
        if (strstr(type, "__global") || strstr(type, "__local") || strstr(type, "__generic"))
            g_hash_table_add(uses->shared,
                             (void *)syntax_string(uses->syntax, clang_getCursorSpelling(cursor)));
    }
    return clang_isExpression(kind) ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

static bool is_work(const Uses *uses, const char *name)
{
    return g_hash_table_contains(uses->shared, name) || g_str_has_suffix(name, "barrier") ||
           g_str_has_prefix(name, "atomic_") || g_str_has_prefix(name, "atom_") ||
           g_str_has_prefix(name, "write_image") || strcmp(name, "local") == 0 ||
           strcmp(name, "__local") == 0;
}

static bool has_work(const Uses *uses, const Branch *branch)
{
    FOR_EACH_POINTER (const char, name, branch->names) {
        const GPtrArray *names = reach_of(uses, name);
        FOR_EACH_POINTER (const char, inner, names)
            if (is_work(uses, inner))
                return true;
    }
    return false;
}

static bool is_used(const Uses *uses, const Branch *branch)
{
    FOR_EACH_POINTER (const char, name, branch->defined)
        if (g_hash_table_contains(uses->used, name) &&
            g_hash_table_contains(uses->definitions, name))
            return true;
    FOR_EACH (Definition, extent, uses->extents)
        if (extent->start < branch->offset && branch->offset < extent->end &&
            clang_File_isEqual(extent->file, clang_getFile(uses->syntax->unit, branch->file)))
            return true;
    return false;
}

static void read_kernel(Uses *uses, const char *kernel)
{
    g_hash_table_remove_all(uses->used);
    g_hash_table_remove_all(uses->shared);
    g_array_set_size(uses->extents, 0);
    const GPtrArray *names = reach_of(uses, kernel);
    FOR_EACH_POINTER (char, name, names) {
        const GArray *own = g_hash_table_lookup(uses->definitions, name);
        g_hash_table_add(uses->used, name);
        if (own)
            g_array_append_vals(uses->extents, own->data, own->len);
    }
    FOR_EACH (Definition, definition, uses->extents)
        if (note_shared(definition->cursor, definition->cursor, uses) == CXChildVisit_Recurse)
            clang_visitChildren(definition->cursor, note_shared, uses);
}

void branches_add_users(const GPtrArray *branches, const Syntax *syntax, const GPtrArray *kernels)
{
    if (!branches->len)
        return;
    g_autoptr(Arena) arena = arena_new();
    Syntax brief = *syntax;
    brief.arena = arena;
    Uses uses = {&brief,
                 definitions_find(&brief),
                 arena_table(arena, g_str_hash, g_str_equal),
                 arena_table(arena, g_str_hash, g_str_equal),
                 arena_table(arena, g_str_hash, g_str_equal),
                 arena_array(arena, sizeof(Definition))};
    FOR_EACH_POINTER (const char, kernel, kernels) {
        read_kernel(&uses, kernel);
        FOR_EACH_POINTER (const Branch, branch, branches)
            if (is_used(&uses, branch) && has_work(&uses, branch))
                list_add_once(branch->users, kernel);
    }
}
