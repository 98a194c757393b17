/* Matches names to arguments, and checks sizes against each other. */
#include "analyzer/model/stated.h"

#include "analyzer/model/alias.h"
#include "analyzer/support/error.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

Number input_number(const Input *input, int64_t bits)
{
    const Scalar type = input->type->scalar;
    if (type.is_float)
        return (Number){float_decode(bits, type.bits), true};
    return (Number){input->type->is_unsigned ? (long double)zero_extend(bits, type.bits)
                                             : (long double)bits,
                    false};
}

int64_t input_bits(const Input *input, long double value)
{
    const Scalar type = input->type->scalar;
    if (type.is_float)
        return float_encode((double)value, type.bits);
    const long double high = ldexpl(1, type.bits - !input->type->is_unsigned) - 1;
    value = fminl(fmaxl(value, input->type->is_unsigned ? 0 : -high - 1), high);
    return sign_extend(value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value, type.bits);
}

static bool bind_argument(Stated *stated, const Binding *binding, Range inputs, Arena *arena,
                          GError **error)
{
    g_auto(GStrv) parts = g_strsplit(binding->value, ",", -1);
    if (g_strv_length(parts) != inputs.count)
        return FAIL(error, "argument '%s' takes %u value%s, not '%s'", binding->name, inputs.count,
                    inputs.count == 1 ? "" : "s", binding->value);
    FOR_RANGE (i, inputs) {
        const Input *input = &stated->kernel->inputs[i];
        const Expression *expression = binding->number
                                           ? &(Expression){EXPR_NUMBER, .number = *binding->number}
                                           : expression_parse(parts[i - inputs.first], arena, NULL);
        if (!expression || expression_has_names(expression))
            return FAIL(error, "argument '%s' needs a number, not '%s'", input->name,
                        parts[i - inputs.first]);
        const long double value = expression_evaluate(expression, NULL).value;
        if (!input->type->scalar.is_float &&
            input_number(input, input_bits(input, value)).value != value)
            return FAIL(error, "argument '%s' is %s integer of %d bits, which cannot hold %s",
                        input->name, input->type->is_unsigned ? "an unsigned" : "an",
                        input->type->scalar.bits, parts[i - inputs.first]);
        if (!stated->fixed[i])
            stated->values[i] = input_bits(input, value);
        stated->fixed[i] = true;
    }
    g_ptr_array_add(stated->described,
                    arena_printf(arena, "%s = %s", binding->name, binding->value));
    return true;
}

/* A buffer that arguments share ends where the last of them does. */
static void bind_buffer(Stated *stated, const Binding *binding, bool *is_sized, Arena *arena)
{
    const Kernel *kernel = stated->kernel;
    for (const Param *param = kernel->params; param < kernel->params + kernel->param_count; param++)
        if (param->kind == PARAM_POINTER && strcmp(param->name, binding->name) == 0) {
            if (param->object != NONE && !is_sized[param - kernel->params]) {
                const uint64_t end = param->offset + binding->bytes;
                is_sized[param - kernel->params] = true;
                stated->sizes[param->object] = MAX(stated->sizes[param->object], end);
                g_ptr_array_add(stated->described, arena_printf(arena, "'%s' has %s bytes",
                                                                binding->name, binding->value));
            }
            stated->any_size = true;
            return;
        }
    g_ptr_array_add(stated->unmatched,
                    arena_printf(arena, "a pointer argument '%s'", binding->name));
}

static bool is_truth(const Expression *expression)
{
    if (expression->kind == EXPR_BIT_AND || expression->kind == EXPR_BIT_OR)
        return is_truth(expression->operands[0]) && is_truth(expression->operands[1]);
    return expression->kind == EXPR_OR || expression->kind == EXPR_AND ||
           expression_is_comparison(expression);
}

