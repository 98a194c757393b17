/* Works out a host's expression from its text: constants, arithmetic, strings and one arm of a
 * choice. A variable that only running would tell, but that the host passes as another macro,
 * becomes that macro: "-DR=%d -DSIDE=%d", r, 2 * r + 1 gives SIDE the value (2 * R + 1). */
#include "project/init/hints.h"

#include "analyzer/source/expression.h"
#include "project/init/project.h"

#include <string.h>

enum {
    MOST_STEPS = 48,
    NEARBY_BYTES = 1500 /* hints this close are taken to be options of one build */
};

/* Casts and conversions to text, which leave the value as it is. */
#define WRAPPER                                                                                    \
    "\\((?:unsigned|const|long|u?int\\w*|size_t|cl_\\w+| )+\\)|\\.(?:c_str|str|to_string)\\(\\)|"  \
    "(?<![\\w.])(?:\\w+::)*(?:static_cast<[\\w :]+>|to_string|toString|str|String|int|format)"     \
    "(?=\\()"

typedef struct {
    const Hints *hints;
    const Hint *wanted;
    Arena *arena;
    GRegex *wrapper, *name;
    int steps;
    bool is_certain;
    bool is_in_string; /* a loop that builds a string is read as its first trip */
} Reader;

/* Where an expression stands. */
typedef struct {
    const Host *host;
    size_t offset;
} Place;

static const char *value_of(Reader *reader, const char *expression, Place place);

/* Replaces each field in braces by its value. */
static const char *fill(Reader *reader, const char *text, Place place)
{
    GString *out = arena_string(reader->arena);
    for (const char *open = strchr(text, '{'); open; open = strchr(text, '{')) {
        const int length = (int)strcspn(open + 1, "}");
        const char *value =
            value_of(reader, arena_printf(reader->arena, "%.*s", length, open + 1), place);
        if (!value || !open[length + 1])
            return NULL;
        g_string_append_len(out, text, open - text - (open > text && open[-1] == '$'));
        g_string_append(out, value);
        text = open + length + 2;
    }
    return g_string_append(out, text)->str;
}

