/* Only a type or a number is guessed. A hole that may hold statements, an index or a condition may
 * hold the very accesses that race, so a guess would pass off other code as checked. */
#include "analyzer/source/holes.h"

#include <string.h>

#define GUESSED_NUMBER "16"
#define MAY_HOLD_CODE "the host fills in a part that may be code"

enum {
    CONTEXT = 120, /* bytes in front of a hole that tell its role */
    MOST_HOLES = 4096
};

typedef enum {
    ROLE_UNKNOWN,
    ROLE_NAME, /* a part of a name, which needs no value */
    ROLE_NUMBER,
    ROLE_TYPE
} Role;

/* Matched against the text around a hole, which is written as \1. The first that fits counts. */
static const struct {
    const char *pattern;
    Role role;
} roles[] = {
    {"#\\h*(define\\h+|if.*|elif.*|define.*)(\\w\\x01|\\x01\\w)|#\\h*define\\h+\\x01",
     ROLE_UNKNOWN},
    {"#\\h*define\\h+\\w+\\([^)]*\\)[\\h(]*\\x01[\\h)]*\\n", ROLE_UNKNOWN},
    {"\\w\\x01|\\x01\\w|\\bvoid\\s+\\x01\\s*\\(", ROLE_NAME},
    {"(\\b|_)(global|local|constant|private|const|volatile|typedef)\\s+\\x01|"
     "(^|[;{}(,\\n]|inline|static)\\s*\\x01\\h+\\w+\\s*[=;,()[]|[=(,*+-]\\s*\\(\\x01\\)\\s*[\\w(]",
     ROLE_TYPE},
    {"[\\w\\x01]\\s+\\w+\\s*(\\[[^]]*\\])*\\[\\s*\\x01", ROLE_NUMBER}, /* an array's length */
    {"\\[\\s*\\x01\\s*\\]|\\b(if|while)\\s*\\(\\s*\\x01\\s*\\)|\\]\\s*[-+*]?=\\s*\\x01\\s*;",
     ROLE_UNKNOWN},
    {"([-+*/"
     "%<>=&|^!~?:,([]|\\b(return|case|unroll|if|elif|int\\)|float\\))|#\\h*define\\h+\\w+)\\s*"
     "\\x01",
     ROLE_NUMBER},
};

typedef struct {
    Piece *piece;
    GRegex *regexes[G_N_ELEMENTS(roles)];
    Arena *arena;
} Holes;

static Role role_at(Holes *holes, size_t start, size_t end)
{
    const char *text = holes->piece->text->str;
    const int before = (int)MIN(start, CONTEXT);
    g_autofree char *around =
        g_strdup_printf("%.*s\1%.*s", before, text + start - before, CONTEXT, text + end);
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        if (!holes->regexes[i])
            holes->regexes[i] =
                arena_adopt(holes->arena, g_regex_new(roles[i].pattern, G_REGEX_RAW, 0, NULL),
                            (GDestroyNotify)g_regex_unref);
        if (g_regex_match(holes->regexes[i], around, 0, NULL))
            return roles[i].role;
    }
    return ROLE_UNKNOWN;
}

static bool is_word(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_';
}

/* For "#define T <hole>": what the uses of T make of a hole that could be a number. */
static Role role_of_uses(Holes *holes, size_t start)
{
    const char *text = holes->piece->text->str, *line = memrchr(text, '\n', start);
    line = line ? line + 1 : text;
    g_autofree char *head = g_strndup(line, (size_t)(text + start - line));
    g_auto(GStrv) parts =
        g_regex_split_simple("^\\h*#\\h*define\\h+(\\w+)[\\h(]+\\z", head, G_REGEX_RAW, 0);
    const char *macro = parts[0] ? parts[1] : NULL;
    for (const char *use = text + start; macro && (use = strstr(use + 1, macro));) {
        const size_t at = (size_t)(use - text), end = at + strlen(macro);
        if (is_word(use[-1]) || is_word(text[end]))
            continue;
        const Role role = role_at(holes, at, end);
        if (role == ROLE_TYPE || (role == ROLE_UNKNOWN && strchr(";]", text[end])))
            return role;
    }
    return ROLE_NUMBER;
}

/* Blanks what follows a hole in 16u or 16.0f, which would be part of its macro's name. */
static void drop_suffix(char *after)
{
    const size_t length = strspn(after, ".0uUlLfF");
    if (!is_word(after[length]) && !(length > 1 && after[length - 1] == '.'))
        memset(after, ' ', length);
}

size_t hole_length(const Piece *piece, size_t at)
{
    const char *text = piece->text->str;
    size_t end = at;
    if (strncmp(text + at, HOLE_PREFIX, strlen(HOLE_PREFIX)) == 0)
        while (is_word(text[end]) && piece_offset(piece, end) == piece_offset(piece, at))
            end++;
    return end > at + 1 ? end - at : 0;
}

/* Returns a table from each hole's macro to its Role. One that only comments hold is unknown. */
static GHashTable *find_roles(Holes *holes, GPtrArray *macros)
{
    GHashTable *found = arena_table(holes->arena, g_str_hash, g_str_equal);
    char *text = holes->piece->text->str;
    HostReader reader = {text, holes->piece->text->len, 0, host_language_c()};
    for (size_t at = 0, count = 0; at < reader.size; at++) {
        reader.at = MAX(reader.at, at);
        if (reader.at == at)
            host_skip_comment(&reader, NULL);
        const size_t end = at + hole_length(holes->piece, at);
        if (end == at)
            continue;
        char *macro = arena_printf(holes->arena, "%.*s", (int)(end - at), text + at);
        void *known = NULL;
        const bool is_new = !g_hash_table_lookup_extended(found, macro, NULL, &known);
        list_add_once(macros, macro);
        if (reader.at > at || (!is_new && !known))
            continue;
        drop_suffix(text + end);
        Role role = ++count > MOST_HOLES ? ROLE_UNKNOWN : role_at(holes, at, end);
        role = role == ROLE_NUMBER ? role_of_uses(holes, at) : role;
        g_hash_table_insert(found, macro,
                            GUINT_TO_POINTER(role ? MAX(role, GPOINTER_TO_UINT(known)) : role));
    }
    return found;
}

const char *holes_guess(Piece *piece, const char *type, BuildOptions *build)
{
    g_autoptr(Arena) arena = arena_new();
    Holes holes = {piece, .arena = arena};
    GPtrArray *macros = arena_list(arena);
    GHashTable *found = find_roles(&holes, macros);
    FOR_EACH_POINTER (const char, macro, macros) {
        const Role role = GPOINTER_TO_UINT(g_hash_table_lookup(found, macro));
        if (role == ROLE_NAME || build_options_macro(build, macro))
            continue;
        if (role == ROLE_UNKNOWN || build->skips_templates)
            return arena_printf(build->arena, MAY_HOLD_CODE ", for which %s can be defined", macro);
        char *guess =
            arena_printf(build->arena, "-D%s=%s", macro, role == ROLE_TYPE ? type : GUESSED_NUMBER);
        g_ptr_array_add(build->macros, guess);
        g_ptr_array_add(build->guesses, guess);
    }
    return NULL;
}