/* `n == 512` states an argument, and `bytes(x) >= 4 * n` a size. Returns whether that is all. */
static bool settles_name(Stated *stated, const Expression *condition)
{
    const Kernel *kernel = stated->kernel;
    const Expression *name = condition->operands[0], *value = condition->operands[1];
    if ((condition->kind != EXPR_EQ && condition->kind != EXPR_GE) || name->kind != EXPR_NAME)
        return false;
    if (name->slot < kernel->input_count) {
        if (condition->kind == EXPR_EQ && !expression_has_names(value) &&
            !stated->fixed[name->slot]) {
            stated->fixed[name->slot] = true;
            stated->values[name->slot] =
                input_bits(&kernel->inputs[name->slot], expression_evaluate(value, NULL).value);
        }
        return false;
    }
    const SizeSlot size = size_of_slot(kernel, name->slot);
    const uint32_t object = size.kind == SIZE_BYTES ? kernel->params[size.index].object : NONE;
    if (object == NONE || stated->sizes[object])
        return false;
    (condition->kind == EXPR_EQ ? stated->exact_sizes : stated->least_sizes)[object] = value;
    stated->any_size |= condition->kind == EXPR_EQ;
    return true;
}

static void add_conjuncts(Stated *stated, Expression *expression)
{
    if (expression->kind == EXPR_AND ||
        (expression->kind == EXPR_BIT_AND && is_truth(expression))) {
        add_conjuncts(stated, expression->operands[0]);
        add_conjuncts(stated, expression->operands[1]);
    } else if (!settles_name(stated, expression)) {
        g_ptr_array_add(stated->conditions, expression);
    }
}

static bool bind_all(Stated *stated, const LaunchFacts *facts, Arena *arena, GError **error)
{
    for (const Binding *binding = facts->arguments; binding; binding = binding->next) {
        const Range inputs = inputs_named(stated->kernel, binding->name);
        if (!inputs.count)
            g_ptr_array_add(stated->unmatched,
                            arena_printf(arena, "a scalar argument '%s'", binding->name));
        else if (!bind_argument(stated, binding, inputs, arena, error))
            return false;
    }
    bool *is_sized = ARENA_NEW(arena, bool, stated->kernel->param_count);
    for (const Binding *binding = facts->buffers; binding; binding = binding->next)
        bind_buffer(stated, binding, is_sized, arena);
    for (const Binding *binding = facts->aliases; binding; binding = binding->next)
        if (!alias_fits(stated->kernel, binding))
            g_ptr_array_add(stated->unmatched,
                            arena_printf(arena, "both buffers that '%s=%s' names", binding->name,
                                         binding->value));
    aliases_describe(stated->kernel, stated->described, arena);
    for (const Binding *binding = facts->assumptions; binding; binding = binding->next) {
        Expression *expression = expression_parse(binding->value, arena, error);
        if (!expression)
            return false;
        if (expression_bind(stated->kernel, expression)) {
            g_ptr_array_add(
                stated->unmatched,
                arena_printf(arena, "every scalar argument that '%s' names", binding->value));
            continue;
        }
        add_conjuncts(stated, expression);
        g_ptr_array_add(stated->described, (void *)binding->value);
    }
    return true;
}

static const char *spell_numbers(Extent extent, const char *zero, Arena *arena)
{
    const char *text = "";
    for (unsigned d = 0; d < extent.count; d++)
        text =
            arena_printf(arena, "%s%s%s", text, d ? " x " : "",
                         extent.value[d] ? arena_printf(arena, "%" PRIu64, extent.value[d]) : zero);
    return text;
}

static const char *spell(Extent size, Arena *arena)
{
    return spell_numbers(size, "*", arena);
}

static bool apply_attributes(Stated *stated, Arena *arena, GError **error)
{
    const Kernel *kernel = stated->kernel;
    const uint32_t *size = kernel->required_size, width = kernel->required_sub_group_size;
    const unsigned dimensions = size[2] > 1 ? 3 : size[1] > 1 ? 2 : 1;
    for (unsigned d = 0; d < 3 && size[0]; d++)
        if (extent_of(&stated->local_size, d) && stated->local_size.value[d] != size[d])
            return FAIL(error,
                        "local size %s contradicts the kernel's reqd_work_group_size(%u, %u, %u)",
                        spell(stated->local_size, arena), size[0], size[1], size[2]);
    if (width && stated->sub_group_size && width != stated->sub_group_size)
        return FAIL(error,
                    "sub-group size %u contradicts the kernel's intel_reqd_sub_group_size(%u)",
                    stated->sub_group_size, width);
    if (size[0])
        stated->local_size = (Extent){.count = MAX(dimensions, stated->local_size.count),
                                      .value = {size[0], size[1], size[2]}};
    stated->sub_group_size = width ? width : stated->sub_group_size;
    return true;
}

