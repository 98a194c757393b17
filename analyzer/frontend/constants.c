/* libclang cannot expand a macro on request, and a macro may change between two kernels. So the
 * program is parsed once more, with these lines after each kernel:
 *
 *     _Static_assert(1 | (2*TILE), "clvet 0");
 *     _Static_assert(1, "clvet end");
 *
 * They declare no name, so a header may be included twice. */
#include "analyzer/frontend/constants.h"

#include <string.h>

#define LABEL "\"clvet "

typedef struct {
    CXFile file;
    unsigned offset;
} Place;

/* For a kernel that a macro makes, this is after the whole use of the macro. */
static Place end_of(const Syntax *syntax, const Declaration *kernel)
{
    Place end = {0};
    clang_getExpansionLocation(clang_getRangeEnd(clang_getCursorExtent(kernel->cursor)), &end.file,
                               NULL, NULL, &end.offset);
    const CXCursor use = clang_getCursor(
        syntax->unit, clang_getLocationForOffset(syntax->unit, end.file, end.offset));
    const CXSourceLocation name = clang_getCursorLocation(kernel->cursor);
    unsigned start = 0;
    clang_getExpansionLocation(name, NULL, NULL, NULL, &start);
    if (start == end.offset && clang_getCursorKind(use) == CXCursor_MacroExpansion)
        clang_getExpansionLocation(clang_getRangeEnd(clang_getCursorExtent(use)), NULL, NULL, NULL,
                                   &end.offset);
    return end;
}

static int last_first(const void *left, const void *right)
{
    const unsigned a = ((const Place *)left)->offset, b = ((const Place *)right)->offset;
    return (a < b) - (a > b);
}

static char *assertions_for(const GPtrArray *formulas, Arena *arena)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < formulas->len; i++)
        g_string_append_printf(text, " _Static_assert(1 | (%s), " LABEL "%u\");",
                               (const char *)formulas->pdata[i], i);
    g_string_append(text, " _Static_assert(1, " LABEL "end\");");
    return arena_adopt(arena, g_string_free(text, FALSE), g_free);
}

/* The texts of the program, with `assertions` after each kernel. */
static GHashTable *texts_with(const Syntax *syntax, const Program *program, const GArray *kernels,
                              const char *assertions)
{
    Arena *arena = syntax->arena;
    GHashTable *texts = arena_table(arena, g_str_hash, g_str_equal),
               *edited = arena_table(arena, NULL, NULL);
    GArray *ends = arena_array(arena, sizeof(Place));
    FOR_EACH (Declaration, kernel, kernels)
        g_array_append_vals(ends, (const Place[]){end_of(syntax, kernel)}, 1);
    g_array_sort(ends, last_first);
    FOR_EACH (Place, end, ends) {
        size_t size = 0;
        const char *text = clang_getFileContents(syntax->unit, end->file, &size);
        if (!g_hash_table_contains(edited, end->file))
            g_hash_table_insert(edited, end->file, g_string_new_len(text, (gssize)size));
        g_string_insert(g_hash_table_lookup(edited, end->file), end->offset, assertions);
    }
    FOR_EACH_ENTRY (path, text, program->texts)
        g_hash_table_insert(texts, path, text);
    FOR_EACH_ENTRY (file, text, edited) {
        const char *name = syntax_string(syntax, clang_getFileName(file));
        g_hash_table_insert(texts, arena_adopt(arena, g_canonicalize_filename(name, NULL), g_free),
                            arena_bytes(arena, g_string_free_to_bytes(text)));
    }
    return texts;
}

typedef struct {
    const Syntax *syntax;
    const GArray *kernels;
    const GPtrArray *formulas;
    GHashTable *values;   /* of the kernels since the last "clvet end" */
    const int64_t *value; /* of the assertion at hand, or NULL */
} Reader;

static enum CXChildVisitResult read_assertion(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                              void *data)
{
    Reader *reader = data;
    Arena *arena = reader->syntax->arena;
    if (clang_getCursorKind(cursor) == CXCursor_ParenExpr) {
        CXEvalResult result = clang_Cursor_Evaluate(cursor);
        if (result && clang_EvalResult_getKind(result) == CXEval_Int)
            reader->value = arena_copy(arena, &(int64_t){clang_EvalResult_getAsLongLong(result)}, 1,
                                       sizeof(int64_t));
        clang_EvalResult_dispose(result);
        return CXChildVisit_Continue;
    }
    const char *label = syntax_string(reader->syntax, clang_getCursorSpelling(cursor));
    if (!g_str_has_prefix(label, LABEL))
        return CXChildVisit_Recurse;
    const guint64 index = g_ascii_strtoull(label + strlen(LABEL), NULL, 10);
    if (strcmp(label, LABEL "end\"") == 0)
        reader->values = arena_table(arena, g_str_hash, g_str_equal);
    else if (reader->value && index < reader->formulas->len)
        g_hash_table_insert(reader->values, reader->formulas->pdata[index], (void *)reader->value);
    return CXChildVisit_Break;
}

static enum CXChildVisitResult read_declaration(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                                void *data)
{
    Reader *reader = data;
    const enum CXCursorKind kind = clang_getCursorKind(cursor);
    if (kind == CXCursor_StaticAssert) {
        reader->value = NULL;
        clang_visitChildren(cursor, read_assertion, reader);
    } else if (kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor)) {
        const char *name = syntax_string(reader->syntax, clang_getCursorSpelling(cursor));
        FOR_EACH (Declaration, kernel, reader->kernels)
            if (strcmp(kernel->name, name) == 0)
                kernel->constants = reader->values;
    }
    return kind == CXCursor_Namespace || kind == CXCursor_LinkageSpec ? CXChildVisit_Recurse
                                                                      : CXChildVisit_Continue;
}

bool constants_evaluate(const Syntax *syntax, Dialect dialect, GArray *kernels,
                        const GPtrArray *formulas, GError **error)
{
    Program program = *dialect.program;
    program.texts = texts_with(syntax, &program, kernels, assertions_for(formulas, syntax->arena));
    dialect.parse_only = true;
    g_autoptr(Compilation) compilation =
        compilation_start(&program, syntax->sources, dialect, error);
    if (!compilation)
        return false;
    Reader reader = {syntax, kernels, formulas, arena_table(syntax->arena, g_str_hash, g_str_equal),
                     NULL};
    clang_visitChildren(clang_getTranslationUnitCursor(compilation_unit(compilation)),
                        read_declaration, &reader);
    return true;
}
