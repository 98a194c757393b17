/* Reads the directives from clang's tokens, which cover the skipped branches too. */
#include "analyzer/frontend/branches.h"

#include "analyzer/frontend/definitions.h"
#include "analyzer/source/embedded.h"

#include <string.h>

typedef struct {
    CXFile file;
    const char *name, *order;
} Inclusion;

typedef struct {
    const Syntax *syntax;
    Branches found;
    GArray *inclusions;
    GHashTable *seen; /* the names of files */
    GHashTable *code; /* Branch to a GString of its tokens outside directives */
    bool skips;
    const Inclusion *inclusion; /* the one at hand */
    Branch *open;
    int braces;
    GArray *outer_braces; /* int: `braces` at each open #if, which its #else starts from again */
} BranchReader;

static unsigned offset_of(CXSourceLocation location)
{
    unsigned offset = 0;
    clang_getFileLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

/* A place's order is the offsets of the #include lines that lead to it, and then its own. Preludes
 * are included from no file, and come first. */
static void note_inclusion(CXFile file, CXSourceLocation *stack, unsigned depth, void *data)
{
    BranchReader *reader = data;
    const Syntax *syntax = reader->syntax;
    Inclusion inclusion = {file, syntax_string(syntax, clang_getFileName(file)), "1"};
    if (g_str_has_prefix(inclusion.name, "/proc/self/fd/") ||
        clang_Location_isInSystemHeader(clang_getLocationForOffset(syntax->unit, file, 0)) ||
        !g_hash_table_add(reader->seen, (void *)inclusion.name))
        return;
    for (unsigned i = depth; i-- > 0;) {
        CXFile includer = NULL;
        clang_getFileLocation(stack[i], &includer, NULL, NULL, NULL);
        inclusion.order = arena_printf(syntax->arena, "%s%08x", includer ? inclusion.order : "0",
                                       offset_of(stack[i]));
    }
    g_array_append_val(reader->inclusions, inclusion);
    CXSourceRangeList *skipped = clang_getSkippedRanges(syntax->unit, file);
    reader->skips |= skipped->count > 0;
    clang_disposeSourceRangeList(skipped);
}

static const char *order_of(const BranchReader *reader, const Token *token)
{
    return arena_printf(reader->syntax->arena, "%s%08x", reader->inclusion->order, token->offset);
}

static const char *join(const Token *first, const Token *end, Arena *arena)
{
    GString *text = arena_string(arena);
    for (; first < end; first++)
        g_string_append(g_string_append(text, text->len ? " " : ""), first->text);
    return text->str;
}

static void begin_branch(BranchReader *reader, const Token *keyword, const Token *end)
{
    Arena *arena = reader->syntax->arena;
    const bool is_first = keyword->text[0] == 'i' || !reader->open;
    const char *test = g_str_has_suffix(keyword->text, "ndef")  ? "!defined "
                       : g_str_has_suffix(keyword->text, "def") ? "defined "
                                                                : "";
    const Branch branch = {
        .outer = is_first ? reader->open : reader->open->outer,
        .previous = is_first ? NULL : reader->open,
        .condition =
            strcmp(keyword->text, "else") == 0
                ? "1"
                : arena_printf(arena, "%s%s", test,
                               join(keyword + 1, *test ? MIN(keyword + 2, end) : end, arena)),
        .order = order_of(reader, keyword),
        .file = reader->inclusion->name,
        .at = syntax_position(reader->syntax, keyword[-1].location),
        .names = arena_list(arena),
        .defined = arena_list(arena),
        .kernels = arena_list(arena),
        .users = arena_list(arena)};
    g_array_append_vals(reader->outer_braces, &reader->braces, is_first);
    reader->braces = g_array_index(reader->outer_braces, int, reader->outer_braces->len - 1);
    reader->open = arena_copy(arena, &branch, 1, sizeof branch);
    g_ptr_array_add(reader->found.all, reader->open);
    g_hash_table_insert(reader->code, reader->open, arena_string(arena));
}

static void mention(const BranchReader *reader, const Token *token)
{
    if (reader->open && !reader->open->offset)
        reader->open->offset = token->offset;
    if (reader->open && (token->is_name || g_str_has_suffix(token->text, "local")))
        g_ptr_array_add(reader->open->names, (void *)token->text);
}

static void read_macro(const BranchReader *reader, const Token *name, const Token *end)
{
    Arena *arena = reader->syntax->arena;
    const MacroLine line = {reader->open, order_of(reader, name),
                            name[-1].text[0] == 'd' ? join(name + 1, end, arena) : NULL};
    if (!g_hash_table_contains(reader->found.macros, name->text))
        g_hash_table_insert(reader->found.macros, (void *)name->text,
                            arena_array(arena, sizeof(MacroLine)));
    g_array_append_vals(g_hash_table_lookup(reader->found.macros, name->text), &line, 1);
    if (reader->open && line.body)
        g_ptr_array_add(reader->open->defined, (void *)name->text);
    for (const Token *token = name + 1; token < end; token++)
        mention(reader, token);
}

static void read_directive(BranchReader *reader, const Token *keyword, const Token *end)
{
    const char *word = keyword->text;
    if (g_str_has_prefix(word, "if") || g_str_has_prefix(word, "el")) {
        begin_branch(reader, keyword, end);
    } else if ((strcmp(word, "define") == 0 || strcmp(word, "undef") == 0) && keyword + 1 < end) {
        read_macro(reader, keyword + 1, end);
    } else if (reader->open && strcmp(word, "endif") == 0) {
        reader->open = (Branch *)reader->open->outer;
        g_array_set_size(reader->outer_braces, reader->outer_braces->len - 1);
    } else if (reader->open && strcmp(word, "error") == 0) {
        reader->open->is_refused = true;
    }
}

static void read_code(BranchReader *reader, const Token *token, const Token *end)
{
    reader->braces += (token->text[0] == '{') - (token->text[0] == '}');
    if (!reader->open)
        return;
    mention(reader, token);
    if (reader->braces > 0)
        return;
    g_string_append_c(g_string_append(g_hash_table_lookup(reader->code, reader->open), token->text),
                      ' ');
    if (token->is_name && token + 1 < end && token[1].text[0] == '(' &&
        strcmp(token->text, "__attribute__") != 0)
        g_ptr_array_add(reader->open->defined, (void *)token->text);
}

static void read_file(BranchReader *reader)
{
    CXFile file = reader->inclusion->file;
    size_t size = 0;
    const char *text = clang_getFileContents(reader->syntax->unit, file, &size);
    const GArray *tokens = syntax_tokens(reader->syntax, file, 0, (unsigned)size);
    reader->found.bytes += size;
    reader->open = NULL;
    reader->braces = 0;
    for (guint i = 0; i < tokens->len;) {
        const Token *first = &g_array_index(tokens, Token, i), *last = first + (tokens->len - i);
        const bool is_directive = strcmp(first->text, "#") == 0;
        const Token *end = is_directive ? tokens_line_end(text, first, last) : first + 1;
        if (!is_directive)
            read_code(reader, first, last);
        else if (first + 1 < end)
            read_directive(reader, first + 1, end);
        i += (guint)(end - first);
    }
}

static enum CXChildVisitResult note_built_in(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                             void *data)
{
    const BranchReader *reader = data;
    const Syntax *syntax = reader->syntax;
    if (clang_getCursorKind(cursor) != CXCursor_MacroDefinition ||
        !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    CXToken *tokens = NULL;
    unsigned count = 0;
    GString *body = arena_string(syntax->arena);
    clang_tokenize(syntax->unit, clang_getCursorExtent(cursor), &tokens, &count);
    for (unsigned i = 1; i < count; i++)
        g_string_append(body,
                        syntax_string(syntax, clang_getTokenSpelling(syntax->unit, tokens[i])));
    clang_disposeTokens(syntax->unit, tokens, count);
    g_hash_table_insert(reader->found.built_in,
                        (void *)syntax_string(syntax, clang_getCursorSpelling(cursor)), body->str);
    return CXChildVisit_Continue;
}

static int compare_lines(const void *a, const void *b)
{
    return strcmp(((const MacroLine *)a)->order, ((const MacroLine *)b)->order);
}

static void find_kernels(const BranchReader *reader, Branch *branch)
{
    const GString *code = g_hash_table_lookup(reader->code, branch);
    Arena *arena = reader->syntax->arena;
    branch->kernels = text_kernel_names(code->str, code->len, arena);
    branch->makes_kernels = branch->kernels->len;
    FOR_EACH_POINTER (const char, name, branch->defined) {
        const GArray *lines = g_hash_table_lookup(reader->found.macros, name);
        const char *body = lines ? g_array_index(lines, MacroLine, 0).body : NULL;
        branch->makes_kernels |=
            body && strstr(code->str, name) && text_kernel_names(body, strlen(body), arena)->len;
    }
}

Branches branches_find(const Syntax *syntax)
{
    Arena *arena = syntax->arena;
    BranchReader reader = {.syntax = syntax,
                           .found = {arena_list(arena), arena_table(arena, g_str_hash, g_str_equal),
                                     arena_table(arena, g_str_hash, g_str_equal), 0},
                           .inclusions = arena_array(arena, sizeof(Inclusion)),
                           .seen = arena_table(arena, g_str_hash, g_str_equal),
                           .code = arena_table(arena, NULL, NULL),
                           .outer_braces = arena_array(arena, sizeof(int))};
    clang_getInclusions(syntax->unit, note_inclusion, &reader);
    if (!reader.skips)
        return reader.found;
    FOR_EACH (Inclusion, inclusion, reader.inclusions) {
        reader.inclusion = inclusion;
        read_file(&reader);
    }
    FOR_EACH_ENTRY (name, lines, reader.found.macros)
        g_array_sort(lines, compare_lines);
    FOR_EACH_POINTER (Branch, branch, reader.found.all)
        find_kernels(&reader, branch);
    clang_visitChildren(clang_getTranslationUnitCursor(syntax->unit), note_built_in, &reader);
    return reader.found;
}

static bool is_skipped(const CXSourceRangeList *skipped, unsigned offset)
{
    for (unsigned i = 0; i < skipped->count; i++)
        if (offset_of(clang_getRangeStart(skipped->ranges[i])) <= offset &&
            offset < offset_of(clang_getRangeEnd(skipped->ranges[i])))
            return true;
    return false;
}

GPtrArray *branches_cover(const Branches *branches, const Syntax *syntax)
{
    GPtrArray *users = arena_list(syntax->arena);
    const char *name = NULL;
    CXSourceRangeList *skipped = NULL; /* NULL if this build does not include the file */
    FOR_EACH_POINTER (Branch, branch, branches->all) {
        if (branch->file != name) {
            CXFile file = clang_getFile(syntax->unit, name = branch->file);
            skipped = file && clang_getFileContents(syntax->unit, file, NULL)
                          ? arena_adopt(syntax->arena, clang_getSkippedRanges(syntax->unit, file),
                                        (GDestroyNotify)clang_disposeSourceRangeList)
                          : NULL;
        }
        if (branch->is_covered || !skipped || is_skipped(skipped, branch->offset))
            continue;
        branch->is_covered = true;
        FOR_EACH_POINTER (const char, user, branch->users)
            list_add_once(users, user);
    }
    return users;
}
