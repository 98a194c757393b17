/* Finds `// clvet:` comments with clang's own lexer, so that strings and inactive #if branches
 * hold none, and gives each to the kernel that it stands above or in. */
#include "analyzer/frontend/syntax.h"

#include "analyzer/source/directive.h"

#include <string.h>

typedef struct {
    const Syntax *syntax;
    GArray *kernels, *problems;
    GPtrArray *observations;
    CXFile file;
    CXSourceRangeList *skipped;
    CXToken *tokens;
    unsigned token_count;
} Reader;

static unsigned offset_of(CXSourceLocation location)
{
    unsigned offset = 0;
    clang_getExpansionLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

static unsigned token_offset(const Reader *reader, unsigned token)
{
    return offset_of(clang_getTokenLocation(reader->syntax->unit, reader->tokens[token]));
}

static bool is_skipped(const Reader *reader, unsigned offset)
{
    for (unsigned i = 0; i < reader->skipped->count; i++)
        if (offset >= offset_of(clang_getRangeStart(reader->skipped->ranges[i])) &&
            offset < offset_of(clang_getRangeEnd(reader->skipped->ranges[i])))
            return true;
    return false;
}

/* The offset of the first '{' after a token, or UINT_MAX. */
static unsigned next_brace(const Reader *reader, unsigned token)
{
    const Syntax *syntax = reader->syntax;
    for (; token < reader->token_count; token++)
        if (clang_getTokenKind(reader->tokens[token]) == CXToken_Punctuation &&
            strcmp(
                syntax_string(syntax, clang_getTokenSpelling(syntax->unit, reader->tokens[token])),
                "{") == 0)
            return token_offset(reader, token);
    return UINT_MAX;
}

/* The first kernel of the file that ends after `offset` and starts before `brace`. */
static Declaration *kernel_between(const Reader *reader, unsigned offset, unsigned brace)
{
    FOR_EACH (Declaration, kernel, reader->kernels) {
        const CXSourceRange extent = clang_getCursorExtent(kernel->cursor);
        CXFile file = NULL;
        clang_getExpansionLocation(clang_getCursorLocation(kernel->cursor), &file, NULL, NULL,
                                   NULL);
        if (clang_File_isEqual(file, reader->file) && offset < offset_of(clang_getRangeEnd(extent)))
            return offset_of(clang_getRangeStart(extent)) < brace ? kernel : NULL;
    }
    return NULL;
}

static Position token_position(const Reader *reader, unsigned token)
{
    return syntax_position(reader->syntax,
                           clang_getTokenLocation(reader->syntax->unit, reader->tokens[token]));
}

/* The nearest token before or after a comment that is no comment; nowhere if there is none. */
static Position nearest_code(const Reader *reader, unsigned token, int direction)
{
    for (; token < reader->token_count; token += (unsigned)direction)
        if (clang_getTokenKind(reader->tokens[token]) != CXToken_Comment)
            return token_position(reader, token);
    return (Position){0};
}

static bool lies_between(Position at, Position first, Position last)
{
    return g_strcmp0(at.file, first.file) == 0 && first.line <= at.line && at.line <= last.line;
}

static void observe_ignore(const Reader *reader, const Observation *comment, const GPtrArray *names)
{
    for (guint i = 0; i < names->len; i++) {
        Observation *seen = arena_copy(reader->syntax->arena, comment, 1, sizeof *comment);
        seen->ignore.name = names->pdata[i];
        g_ptr_array_add(reader->observations, seen);
    }
}

/* A comment for a line of a kernel's heading is for the whole kernel. One line can hold several
 * kernels, when a macro makes them, and each then gets the comment. */
static void read_ignore(const Reader *reader, unsigned token, bool whole_file,
                        const GPtrArray *names)
{
    const Syntax *syntax = reader->syntax;
    const Position at = token_position(reader, token), before = nearest_code(reader, token, -1);
    const bool follows_code = lies_between(at, before, before);
    const IgnoreScope scope = follows_code ? IGNORE_OWN_LINE : IGNORE_NEXT_LINE;
    Observation comment = {OBSERVED_IGNORE, at,
                           .ignore = {.scope = whole_file ? IGNORE_FILE : scope,
                                      .next_code = nearest_code(reader, token, 1)}};
    const Position target = follows_code ? at : comment.ignore.next_code;
    FOR_EACH (Declaration, kernel, reader->kernels) {
        const CXSourceRange extent = clang_getCursorExtent(kernel->cursor);
        const Position start = syntax_position(syntax, clang_getRangeStart(extent));
        if (whole_file ||
            !lies_between(target, start, syntax_position(syntax, clang_getRangeEnd(extent))))
            continue;
        comment.function = kernel->name;
        comment.ignore.scope = lies_between(target, start, kernel->at) ? IGNORE_KERNEL : scope;
        observe_ignore(reader, &comment, names);
    }
    if (!comment.function)
        observe_ignore(reader, &comment, names);
}

static void read_comment(const Reader *reader, unsigned token)
{
    const Syntax *syntax = reader->syntax;
    const char *text =
        syntax_string(syntax, clang_getTokenSpelling(syntax->unit, reader->tokens[token]));
    if (!strstr(text, "clvet") || is_skipped(reader, token_offset(reader, token)))
        return;
    const unsigned brace = next_brace(reader, token);
    Declaration *kernel = kernel_between(reader, token_offset(reader, token), brace);
    LaunchFacts unowned = {0};
    GPtrArray *ignored = arena_list(syntax->arena);
    g_autoptr(GError) error = NULL;
    const DirectiveKind kind =
        directive_parse(text, kernel ? &kernel->facts : &unowned, ignored, syntax->arena, &error);
    Remark problem = {token_position(reader, token), NULL};
    if (kind == DIRECTIVE_INVALID)
        problem.text = arena_strdup(syntax->arena, error->message);
    else if (kind == DIRECTIVE_IGNORE || kind == DIRECTIVE_IGNORE_FILE)
        read_ignore(reader, token, kind == DIRECTIVE_IGNORE_FILE, ignored);
    else if (kind == DIRECTIVE_FACTS && !kernel && !is_skipped(reader, brace))
        problem.text = "this comment states a launch, but does not stand directly above a kernel";
    if (problem.text)
        g_array_append_val(reader->problems, problem);
}

static void read_file(CXFile file, G_GNUC_UNUSED CXSourceLocation *stack,
                      G_GNUC_UNUSED unsigned depth, void *data)
{
    Reader *reader = data;
    CXTranslationUnit unit = reader->syntax->unit;
    size_t size = 0;
    const char *text = clang_getFileContents(unit, file, &size);
    if (!text || !memmem(text, size, "clvet", strlen("clvet")))
        return;
    reader->file = file;
    reader->skipped = clang_getSkippedRanges(unit, file);
    clang_tokenize(unit,
                   clang_getRange(clang_getLocationForOffset(unit, file, 0),
                                  clang_getLocationForOffset(unit, file, (unsigned)size)),
                   &reader->tokens, &reader->token_count);
    for (unsigned token = 0; token < reader->token_count; token++)
        if (clang_getTokenKind(reader->tokens[token]) == CXToken_Comment)
            read_comment(reader, token);
    clang_disposeTokens(unit, reader->tokens, reader->token_count);
    clang_disposeSourceRangeList(reader->skipped);
}

void syntax_read_comments(const Syntax *syntax, GArray *kernels, GArray *problems,
                          GPtrArray *observations)
{
    Reader reader = {
        .syntax = syntax, .kernels = kernels, .problems = problems, .observations = observations};
    clang_getInclusions(syntax->unit, read_file, &reader);
}
