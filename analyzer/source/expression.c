/* A precedence-climbing parser and an evaluator. */
#include "analyzer/source/expression.h"

#include "analyzer/support/error.h"

#include <errno.h>
#include <math.h>
#include <string.h>

/* An operator comes before its prefixes: "<=" before "<". */
static const struct {
    const char *text;
    int precedence;
    ExpressionKind kind;
} operators[] = {{"||", 1, EXPR_OR},  {"&&", 2, EXPR_AND},    {"|", 3, EXPR_BIT_OR},
                 {"^", 4, EXPR_XOR},  {"&", 5, EXPR_BIT_AND}, {"==", 6, EXPR_EQ},
                 {"!=", 6, EXPR_NE},  {"<=", 7, EXPR_LE},     {">=", 7, EXPR_GE},
                 {"<<", 8, EXPR_SHL}, {">>", 8, EXPR_SHR},    {"<", 7, EXPR_LT},
                 {">", 7, EXPR_GT},   {"+", 9, EXPR_ADD},     {"-", 9, EXPR_SUB},
                 {"*", 10, EXPR_MUL}, {"/", 10, EXPR_DIV},    {"%", 10, EXPR_REM}};

typedef struct {
    const char *at;
    Arena *arena;
    int depth;
    const char *problem;
} Parser;

static Expression *parse_choice(Parser *parser);

static Expression *fail(Parser *parser, const char *problem)
{
    if (!parser->problem)
        parser->problem = problem;
    return NULL;
}

static const char *peek(Parser *parser)
{
    while (g_ascii_isspace(*parser->at))
        parser->at++;
    return parser->at;
}

static bool accept(Parser *parser, char wanted)
{
    const bool found = !parser->problem && *peek(parser) == wanted;
    parser->at += found;
    return found;
}

static Expression *node(Parser *parser, ExpressionKind kind, Expression *left, Expression *right)
{
    const Expression made = {.kind = kind, .operands = {left, right}};
    return arena_copy(parser->arena, &made, 1, sizeof made);
}

static Expression *literal(Parser *parser, long double value, bool is_float)
{
    Expression *made = node(parser, EXPR_NUMBER, NULL, NULL);
    made->number = (Number){value, is_float};
    return made;
}

static Expression *parse_number(Parser *parser)
{
    char *whole_end = NULL, *float_end = NULL;
    errno = 0;
    const guint64 whole = g_ascii_strtoull(parser->at, &whole_end, 0);
    const bool overflows = errno == ERANGE;
    const double real = g_ascii_strtod(parser->at, &float_end);
    const bool is_float = float_end > whole_end;
    const char *end = is_float ? float_end : whole_end;
    if (end == parser->at)
        return fail(parser, "expected a number, an argument or '('");
    if (is_float ? !isfinite(real) : overflows)
        return fail(parser, "a number does not fit in 64 bits");
    parser->at = end + strspn(end, is_float ? "fFhH" : "uUlL");
    return literal(parser, is_float ? (long double)real : (long double)whole, is_float);
}

/* Each call but of `min` and `max` becomes a name such as "get_local_size(0)". */
static Expression *parse_call(Parser *parser, Expression *function)
{
    static const char *const by_dimension[] = {"get_global_size", "get_local_size",
                                               "get_num_groups", NULL};
    const bool is_min = strcmp(function->name, "min") == 0,
               has_none = strcmp(function->name, "get_max_sub_group_size") == 0;
    Expression *first = has_none ? NULL : parse_choice(parser), *made = function;
    if (is_min || strcmp(function->name, "max") == 0) {
        Expression *second =
            accept(parser, ',') ? parse_choice(parser) : fail(parser, "expected ','");
        made = node(parser, is_min ? EXPR_MIN : EXPR_MAX, first, second);
    } else if (g_strv_contains(by_dimension, function->name)) {
        if (!first || first->kind != EXPR_NUMBER || first->number.is_float ||
            first->number.value > 2)
            return fail(parser, "expected a dimension: 0, 1 or 2");
        made->name =
            arena_printf(parser->arena, "%s(%d)", function->name, (int)first->number.value);
    } else if (has_none ||
               (strcmp(function->name, "bytes") == 0 && first && first->kind == EXPR_NAME)) {
        made->name =
            arena_printf(parser->arena, "%s(%s)", function->name, first ? first->name : "");
    } else {
        return fail(parser, "the functions are min, max, bytes(BUFFER), get_global_size, "
                            "get_local_size, get_num_groups and get_max_sub_group_size");
    }
    return accept(parser, ')') ? made : fail(parser, "expected ')'");
}

