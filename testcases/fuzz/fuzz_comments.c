/* `// clvet:` comments. Each line of the input becomes the comment on one line of a fixed file, so
 * that clang's lexer is used but clang is not what is fuzzed. Whatever is said of a comment must
 * point at one, and a finding may be hidden only by a comment that names its rule. */
#include "testcases/fuzz/fuzz.h"

#include "analyzer/frontend/dialect.h"
#include "rules/suppress.h"

#define PATH "/comments.cl"

static const char *const code[] = {"",
                                   "kernel void a(global int *v, int n)",
                                   "{",
                                   "",
                                   "    v[0] = n;",
                                   "    v[1] = n;",
                                   "}",
                                   "#if 0",
                                   "kernel void unseen(void) {",
                                   "#endif",
                                   "#define K(name) kernel void name(void) {}",
                                   "K(b) K(c)",
                                   ""};

/* A line that starts with '*' becomes a block comment. No comment can end early or run on. */
static GBytes *annotate(const char *input, bool as_on_windows, Arena *arena)
{
    g_auto(GStrv) lines = g_strsplit_set(input, "\r\n", -1);
    g_autoptr(GString) text = g_string_new(as_on_windows ? "\xef\xbb\xbf" : "");
    char **line = lines;
    for (size_t i = 0; i < G_N_ELEMENTS(code); i++) {
        char *body = *line ? g_strdelimit(*line++, "\\", '|') : "";
        const char *end = *body == '*' ? strstr(body, "*/") : NULL;
        g_string_append(text, code[i]);
        if (*body)
            g_string_append_printf(text, *body == '*' ? " /*%.*s*/" : " //%.*s",
                                   (int)(end ? (size_t)(end - body) : strlen(body)), body);
        g_string_append(text, as_on_windows ? "\r\n" : "\n");
    }
    return fuzz_bytes(text->str, text->len, arena);
}

static void check_place(Sources *sources, Position at)
{
    g_autofree char *line = sources_line(sources, at.file, at.line);
    REQUIRE(line && at.column <= strlen(line) && line[at.column - 1] == '/');
    REQUIRE(strstr(line + at.column, "clvet:"));
}

static bool is_named(const Rule *rule, const GArray *ignores)
{
    FOR_EACH (Ignore, ignore, ignores)
        if (selection_has(&ignore->rules, rule))
            return true;
    return false;
}

/* Every rule has a finding on line 5 or 6, with the other access on the line after. */
static void check_hiding(GArray *ignores, Arena *arena)
{
    Report *report = report_new(arena);
    Finding *made[RULE_COUNT];
    for (unsigned r = 0; r < RULE_COUNT; r++) {
        const Position at = {PATH, 5 + r % 2, 5};
        made[r] = finding_new(rule_at(r), at, arena);
        made[r]->kernel = "a";
        finding_relate(made[r], (Position){PATH, at.line + 1, 5}, "the other access");
        finding_blame(made[r], "statement", at, rule_at(r)->name);
        g_ptr_array_add(report->findings, made[r]);
    }
    const Selection selection = selection_default();
    suppress_apply(ignores, &selection, report->findings, report);
    for (unsigned r = 0; r < RULE_COUNT; r++)
        REQUIRE(g_ptr_array_find(report->findings, made[r], NULL) ||
                (r != RULE_INDEX_compile_error && is_named(rule_at(r), ignores)));
    g_ptr_array_remove(report->findings, made[RULE_INDEX_compile_error]);
    report_merge(report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Sources) sources = sources_new();
    sources_overlay(sources, PATH, annotate(fuzz_text(data, size, arena), size % 2, arena));
    const GArray *programs = programs_of(sources, PATH, build_options_new(arena), arena, NULL);
    Syntax syntax = {NULL, sources, PATH, arena};
    g_autoptr(Compilation) compilation =
        dialect_compile(&g_array_index(programs, Program, 0), &syntax,
                        &(Dialect){.parse_only = true}, arena_list(arena), NULL);
    if (!compilation) /* a trigraph joined two lines */
        return 0;
    GArray *problems = arena_array(arena, sizeof(Remark)),
           *ignores = arena_array(arena, sizeof(Ignore));
    GPtrArray *observations = arena_list(arena);
    syntax_read_comments(&syntax, syntax_functions(&syntax), problems, observations);
    FOR_EACH (Remark, problem, problems)
        check_place(sources, problem->at);
    for (guint i = 0; i < observations->len; i++) {
        const Observation *seen = observations->pdata[i];
        check_place(sources, seen->at);
        Ignore ignore;
        if (!ignore_init(&ignore, seen, arena, NULL))
            continue;
        ignore.coverage = COVERAGE_FULL;
        g_array_append_val(ignores, ignore);
    }
    check_hiding(ignores, arena);
    return 0;
}
