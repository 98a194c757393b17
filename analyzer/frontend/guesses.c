/* A guess that an #if tests counts for every kernel, since that #if may select any definition that
 * the kernel uses, or take away its barrier. */
#include "analyzer/frontend/guesses.h"

#include "analyzer/frontend/definitions.h"

#include <string.h>

typedef struct {
    const Syntax *syntax;
    GHashTable *names;
} Tested;

static void add_tested(CXFile file, G_GNUC_UNUSED CXSourceLocation *stack,
                       G_GNUC_UNUSED unsigned depth, void *data)
{
    const Tested *tested = data;
    CXTranslationUnit unit = tested->syntax->unit;
    size_t size = 0;
    const char *text = clang_getFileContents(unit, file, &size);
    if (!text || clang_Location_isInSystemHeader(clang_getLocationForOffset(unit, file, 0)))
        return;
    /* Each name on an #if line, which a backslash may continue. */
    g_autoptr(GRegex) regex =
        g_regex_new("(?:#[ \\t]*(?:el)?if\\w*+|\\G(?!\\A))(?:\\\\\\r?\\n|[^\\w\\n])*+(\\w+)",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(regex, text, (gssize)size, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL))
        g_hash_table_add(tested->names,
                         arena_adopt(tested->syntax->arena, g_match_info_fetch(match, 1), g_free));
}

void guesses_find(const Syntax *syntax, const BuildOptions *build, const char *kernel,
                  GPtrArray *found)
{
    if (!build->guesses->len)
        return;
    g_autoptr(Arena) arena = arena_new();
    Syntax brief = *syntax;
    brief.arena = arena;
    Tested roots = {&brief, arena_table(arena, g_str_hash, g_str_equal)};
    g_hash_table_add(roots.names, (void *)kernel);
    clang_getInclusions(syntax->unit, add_tested, &roots);
    GHashTable *definitions = definitions_find(&brief),
               *used = arena_table(arena, g_str_hash, g_str_equal);
    FOR_EACH_ENTRY (root, unused, roots.names) {
        const GPtrArray *names = definitions_reach(&brief, definitions, root);
        FOR_EACH_POINTER (char, name, names)
            g_hash_table_add(used, name);
    }
    FOR_EACH_POINTER (const char, option, build->guesses) {
        const char *guess = option + strlen("-D");
        const char *name = arena_printf(arena, "%.*s", (int)strcspn(guess, "(="), guess);
        if (build_options_macro(build, name) == option && g_hash_table_contains(used, name))
            list_add_once(found, guess);
    }
}
