/* C expressions over a kernel's scalar arguments, as in `--assume`. Integers are whole numbers that
 * do not wrap, so an assumption means what it means on paper. */
#ifndef CLVET_EXPRESSION_H
#define CLVET_EXPRESSION_H

#include "analyzer/support/arena.h"

enum {
    MAX_EXPRESSION_BYTES = 16384,
    MAX_EXPRESSION_DEPTH = 256
};

typedef struct {
    long double value; /* holds every 64-bit integer exactly */
    bool is_float;
} Number;

typedef enum {
    EXPR_OR,
    EXPR_AND,
    EXPR_BIT_OR,
    EXPR_XOR,
    EXPR_BIT_AND,
    EXPR_EQ,
    EXPR_NE,
    EXPR_LE,
    EXPR_GE,
    EXPR_SHL,
    EXPR_SHR,
    EXPR_LT,
    EXPR_GT,
    EXPR_ADD,
    EXPR_SUB,
    EXPR_MUL,
    EXPR_DIV,
    EXPR_REM,
    EXPR_MIN,
    EXPR_MAX,
    EXPR_CHOICE,
    EXPR_NUMBER,
    EXPR_NAME,
} ExpressionKind;

/* Unary operators are rewritten as binary ones. */
typedef struct Expression {
    ExpressionKind kind;
    struct Expression *operands[3]; /* NULL after the last */
    Number number;
    const char *name; /* "n", "shape.x", "info.dims[2]" */
    uint32_t slot;    /* of a name, for the caller to set */
} Expression;

Expression *expression_parse(const char *text, Arena *arena, GError **error);

bool expression_has_names(const Expression *expression);

/* Each name has the value `slots[slot]`. Dividing by zero gives 0. */
Number expression_evaluate(const Expression *expression, const Number *slots);

static inline bool expression_is_comparison(const Expression *expression)
{
    const ExpressionKind kind = expression->kind;
    return kind == EXPR_EQ || kind == EXPR_NE || kind == EXPR_LE || kind == EXPR_GE ||
           kind == EXPR_LT || kind == EXPR_GT;
}

/* Whether it may be a float: it is no comparison, and no operation on truths or bits. */
static inline bool expression_is_numeric(const Expression *expression)
{
    const ExpressionKind kind = expression->kind;
    return kind == EXPR_ADD || kind == EXPR_SUB || kind == EXPR_MUL || kind == EXPR_DIV ||
           kind == EXPR_REM || kind == EXPR_MIN || kind == EXPR_MAX || kind == EXPR_CHOICE ||
           kind == EXPR_NUMBER || kind == EXPR_NAME;
}

#endif
