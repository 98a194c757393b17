/* clang lists the #include lines that it obeyed, with their macros expanded. Each name is read from
 * every folder where clang may look for it, so the trace also holds the places where a new file
 * would take the place of the old one. */
#include "analyzer/frontend/dependencies.h"

#include <string.h>

typedef struct {
    const Syntax *syntax;
    const Program *program;
    Trace *trace;
} Tracer;

/* These ask about files or the clock, and clang keeps no record of them. */
static bool asks_untraced(const char *text, size_t size)
{
    g_autoptr(GRegex) words =
        g_regex_new("__(has_include|has_embed|DATE__|TIME__|TIMESTAMP__)|#[ \\t]*embed\\b",
                    G_REGEX_RAW, 0, NULL);
    return g_regex_match_full(words, text, (gssize)size, 0, 0, NULL, NULL);
}

static void look_in(const Tracer *tracer, const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(g_path_is_absolute(name) ? "/" : folder, name, NULL);
    sources_read(tracer->syntax->sources, path, NULL);
}

static enum CXChildVisitResult visit_line(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                          void *data)
{
    const Tracer *tracer = data;
    if (clang_getCursorKind(cursor) != CXCursor_InclusionDirective)
        return CXChildVisit_Continue;
    const char *name = syntax_string(tracer->syntax, clang_getCursorSpelling(cursor));
    if (g_str_has_prefix(name, "/proc/self/fd/"))
        return CXChildVisit_Continue;
    CXFile includer = NULL;
    clang_getFileLocation(clang_getCursorLocation(cursor), &includer, NULL, NULL, NULL);
    /* For a prelude there is no such file, and the folder comes out as the current one. */
    g_autofree char *beside =
        g_path_get_dirname(syntax_string(tracer->syntax, clang_getFileName(includer)));
    look_in(tracer, beside, name);
    const GPtrArray *folders = tracer->program->build->folders;
    for (guint i = 0; i < folders->len; i++)
        look_in(tracer, folders->pdata[i], name);
    return CXChildVisit_Continue;
}

static void visit_file(CXFile file, G_GNUC_UNUSED CXSourceLocation *stack,
                       G_GNUC_UNUSED unsigned depth, void *data)
{
    const Tracer *tracer = data;
    const char *path = syntax_string(tracer->syntax, clang_getFileName(file));
    size_t size = 0;
    const char *text = clang_getFileContents(tracer->syntax->unit, file, &size);
    g_autofree char *plain = g_canonicalize_filename(path, NULL);
    const bool is_on_disk = !g_str_has_prefix(path, "/proc/self/fd/") &&
                            !g_hash_table_contains(tracer->program->texts, plain);
    if (!text || asks_untraced(text, size) ||
        (is_on_disk && !sources_read(tracer->syntax->sources, path, NULL)))
        tracer->trace->is_partial = true;
}

void dependencies_trace(const Syntax *syntax, const Program *program)
{
    Tracer tracer = {syntax, program, sources_trace(syntax->sources)};
    if (!tracer.trace)
        return;
    clang_visitChildren(clang_getTranslationUnitCursor(syntax->unit), visit_line, &tracer);
    clang_getInclusions(syntax->unit, visit_file, &tracer);
}
