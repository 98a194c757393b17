/* Meets assumptions by local search: take a condition that fails, try a few telling values for each
 * of its arguments, and keep the one that leaves the least weight of conditions failing. A
 * condition gains weight while it fails, which gets the search out of dead ends. */
#include "analyzer/model/stated.h"

#include <math.h>

enum {
    MAX_MOVES = 200,
    /* The parts whose values are tried, times the size of the conditions that each try evaluates.
     */
    MAX_WORK = 1 << 21
};

typedef struct {
    const Stated *stated;
    Number *slots;
    unsigned *weights;
    unsigned *varied; /* for each slot: the last move that tried it */
    unsigned move, parts_left;
    uint32_t keep;
    const Expression *failing;
    uint32_t slot; /* being varied */
    uint32_t best_slot;
    long double best_value, best_cost;
} Repair;

static bool holds(const Repair *repair, guint condition)
{
    return expression_evaluate(repair->stated->conditions->pdata[condition], repair->slots).value !=
           0;
}

static void consider(Repair *repair, long double value)
{
    const Input *input = &repair->stated->kernel->inputs[repair->slot];
    const Number old = repair->slots[repair->slot],
                 new = input_number(input, input_bits(input, value));
    repair->slots[repair->slot] = new;
    long double cost = (repair->slot == repair->keep ? 0.5L : 0) + 0.4L -
                       0.4L / (1 + fabsl(new.value - old.value));
    for (guint c = 0; c < repair->stated->conditions->len; c++)
        cost += holds(repair, c) ? 0 : repair->weights[c];
    repair->slots[repair->slot] = old;
    if (new.value != old.value && cost < repair->best_cost) {
        repair->best_cost = cost;
        repair->best_slot = repair->slot;
        repair->best_value = new.value;
    }
}

static long double gap(const Repair *repair, const Expression *comparison, long double shift)
{
    repair->slots[repair->slot].value += shift;
    const long double difference =
        expression_evaluate(comparison->operands[0], repair->slots).value -
        expression_evaluate(comparison->operands[1], repair->slots).value;
    repair->slots[repair->slot].value -= shift;
    return difference;
}

/* Tries the root of a comparison, taken as linear, or an operand's value and multiples. */
static void consider_part(Repair *repair, const Expression *part)
{
    const long double now = repair->slots[repair->slot].value,
                      value = expression_evaluate(part, repair->slots).value;
    const long double slope = expression_is_comparison(part)
                                  ? (gap(repair, part, 1024) - gap(repair, part, 0)) / 1024
                                  : 0;
    for (int step = -1; step <= 1; step++) {
        if (slope != 0)
            consider(repair, now - gap(repair, part, 0) / slope +
                                 step * (repair->slots[repair->slot].is_float ? 0.5L : 1));
        if (expression_is_numeric(part)) {
            consider(repair, value + step);
            consider(repair, now + step * value);
        }
        if (expression_is_numeric(part) && value + step > 1)
            consider(repair, (floorl(now / (value + step)) + 1) * (value + step));
    }
}

static void consider_values(Repair *repair, const Expression *part)
{
    if (repair->parts_left && (expression_is_comparison(part) || expression_is_numeric(part))) {
        repair->parts_left--;
        consider_part(repair, part);
    }
    for (unsigned i = 0; i < 3 && part->operands[i]; i++)
        consider_values(repair, part->operands[i]);
}

static void consider_names(Repair *repair, const Expression *part)
{
    if (part->kind == EXPR_NAME && !repair->stated->fixed[part->slot] &&
        repair->varied[part->slot] != repair->move && repair->parts_left) {
        repair->varied[part->slot] = repair->move;
        repair->slot = part->slot;
        consider_values(repair, repair->failing);
        consider(repair, exp2l(ceill(log2l(fmaxl(repair->slots[part->slot].value, 1)))));
    }
    for (unsigned i = 0; i < 3 && part->operands[i]; i++)
        consider_names(repair, part->operands[i]);
}

static unsigned count_parts(const Expression *part)
{
    return part ? 1 + count_parts(part->operands[0]) + count_parts(part->operands[1]) +
                      count_parts(part->operands[2])
                : 0;
}

bool stated_satisfy(const Stated *stated, int64_t *inputs, uint32_t keep)
{
    const Kernel *kernel = stated->kernel;
    const guint count = stated->conditions->len;
    if (!count)
        return true;
    g_autofree Number *slots = g_new0(Number, kernel->input_count + 1);
    g_autofree unsigned *weights = g_new(unsigned, count);
    g_autofree unsigned *varied = g_new0(unsigned, kernel->input_count + 1);
    unsigned parts = 1;
    for (guint c = 0; c < count; c++) {
        weights[c] = 1;
        parts += count_parts(stated->conditions->pdata[c]);
    }
    for (uint32_t i = 0; i < kernel->input_count; i++)
        if (kernel->inputs[i].type)
            slots[i] = input_number(&kernel->inputs[i], inputs[i]);
    Repair repair = {stated, slots, weights, varied, .parts_left = MAX_WORK / parts, .keep = keep};
    for (guint c = 0, passed = 0; repair.move < MAX_MOVES; c = (c + 1) % count) {
        passed = holds(&repair, c) ? passed + 1 : 0;
        if (passed == count)
            return true;
        if (passed)
            continue;
        repair.move++;
        weights[c]++;
        repair.failing = stated->conditions->pdata[c];
        repair.best_cost = INFINITY;
        consider_names(&repair, repair.failing);
        if (isinf(repair.best_cost))
            return false;
        slots[repair.best_slot].value = repair.best_value;
        inputs[repair.best_slot] = input_bits(&kernel->inputs[repair.best_slot], repair.best_value);
    }
    return false;
}
