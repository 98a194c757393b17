/* Uses go by name, since libclang does not record the macros that a macro expands. A local variable
 * that is named like a function thus counts as a use of it, which errs on the safe side. */
#include "analyzer/frontend/definitions.h"

#include "analyzer/source/literal.h"

#include <string.h>

GArray *syntax_tokens(const Syntax *syntax, CXFile file, unsigned start, unsigned end)
{
    CXTranslationUnit unit = syntax->unit;
    GArray *found = arena_array(syntax->arena, sizeof(Token));
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang_tokenize(unit,
                   clang_getRange(clang_getLocationForOffset(unit, file, start),
                                  clang_getLocationForOffset(unit, file, end)),
                   &tokens, &count);
    for (unsigned i = 0; i < count; i++) {
        const CXTokenKind kind = clang_getTokenKind(tokens[i]);
        Token token = {syntax_string(syntax, clang_getTokenSpelling(unit, tokens[i])), 0,
                       kind == CXToken_Identifier, clang_getTokenLocation(unit, tokens[i])};
        clang_getFileLocation(token.location, NULL, NULL, NULL, &token.offset);
        if (kind != CXToken_Comment && token.offset < end)
            g_array_append_val(found, token);
    }
    clang_disposeTokens(unit, tokens, count);
    return found;
}

const Token *tokens_line_end(const char *text, const Token *first, const Token *end)
{
    const Token *token = first + 1;
    for (; token < end; token++) {
        HostReader gap = {text, token->offset, token[-1].offset + strlen(token[-1].text),
                          host_language_c()};
        host_skip_line(&gap);
        if (gap.at < gap.size)
            break;
    }
    return token;
}

typedef struct {
    const Syntax *syntax;
    GHashTable *table; /* the definitions, or the names that are in `names` */
    GPtrArray *names;
} Collector;

static enum CXChildVisitResult add_definition(CXCursor cursor, CXCursor parent, void *data)
{
    const Collector *collector = data;
    const enum CXCursorKind kind = clang_getCursorKind(cursor);
    if ((!clang_isDeclaration(kind) && kind != CXCursor_MacroDefinition) ||
        clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    /* A constant's value depends on those before it. */
    const CXSourceRange extent =
        clang_getCursorExtent(kind == CXCursor_EnumConstantDecl ? parent : cursor);
    Definition definition = {.cursor = cursor};
    clang_getExpansionLocation(clang_getRangeStart(extent), &definition.file, NULL, NULL,
                               &definition.start);
    clang_getFileLocation(clang_getRangeEnd(extent), NULL, NULL, NULL, &definition.end);
    const char *name = syntax_string(collector->syntax, clang_getCursorSpelling(cursor));
    if (definition.file) {
        if (!g_hash_table_contains(collector->table, name))
            g_hash_table_insert(collector->table, (void *)name,
                                arena_array(collector->syntax->arena, sizeof(Definition)));
        g_array_append_vals(g_hash_table_lookup(collector->table, name), &definition, 1);
    }
    return kind == CXCursor_EnumDecl || kind == CXCursor_Namespace || kind == CXCursor_LinkageSpec
               ? CXChildVisit_Recurse
               : CXChildVisit_Continue;
}

GHashTable *definitions_find(const Syntax *syntax)
{
    Collector collector = {syntax, arena_table(syntax->arena, g_str_hash, g_str_equal), NULL};
    clang_visitChildren(clang_getTranslationUnitCursor(syntax->unit), add_definition, &collector);
    return collector.table;
}

static void add_name(const Collector *collector, const char *name)
{
    if (g_hash_table_add(collector->table, (void *)name))
        g_ptr_array_add(collector->names, (void *)name);
}

/* A name that `##` makes is in no token. */
static enum CXChildVisitResult add_reference(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                             void *data)
{
    const Collector *collector = data;
    if (clang_getCursorKind(cursor) == CXCursor_DeclRefExpr)
        add_name(collector, syntax_string(collector->syntax, clang_getCursorSpelling(cursor)));
    return CXChildVisit_Recurse;
}

/* Also adds the tokens that it reads to `digest`, if there is one. */
static GPtrArray *reach(const Syntax *syntax, GHashTable *definitions, const char *name,
                        GChecksum *digest)
{
    Collector collector = {syntax, arena_table(syntax->arena, g_str_hash, g_str_equal),
                           arena_list(syntax->arena)};
    add_name(&collector, name);
    for (guint i = 0; i < collector.names->len; i++) {
        const GArray *own = g_hash_table_lookup(definitions, collector.names->pdata[i]);
        if (!own)
            continue;
        FOR_EACH (Definition, definition, own) {
            const GArray *tokens =
                syntax_tokens(syntax, definition->file, definition->start, definition->end);
            FOR_EACH (Token, token, tokens) {
                if (digest)
                    g_checksum_update(digest, (const guchar *)token->text,
                                      (gssize)strlen(token->text) + 1);
                if (token->is_name)
                    add_name(&collector, token->text);
            }
            clang_visitChildren(definition->cursor, add_reference, &collector);
        }
    }
    return collector.names;
}

GPtrArray *definitions_reach(const Syntax *syntax, GHashTable *definitions, const char *name)
{
    return reach(syntax, definitions, name, NULL);
}

static const char *digest_of(const Syntax *syntax, const char *kernel)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    Syntax brief = *syntax;
    brief.arena = arena;
    reach(&brief, definitions_find(&brief), kernel, digest);
    return arena_strdup(syntax->arena, g_checksum_get_string(digest));
}

void definitions_add_digests(const Syntax *syntax, const char *kernel, GPtrArray *observations)
{
    const char *digest = NULL;
    FOR_EACH_POINTER (Observation, seen, observations)
        if (seen->kind == OBSERVED_GAP || seen->kind == OBSERVED_UNPROVED)
            seen->gap.digest = digest = digest ? digest : digest_of(syntax, kernel);
}