static bool is_name_part(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

/* The value that the last assignment before `place` gives to a variable. One that is changed in
 * place, as by `n <<= 1`, has none. */
static const char *assigned_value(Reader *reader, const char *name, Place place)
{
    const char *text = place.host->text;
    for (const char *at = g_strrstr_len(text, (gssize)place.offset, name); at;
         at = g_strrstr_len(text, at - text, name)) {
        const char *next = at + strlen(name);
        if (is_name_part(*next) || (at > text && (is_name_part(at[-1]) || strchr(".>", at[-1]))))
            continue;
        next += strspn(next, " \t");
        const size_t operator_length = strspn(next, "+-*/<>|&");
        const bool is_order = operator_length == 1 && strchr("<>", *next);
        const bool is_step = g_str_has_prefix(next, "++") || g_str_has_prefix(next, "--");
        if (is_step && !reader->is_in_string)
            return NULL;
        if (is_order || next[operator_length] != '=' || next[operator_length + 1] == '=' ||
            (at - text > 2 && (g_str_has_prefix(at - 2, "-D") || g_str_has_prefix(at - 3, "-D "))))
            continue;
        const char *right = next + operator_length + 1;
        right += strspn(right, " \t\r\n");
        const bool has_semicolons = !g_str_has_suffix(place.host->path, ".py");
        const int length = (int)host_expression_length(right, has_semicolons ? ",;" : ",;#\n");
        const char *expression = arena_printf(reader->arena, "%.*s", length, right);
        if (operator_length && !strchr(expression, '"'))
            return NULL;
        return value_of(reader, expression, (Place){place.host, (size_t)(at - text)});
    }
    return NULL;
}

/* Elsewhere than in its own file, only a name in capitals is likely to mean the same. */
static const char *constant_value(Reader *reader, const char *name, Place place)
{
    const GPtrArray *all = g_hash_table_lookup(reader->hints->constants, name);
    const Hint *best = NULL;
    int best_nearness = -1, equals = 0;
    for (guint i = 0; all && i < all->len; i++) {
        const Hint *hint = all->pdata[i];
        const int nearness = project_nearness(hint->host->path, place.host->path);
        equals = nearness > best_nearness ? 0 : equals + (nearness == best_nearness);
        best = nearness > best_nearness ? hint : best;
        best_nearness = MAX(nearness, best_nearness);
    }
    reader->is_certain &= best && !equals && (best->host == place.host || all->len == 1);
    return best ? fill(reader, best->value, (Place){best->host, best->offset}) : NULL;
}

/* The macro that the same build sets to this variable. The first of several stands for all. */
static const char *macro_holding(const Reader *reader, const char *name)
{
    const Hint *wanted = reader->wanted;
    g_autofree char *field = g_strdup_printf("{%s}", name);
    FOR_EACH_POINTER (const Hint, hint, wanted->host->hints) {
        if (hint->offset + NEARBY_BYTES < wanted->offset ||
            hint->offset > wanted->offset + NEARBY_BYTES)
            continue;
        g_autofree char *value =
            g_regex_replace_literal(reader->wrapper, hint->value, -1, 0, "", 0, NULL);
        g_autofree char *wrapped = g_strdup_printf("{(%s)}", name);
        if (g_strcmp0(value, field) == 0 || g_strcmp0(value, wrapped) == 0)
            return strcmp(hint->name, wanted->name) == 0 ? NULL : hint->name;
    }
    return NULL;
}

static const char *name_value(Reader *reader, const char *name, Place place)
{
    const char *value = constant_value(reader, name, place);
    value = value ? value : assigned_value(reader, name, place);
    return value ? value : macro_holding(reader, name);
}

static const char *arithmetic_value(Reader *reader, const char *text, Place place)
{
    GString *out = arena_string(reader->arena);
    g_autoptr(GMatchInfo) match = NULL;
    int done = 0;
    for (g_regex_match(reader->name, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start = 0, end = 0;
        g_match_info_fetch_pos(match, 0, &start, &end);
        const char *name = arena_printf(reader->arena, "%.*s", end - start, text + start);
        const char *value = text[end] == '(' ? NULL : name_value(reader, name, place);
        if (!value || (!start && !text[end]))
            return value;
        g_string_append_printf(out, "%.*s%s", start - done, text + done, value);
        done = end;
    }
    g_string_append(out, text + done);
    const Expression *parsed = expression_parse(out->str, reader->arena, NULL);
    if (!parsed)
        return NULL;
    if (expression_has_names(parsed))
        return arena_printf(reader->arena, "(%s)", out->str);
    const Number number = expression_evaluate(parsed, NULL);
    return arena_printf(reader->arena, number.is_float ? "%#Lgf" : "%.0Lf", number.value);
}

/* The second arm is usually the plain case, as in `is_intel ? 4 : 1`. */
static const char *choice_value(Reader *reader, char *arms, Place place)
{
    char *colon = arms + host_expression_length(arms, ":");
    while (colon[0] == ':' && colon[1] == ':')
        colon += 2 + host_expression_length(colon + 2, ":");
    if (*colon != ':')
        return NULL;
    *colon = '\0';
    reader->is_certain = false;
    const char *second = value_of(reader, colon + 1, place);
    return second && *second ? second : value_of(reader, arms, place);
}

static const char *string_value(Reader *reader, const char *text, Place place)
{
    const GPtrArray *found =
        regex_find_all("\\A\"((?:\\{[^{}]*\\}|[^\"\\\\])*)\"\\s*(?:,|\\z)", text, reader->arena);
    const bool was_in_string = reader->is_in_string;
    reader->is_in_string = true;
    const char *value = found->len ? fill(reader, ((char **)found->pdata[0])[1], place) : NULL;
    reader->is_in_string = was_in_string;
    return value;
}

static const char *value_of(Reader *reader, const char *expression, Place place)
{
    char *text = reader->steps++ < MOST_STEPS
                     ? g_regex_replace_literal(reader->wrapper, expression, -1, 0, "", 0, NULL)
                     : NULL;
    if (!text)
        return NULL;
    g_strstrip(arena_adopt(reader->arena, text, g_free));
    const size_t length = strlen(text), condition = host_expression_length(text, "?");
    if (*text == '(' && host_expression_length(text + 1, "") + 2 == length)
        return value_of(reader, arena_printf(reader->arena, "%.*s", (int)length - 2, text + 1),
                        place);
    if (text[condition] == '?')
        return choice_value(reader, text + condition + 1, place);
    return *text == '"' ? string_value(reader, text, place) : arithmetic_value(reader, text, place);
}

const char *hint_value(const Hints *hints, const Hint *hint, bool *is_certain, Arena *arena)
{
    g_autoptr(GRegex) wrapper = g_regex_new(WRAPPER, G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) name =
        g_regex_new("(?<![\\w.])[A-Za-z_](?:[\\w.]|->|::)*", G_REGEX_RAW, 0, NULL);
    Reader reader = {hints, hint, arena, wrapper, name, .is_certain = !hint->is_sample};
    const char *value = fill(&reader, hint->value, (Place){hint->host, hint->offset});
    const bool is_known = value && *value && !strchr("%$", *value);
    *is_certain &= is_known && reader.is_certain;
    return is_known ? value : NULL;
}
