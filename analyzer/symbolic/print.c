/* Fixed terms as C, with the names of the kernel's arguments. */
#include "analyzer/symbolic/algebra.h"

#include <inttypes.h>

enum {
    MOST_CHARACTERS = 160
};

typedef struct {
    const Encoder *encoder;
    GString *text;
    bool fails;
} Printer;

static void print(Printer *printer, const Term *term);

/* Brackets all but a name, a call or a number. */
static void print_operand(Printer *printer, const Term *term)
{
    const bool is_plain =
        term->kind == TERM_SYMBOL || term->kind == TERM_CHOICE || term_is_number(term);
    g_string_append(printer->text, is_plain ? "" : "(");
    print(printer, term);
    g_string_append(printer->text, is_plain ? "" : ")");
}

static void print_product(Printer *printer, uint64_t factor, const Term *part)
{
    const Encoder *encoder = printer->encoder;
    const char *times = factor == 1 ? "" : " * ";
    if (factor != 1)
        g_string_append_printf(printer->text, "%" PRIu64, factor);
    for (unsigned d = 0; d < 3; d++) {
        const Term *size = encoder->global_size[d],
                   *rest =
                       size->kind == TERM_PRODUCT ? term_cancel(encoder->terms, part, size) : NULL;
        if (rest) {
            g_string_append_printf(printer->text, "%sget_global_size(%u)", times, d);
            times = " * ";
            part = rest;
        }
    }
    const Sum product = term_as_product(&part);
    for (uint32_t i = 0; i < product.count && !term_is_number(part); i++, times = " * ") {
        const bool is_alone = !*times && product.count == 1 && part->kind != TERM_POWER;
        g_string_append(printer->text, times);
        (is_alone ? print : print_operand)(printer, product.parts[i]);
    }
}

static void print_sum(Printer *printer, const Term *term)
{
    const Sum sum = term_as_sum(&term);
    bool is_first = true;
    for (int sign = 1; sign >= -1; sign -= 2) {
        const char *joint = sign > 0 ? " + " : " - ", *start = sign > 0 ? "" : "-";
        for (uint32_t i = 0; i < sum.count; i++)
            if ((sum.factors[i] > 0) == (sign > 0)) {
                g_string_append(printer->text, is_first ? start : joint);
                print_product(printer, (uint64_t)sign * (uint64_t)sum.factors[i], sum.parts[i]);
                is_first = false;
            }
        if (sum.constant ? (sum.constant > 0) == (sign > 0) : is_first && sign < 0) {
            g_string_append_printf(printer->text, "%s%" PRIu64,
                                   !is_first      ? joint
                                   : sum.constant ? start
                                                  : "",
                                   (uint64_t)sign * (uint64_t)sum.constant);
            is_first = false;
        }
    }
}

static void print_symbol(Printer *printer, const Term *symbol)
{
    printer->fails |= symbol->meaning == MEANS_NOTHING;
    if (symbol->meaning == MEANS_INPUT)
        g_string_append(printer->text, printer->encoder->kernel->inputs[symbol->index].name);
    else if (symbol->meaning == MEANS_SUB_GROUP_SIZE)
        g_string_append(printer->text, "get_max_sub_group_size()");
    else
        g_string_append_printf(printer->text, "get_%s(%u)",
                               symbol->meaning == MEANS_GROUPS ? "num_groups" : "local_size",
                               symbol->index);
}

/* Only a choice of the larger or the smaller of its arms can be written. */
static void print_choice(Printer *printer, const Term *choice)
{
    const bool holds = choice->parts[0]->kind != TERM_NOT;
    const Term *test = holds ? choice->parts[0] : choice->parts[0]->parts[0];
    Terms *terms = printer->encoder->terms;
    const Term *gap = term_add(terms, choice->parts[1], -1, choice->parts[2]);
    const bool is_ordered = test->kind == TERM_AT_MOST_ZERO,
               rises = is_ordered && term_is_number(term_add(terms, test->parts[0], -1, gap));
    printer->fails |=
        !is_ordered || (!rises && !term_is_number(term_add(terms, test->parts[0], 1, gap)));
    g_string_append(printer->text, rises == holds ? "min(" : "max(");
    print(printer, choice->parts[1]);
    g_string_append(printer->text, ", ");
    print(printer, choice->parts[2]);
    g_string_append_c(printer->text, ')');
}

static void print(Printer *printer, const Term *term)
{
    const bool is_quotient = term->kind == TERM_FLOOR || term->kind == TERM_QUOTIENT;
    printer->fails |= printer->text->len > MOST_CHARACTERS || !term_is_fixed(term);
    if (printer->fails)
        return;
    if (term->kind == TERM_SUM || term->kind == TERM_PRODUCT) {
        print_sum(printer, term);
    } else if (term->kind == TERM_SYMBOL) {
        print_symbol(printer, term);
    } else if (term->kind == TERM_CHOICE) {
        print_choice(printer, term);
    } else if (term->kind == TERM_POWER) {
        g_string_append(printer->text, "1 << ");
        print_operand(printer, term->parts[0]);
    } else {
        print_operand(printer, term->parts[0]);
        g_string_append(printer->text, is_quotient ? " / " : " % ");
        print_operand(printer, term->count > 1 ? term->parts[1]
                                               : term_number(printer->encoder->terms, term->value));
    }
}

const char *term_print(const Encoder *encoder, const Term *term, Arena *arena)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Printer printer = {encoder, text, false};
    print_sum(&printer, term);
    return printer.fails ? NULL : arena_strdup(arena, text->str);
}

/* `n - 4 * ((n + 3) / 4) >= 0` says that n is a multiple of 4. */
static const char *print_alignment(Encoder *encoder, const Term *slack, Arena *arena)
{
    const Sum sum = term_as_sum(&slack);
    for (uint32_t i = 0; i < sum.count; i++) {
        const Term *part = sum.parts[i],
                   *rest = term_add(encoder->terms, slack, -sum.factors[i], part);
        if (part->kind == TERM_FLOOR && sum.factors[i] == -part->value &&
            rest->meaning == MEANS_INPUT &&
            part->parts[0] == term_plus(encoder->terms, rest, part->value - 1))
            return arena_printf(arena, "%s %% %" PRId64 " == 0", term_print(encoder, rest, arena),
                                part->value);
    }
    return NULL;
}

const char *term_print_condition(Encoder *encoder, const Term *slack, Arena *arena)
{
    Terms *terms = encoder->terms;
    const char *alignment = print_alignment(encoder, slack, arena);
    const Sum sum = term_as_sum(&slack);
    const Term *large = term_number(terms, 0);
    for (uint32_t i = 0; i < sum.count; i++)
        large = term_add(terms, large, MAX(sum.factors[i], 0), sum.parts[i]);
    const bool is_limit = term_is_number(large);
    const Term *small = term_add(terms, large, -1, slack);
    const char *left = term_print(encoder, is_limit ? term_plus(terms, small, sum.constant) : large,
                                  arena),
               *right =
                   term_print(encoder, is_limit ? term_number(terms, sum.constant) : small, arena);
    if (alignment || !left || !right)
        return alignment;
    return arena_printf(arena, "%s %s %s", left, is_limit ? "<=" : ">=", right);
}