static Expression *parse_name(Parser *parser)
{
    const size_t length = strspn(parser->at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.[]");
    Expression *made = node(parser, EXPR_NAME, NULL, NULL);
    made->name = arena_printf(parser->arena, "%.*s", (int)length, parser->at);
    parser->at += length;
    if (accept(parser, '('))
        return parse_call(parser, made);
    if (strcmp(made->name, "true") == 0 || strcmp(made->name, "false") == 0)
        return literal(parser, made->name[0] == 't', false);
    return made;
}

static Expression *parse_unary(Parser *parser)
{
    Expression *made = NULL;
    if (++parser->depth > MAX_EXPRESSION_DEPTH)
        made = fail(parser, "nested too deeply");
    else if (accept(parser, '+'))
        made = parse_unary(parser);
    else if (accept(parser, '-'))
        made = node(parser, EXPR_SUB, literal(parser, 0, false), parse_unary(parser));
    else if (accept(parser, '~'))
        made = node(parser, EXPR_SUB, literal(parser, -1, false), parse_unary(parser));
    else if (accept(parser, '!'))
        made = node(parser, EXPR_EQ, literal(parser, 0, false), parse_unary(parser));
    else if (accept(parser, '(')) {
        made = parse_choice(parser);
        if (!accept(parser, ')'))
            made = fail(parser, "expected ')'");
    } else
        made = g_ascii_isalpha(*parser->at) || *parser->at == '_' ? parse_name(parser)
                                                                  : parse_number(parser);
    parser->depth--;
    return made;
}

static Expression *parse_binary(Parser *parser, int least)
{
    Expression *left = parse_unary(parser);
    while (!parser->problem) {
        size_t op = 0;
        while (op < G_N_ELEMENTS(operators) && !g_str_has_prefix(peek(parser), operators[op].text))
            op++;
        if (op == G_N_ELEMENTS(operators) || operators[op].precedence < least)
            break;
        parser->at += strlen(operators[op].text);
        left = node(parser, operators[op].kind, left,
                    parse_binary(parser, operators[op].precedence + 1));
    }
    return left;
}

static Expression *parse_choice(Parser *parser)
{
    Expression *condition = parse_binary(parser, 1);
    if (!accept(parser, '?'))
        return condition;
    parser->depth++;
    Expression *choice = node(parser, EXPR_CHOICE, condition, parse_choice(parser));
    choice->operands[2] = accept(parser, ':') ? parse_choice(parser) : fail(parser, "expected ':'");
    parser->depth--;
    return choice;
}

Expression *expression_parse(const char *text, Arena *arena, GError **error)
{
    if (strlen(text) > MAX_EXPRESSION_BYTES) {
        (void)FAIL(error, "the expression is longer than the limit of %d bytes",
                   MAX_EXPRESSION_BYTES);
        return NULL;
    }
    Parser parser = {.at = text, .arena = arena};
    Expression *expression = parse_choice(&parser);
    if (*peek(&parser))
        fail(&parser, *parser.at == '=' ? "expected '==' to compare" : "expected an operator");
    if (!parser.problem)
        return expression;
    (void)FAIL(error, "cannot read '%s': %s at character %d", text, parser.problem,
               (int)(parser.at - text) + 1);
    return NULL;
}

bool expression_has_names(const Expression *expression)
{
    bool found = expression->kind == EXPR_NAME;
    for (unsigned i = 0; i < 3 && expression->operands[i]; i++)
        found |= expression_has_names(expression->operands[i]);
    return found;
}

static int64_t bits_of(long double value)
{
    if (value >= 0 && value < 0x1p64L)
        return (int64_t)(uint64_t)value;
    return value < 0 && value >= -0x1p63L ? (int64_t)value : 0;
}

static long double calculate(ExpressionKind kind, long double a, long double b, bool is_float)
{
    switch (kind) {
    case EXPR_OR:
        return a != 0 || b != 0;
    case EXPR_AND:
        return a != 0 && b != 0;
    case EXPR_BIT_OR:
        return (long double)(bits_of(a) | bits_of(b));
    case EXPR_XOR:
        return (long double)(bits_of(a) ^ bits_of(b));
    case EXPR_BIT_AND:
        return (long double)(bits_of(a) & bits_of(b));
    case EXPR_EQ:
        return a == b;
    case EXPR_NE:
        return a != b;
    case EXPR_LE:
        return a <= b;
    case EXPR_GE:
        return a >= b;
    case EXPR_LT:
        return a < b;
    case EXPR_GT:
        return a > b;
    case EXPR_SHL:
        return ldexpl(a, (int)(bits_of(b) & 63));
    case EXPR_SHR:
        return floorl(ldexpl(a, -(int)(bits_of(b) & 63)));
    case EXPR_MIN:
        return fminl(a, b);
    case EXPR_MAX:
        return fmaxl(a, b);
    case EXPR_ADD:
        return a + b;
    case EXPR_SUB:
        return a - b;
    case EXPR_MUL:
        return a * b;
    case EXPR_REM:
        return b == 0 ? 0 : fmodl(a, b);
    default:
        if (b == 0)
            return 0;
        return is_float ? a / b : truncl(a / b);
    }
}

Number expression_evaluate(const Expression *expression, const Number *slots)
{
    if (expression->kind == EXPR_NUMBER)
        return expression->number;
    if (expression->kind == EXPR_NAME)
        return slots[expression->slot];
    const Number a = expression_evaluate(expression->operands[0], slots);
    if (expression->kind == EXPR_CHOICE)
        return expression_evaluate(expression->operands[a.value != 0 ? 1 : 2], slots);
    const Number b = expression_evaluate(expression->operands[1], slots);
    const bool is_float = (a.is_float || b.is_float) && expression_is_numeric(expression);
    return (Number){calculate(expression->kind, a.value, b.value, is_float), is_float};
}