static bool check_sizes(Stated *stated, Arena *arena, GError **error)
{
    const Extent global = stated->global_size, groups = stated->groups;
    Extent *local = &stated->local_size;
    double items = 1;
    for (unsigned d = 0; d < 3; d++) {
        const bool has_both = extent_of(&global, d) && extent_of(&groups, d);
        if (has_both && !extent_of(local, d)) {
            *local = local->count ? *local : (Extent){.count = MAX(global.count, groups.count)};
            local->value[d] = (global.value[d] - 1) / groups.value[d] + 1;
        }
        items *= (double)MAX(extent_of(local, d), 1);
    }
    for (unsigned d = 0; d < 3; d++)
        if (extent_of(&global, d) && extent_of(&groups, d) &&
            (global.value[d] - 1) / local->value[d] + 1 != groups.value[d])
            return FAIL(error, "global size %s is not %s groups of local size %s",
                        spell(global, arena), spell(groups, arena), spell(*local, arena));
    if (items > MAX_GROUP_ITEMS)
        return FAIL(error, "local size %s is more than the limit of %d work-items in a group",
                    spell(*local, arena), MAX_GROUP_ITEMS);
    return true;
}

static void describe_sizes(const Stated *stated, Arena *arena)
{
    const struct {
        const char *name, *zero;
        Extent extent;
    } sizes[] = {
        {"global size", "*", stated->global_size},
        {"local size", "*", stated->local_size},
        {"number of groups", "*", stated->groups},
        {"global offset", "0", stated->global_offset},
        {"sub-group size", "", {stated->sub_group_size != 0, .value = {stated->sub_group_size}}},
        {"lock-step width", "", {stated->lockstep != 0, .value = {stated->lockstep}}}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        if (sizes[i].extent.count)
            g_ptr_array_add(stated->described,
                            arena_printf(arena, "%s is %s", sizes[i].name,
                                         spell_numbers(sizes[i].extent, sizes[i].zero, arena)));
}

bool stated_has_size(const Stated *stated)
{
    for (unsigned d = 0; d < 3; d++)
        if (!extent_of(&stated->global_size, d) && !extent_of(&stated->groups, d))
            return false;
    return true;
}

bool stated_resolve(Stated *stated, const Kernel *kernel, const LaunchFacts *facts, Arena *arena,
                    GError **error)
{
    *stated = (Stated){.kernel = kernel,
                       .global_size = facts->global_size,
                       .local_size = facts->local_size,
                       .groups = facts->groups,
                       .global_offset = facts->global_offset,
                       .sub_group_size = facts->sub_group_size,
                       .lockstep = facts->lockstep,
                       .fixed = ARENA_NEW(arena, bool, kernel->input_count),
                       .exact_sizes = ARENA_NEW(arena, const Expression *, kernel->object_count),
                       .least_sizes = ARENA_NEW(arena, const Expression *, kernel->object_count),
                       .values = ARENA_NEW(arena, int64_t, kernel->input_count),
                       .sizes = ARENA_NEW(arena, uint64_t, kernel->object_count),
                       .conditions = arena_list(arena),
                       .described = arena_list(arena),
                       .unmatched = arena_list(arena)};
    for (uint32_t o = 0; o < kernel->object_count; o++)
        stated->sizes[o] = kernel->objects[o].size;
    if (!apply_attributes(stated, arena, error) || !check_sizes(stated, arena, error))
        return false;
    describe_sizes(stated, arena);
    return bind_all(stated, facts, arena, error);
}
