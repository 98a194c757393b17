/* `--assume` and the other launch facts. Each line is "KEY:VALUE", or else an assumption. An
 * expression must survive being printed, and arguments found for arguments.cl must meet it. */
#include "testcases/fuzz/fuzz.h"

#include "analyzer/model/alias.h"
#include "analyzer/solver/assume.h"

#include <math.h>

/* Brackets every operation. */
static const char *spell(const Expression *part, Arena *arena)
{
    static const char *const operators[] = {"||", "&&", "|", "^", "&", "==", "!=", "<=", ">=",
                                            "<<", ">>", "<", ">", "+", "-",  "*",  "/",  "%"};
    if (part->kind == EXPR_NAME)
        return part->name;
    if (part->kind == EXPR_NUMBER)
        return part->number.is_float ? arena_printf(arena, "%a", (double)part->number.value)
                                     : arena_printf(arena, "%.0Lf", part->number.value);
    if (part->kind == EXPR_MIN || part->kind == EXPR_MAX)
        return arena_printf(arena, "%s(%s, %s)", part->kind == EXPR_MIN ? "min" : "max",
                            spell(part->operands[0], arena), spell(part->operands[1], arena));
    const Expression *otherwise = part->operands[2];
    return arena_printf(arena, "(%s %s %s%s%s)", spell(part->operands[0], arena),
                        otherwise ? "?" : operators[part->kind], spell(part->operands[1], arena),
                        otherwise ? " : " : "", otherwise ? spell(otherwise, arena) : "");
}

static void check_round_trip(const char *text, Arena *arena)
{
    const Expression *first = expression_parse(text, arena, NULL);
    g_autoptr(GError) error = NULL;
    const Expression *second = expression_parse(spell(first, arena), arena, &error);
    if (!second) { /* the brackets can take it past a limit */
        REQUIRE(strstr(error->message, "too deeply") || strstr(error->message, "limit"));
        return;
    }
    const Number name = {3, false};
    const Number a = expression_evaluate(first, &name), b = expression_evaluate(second, &name);
    REQUIRE(a.is_float == b.is_float && (a.value == b.value || (isnan(a.value) && isnan(b.value))));
}

static void check_arguments(const Stated *stated, Arena *arena)
{
    const Kernel *kernel = stated->kernel;
    Launch launch = {.dimensions = 1,
                     .global_size = {64, 1, 1},
                     .local_size = {16, 1, 1},
                     .sub_group_size = 16,
                     .inputs =
                         arena_copy(arena, stated->values, kernel->input_count, sizeof(int64_t))};
    if (!assumptions_meet(assumptions_new(stated, arena), &launch, true))
        return;
    for (uint32_t i = 0; i < kernel->input_count; i++)
        REQUIRE(!stated->fixed[i] || launch.inputs[i] == stated->values[i]);
    g_autofree Number *slots = stated_slots(stated, &launch);
    for (guint c = 0; c < stated->conditions->len; c++)
        REQUIRE(expression_evaluate(stated->conditions->pdata[c], slots).value != 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Arena) arena = arena_new();
    g_auto(GStrv) lines = g_strsplit(fuzz_text(data, size, arena), "\n", -1);
    LaunchFacts facts = {0};
    for (char **line = lines; *line; line++) {
        char *colon = *line + strspn(*line, G_CSET_a_2_z "-");
        const bool has_key = *colon == ':';
        if (has_key)
            *colon = '\0';
        LaunchFacts one = {0};
        g_autoptr(GError) error = NULL;
        const bool is_valid =
            facts_set(&one, has_key ? *line : "assume", has_key ? colon + 1 : *line, arena, &error);
        REQUIRE(is_valid == !error);
        if (one.assumptions)
            check_round_trip(one.assumptions->value, arena);
        if (is_valid)
            facts = facts_merge(facts, &one, arena);
    }
    Kernel *kernel = fuzz_kernel("arguments.cl", 0, arena);
    aliases_apply(kernel, facts.aliases);
    Stated stated;
    if (stated_resolve(&stated, kernel, &facts, arena, NULL))
        check_arguments(&stated, arena);
    return 0;
}
