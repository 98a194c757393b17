/* Layout: a stride steps over all that lies inside it, and an offset over the part before it. */
#include "analyzer/contract/contract.h"

/* A smaller constant is a neighbour's distance or a vector's length, not a row's. */
enum {
    LEAST_ROW = 8,
    LEAST_PART = 64,
    LEAST_STEP = 4096, /* a smaller step over the whole launch is a slip for its size */
    MOST_PAIRS = 2000
};

/* One axis of an array, over all the references that use it. */
typedef struct {
    const Term *stride;
    const Term *low, *high; /* of its subscripts; NULL if unbounded */
    int64_t unit;
    Depends varies;
    const Term *first;
    bool may_be_negative, is_written;
    Depends steps; /* arguments that move a window, which may overlap the next */
} Axis;

/* The arguments that do nothing but move addresses up. */
static Depends find_offsets(const Contract *contract)
{
    Terms *terms = contract_terms(contract);
    Depends others = contract->divisors | contract->exponents;
    for (guint i = 0; i < contract->summary.terms->len; i++) {
        const Term *term = contract->summary.terms->pdata[i];
        if (term->kind != TERM_SUM && term->kind != TERM_PRODUCT && term->kind != TERM_SYMBOL &&
            (term->depends & ON_IDS) && !(term->depends & ON_DATA))
            others |= term->depends;
    }
    FOR_EACH (Reference, reference, contract->summary.references)
        others |= term_inputs_signed(
            term_add(terms, reference->offset, -1, term_varying(terms, reference->offset)), -1);
    return ON_INPUTS & ~others & ~contract->id_extents & ~contract->loop_extents;
}

static void widen(const Contract *contract, Axis *axis, const Term *subscript, const Term *bytes,
                  const GPtrArray *facts)
{
    Encoder *encoder = contract->summary.encoder;
    Terms *terms = encoder->terms;
    const Term *low = bound_below(encoder, subscript, facts),
               *high = bound_above(encoder,
                                   bytes ? term_add(terms, subscript, 1, bytes) : subscript, facts);
    axis->low = axis->first ? term_smaller(terms, axis->low, low) : low;
    axis->high = axis->first ? term_larger(terms, axis->high, high) : high;
    const Sum sum = term_as_sum(&subscript);
    for (uint32_t i = 0; i < sum.count; i++)
        axis->may_be_negative |= sum.factors[i] < 0;
    axis->first = axis->first ? axis->first : subscript;
    const Term *apart = term_add(terms, subscript, -1, axis->first);
    axis->unit =
        common_divisor(common_divisor(axis->unit, term_unit(term_varying(terms, subscript))),
                       common_divisor(term_unit(apart), term_as_sum(&apart).constant));
    axis->varies |= term_varying(terms, subscript)->depends;
}

static const Input *input_in(const Contract *contract, const Term *stride)
{
    const uint32_t input = contract_input(contract, stride->depends);
    return &contract->flow->kernel->inputs[input == NONE ? 0 : input];
}

/* A stride that measures the innermost axis comes next to it. Then a stride lies inside its
 * multiples, and x inside y inside z; but the fields of one struct lie in their own order. */
static bool lies_inside(const Contract *contract, const Axis *innermost, const Axis *a,
                        const Axis *b)
{
    Terms *terms = contract_terms(contract);
    if (term_cancel(terms, b->stride, a->stride) || term_cancel(terms, a->stride, b->stride))
        return term_cancel(terms, b->stride, a->stride);
    const Depends measures = innermost->high ? innermost->high->depends & ON_INPUTS : 0;
    if (!(a->stride->depends & measures) != !(b->stride->depends & measures))
        return a->stride->depends & measures;
    const Depends x = a->varies & ON_X * 7, y = b->varies & ON_X * 7;
    const Input *first = input_in(contract, a->stride), *second = input_in(contract, b->stride);
    return x && y && g_bit_storage(x) != g_bit_storage(y) && first->param != second->param
               ? x < y
               : first < second;
}

static void add_stride(Contract *contract, const Axis *axis, const Term *inside, bool is_watched)
{
    Terms *terms = contract_terms(contract);
    /* An argument that is the extent of the very subscript that it scales is no free stride. */
    const Depends extents =
        contract->global_extents |
        (inside->depends & ON_INPUTS ? contract->id_extents & ~contract->factors : 0);
    Depends free = term_inputs_signed(axis->stride, 1) & ~extents & ~inside->depends &
                   ~(axis->high ? axis->high->depends : 0);
    if (!free && (inside->depends & ON_SIZE)) /* an unguarded write needs a launch that fits */
        free = term_inputs_signed(axis->stride, 1) & contract->only_clamps & ~inside->depends;
    /* Only witnesses gain from the layout of an input, so no argument that is tested serves it. */
    free &= is_watched ? ON_INPUTS : ~contract->in_tests;
    free = free & ~contract->divisors ? free & ~contract->divisors : free;
    free = free & ~contract->loop_extents ? free & ~contract->loop_extents : free;
    free &= ~axis->steps;
    /* Of two lengths that only loops inside a group run over, the stride is the longer. */
    const Depends group_loops = contract->id_extents & ~contract->global_extents;
    const bool is_row = !(axis->stride->depends & ON_INPUTS & ~group_loops) &&
                        (inside->depends & group_loops) &&
                        !(axis->high && (axis->high->depends & axis->stride->depends & ON_INPUTS));
    if (free || is_watched)
        contract_add(
            contract,
            (Condition){REQUIRES_LAYOUT,
                        term_add(terms, term_scale(terms, axis->unit, axis->stride), -1, inside),
                        .raised = contract_input(contract, free),
                        .lowered = free || is_row
                                       ? inside->depends & ~axis->stride->depends &
                                             (contract->id_extents | contract->loop_extents)
                                       : 0,
                        .is_always_shown = is_watched});
}

/* Where no bound is found, a subscript is taken to stay below this. */
static const Term *length_of(Contract *contract, const Axis *axis, int64_t unit)
{
    Terms *terms = contract_terms(contract);
    if (axis->low && axis->high) /* what a guard leaves out at the start is part of the axis */
        return term_is_number(axis->low) || axis->may_be_negative
                   ? term_add(terms, axis->high, -1, axis->low)
                   : axis->high;
    return term_named(
        terms,
        (Term){.depends = ON_SIZE, .low = (double)(255 * unit), .high = (double)(256 * unit)});
}

static void nest_axes(Contract *contract, Axis *axes, unsigned count, bool is_watched)
{
    Terms *terms = contract_terms(contract);
    for (unsigned a = 2; a < count; a++)
        for (unsigned b = a; b > 1 && lies_inside(contract, &axes[0], &axes[b], &axes[b - 1]);
             b--) {
            const Axis moved = axes[b];
            axes[b] = axes[b - 1];
            axes[b - 1] = moved;
        }
    const Term *inside = length_of(contract, &axes[0], 16);
    for (const Axis *axis = axes + 1; axis < axes + count; axis++) {
        if (!axis->unit)
            continue;
        add_stride(contract, axis, inside, is_watched);
        if (axis + 1 < axes + count)
            inside =
                term_multiply(terms, axis->stride,
                              term_plus(terms, length_of(contract, axis, axis->unit), axis->unit));
    }
}

/* With `x = i * step + k; if (x < width) sum[y * width + x] += ...`, windows are added up. */
static Depends window_steps(const Contract *contract, const Reference *write)
{
    Terms *terms = contract_terms(contract);
    const Term *whole = term_varying(terms, write->offset);
    Depends steps = 0;
    for (guint f = 0; f < write->facts->len && reference_updates(&contract->summary, write); f++) {
        const Term *reach = term_varying(terms, write->facts->pdata[f]);
        const Subscripts own = subscripts_of(terms, reach, NULL);
        if (own.count == 2 && term_as_sum(&reach).count < term_as_sum(&whole).count &&
            !term_is_number(own.subscripts[0]))
            steps |= own.strides[1]->depends & ON_INPUTS;
    }
    return steps & ~contract->id_extents;
}

/* `for (i = ...; i < rows * width; ...) a[i]` runs over all the axes at once. */
static bool is_flat_view(const Contract *contract, const Reference *reference,
                         const Subscripts *own)
{
    for (unsigned a = 1; a < own->count; a++)
        if (!term_is_number(own->subscripts[a]))
            return false;
    const Term *high = bound_above(contract->summary.encoder, own->subscripts[0], reference->facts);
    return high && (high->depends & own->strides[1]->depends & ON_INPUTS) &&
           (high->depends & ~own->strides[1]->depends & ON_INPUTS);
}

static bool has_choice(const Term *subscript)
{
    const Sum sum = term_as_sum(&subscript);
    for (uint32_t i = 0; i < sum.count; i++)
        if (sum.parts[i]->kind == TERM_CHOICE)
            return true;
    return false;
}

/* Measures the axes of `like` over the reads or the writes of an array, and returns how many. What
 * is written decides: a read that wraps or mirrors at the edges is taken to stay inside. */
static unsigned measure_axes(const Contract *contract, const Reference *model,
                             const Subscripts *like, Depends offsets, bool writes, Axis *axes)
{
    Terms *terms = contract_terms(contract);
    unsigned count = 0;
    FOR_EACH (Reference, reference, contract->summary.references) {
        if (reference->array != model->array || reference->writes != writes)
            continue;
        const Subscripts own = subscripts_of(terms, reference->offset, like);
        const Term *shift = term_add(terms, own.base, -1, like->base);
        if (own.count > like->count || (shift->depends & offsets) ||
            is_flat_view(contract, reference, &own))
            continue;
        const Depends steps = writes ? window_steps(contract, reference) : 0;
        count++;
        for (unsigned a = 0; a < like->count; a++) {
            Axis wider = axes[a];
            widen(contract, &wider,
                  a ? own.subscripts[a] : term_add(terms, own.subscripts[0], 1, shift),
                  a ? NULL : reference->bytes, reference->facts);
            wider.stride = like->strides[a];
            wider.steps |= steps & like->strides[a]->depends;
            wider.is_written |= writes && !term_is_number(own.subscripts[a]);
            if (writes || !axes[a].is_written || !has_choice(own.subscripts[a]) ||
                contract_is_local(contract, model))
                axes[a] = wider;
        }
    }
    return count;
}

/* Lays out the references to one array whose axes are among those of `model`. */
static void find_strides(Contract *contract, const Reference *model, const Subscripts *like,
                         Depends offsets)
{
    Axis axes[MOST_AXES] = {0};
    const bool is_written = measure_axes(contract, model, like, offsets, true, axes),
               is_local = contract_is_local(contract, model);
    const Term *filled = axes[0].high;
    if (!measure_axes(contract, model, like, offsets, false, axes) && !is_written)
        return;
    const Depends stride = like->strides[1]->depends & ON_INPUTS;
    /* A tile whose rows are read up to their stride is as wide as the group that fills it. */
    if (is_local && filled && (filled->depends & (ON_INPUTS | ON_SIZE)) == ON_SIZE &&
        axes[0].high && (axes[0].high->depends & stride))
        contract_add(
            contract,
            (Condition){REQUIRES_LAYOUT,
                        term_add(contract_terms(contract), filled, -axes[1].unit, like->strides[1]),
                        .raised = NONE, .lowered = stride, .is_always_shown = true});
    /* What only reads of a tile step by is the distance to a neighbour. */
    if (axes[like->count - 1].is_written || !is_local)
        nest_axes(contract, axes, like->count, model->is_watched && is_written);
}

/* `out[y * 1024 + x]` is for rows of at most 1024. */
static void find_constant_rows(Contract *contract, const Reference *write, const Term *subscript)
{
    Encoder *encoder = contract->summary.encoder;
    Terms *terms = encoder->terms;
    for (unsigned d = 0; d < 3; d++) {
        const Term *inner = term_parts_with(terms, subscript, ON_X << d);
        const Term *outer = term_parts_with(terms, term_add(terms, subscript, -1, inner), ON_GROUP);
        if ((inner->depends & (ON_GROUP | ON_X * 7 | ON_DATA)) != (ON_GROUP | (Depends)ON_X << d) ||
            term_is_number(outer) || term_has(subscript, encoder->groups[0]) ||
            term_has(subscript, encoder->groups[1]))
            continue;
        const Sum rows = term_as_sum(&outer);
        int64_t row = INT64_MAX;
        for (uint32_t i = 0; i < rows.count; i++)
            if (rows.factors[i] >= LEAST_ROW * term_unit(inner))
                row = MIN(row, rows.factors[i]);
        const Term *high = row < INT64_MAX ? bound_above(encoder, inner, write->facts) : NULL;
        if (high)
            contract_add(
                contract,
                (Condition){REQUIRES_LAYOUT, term_plus(terms, term_scale(terms, -1, high), row - 1),
                            .raised = NONE, .lowered = high->depends & (ON_INPUTS | ON_SIZE),
                            .is_always_shown = true});
    }
}

/* `for (i = 32 * group + local; i < n; i += 8192)` is for at most 256 groups. */
static void find_constant_steps(Contract *contract, const Term *subscript)
{
    Terms *terms = contract_terms(contract);
    const Sum sum = term_as_sum(&subscript);
    for (unsigned d = 0; d < 3; d++) {
        const Term *group = contract->summary.encoder->group_id[d];
        const Term *ids =
            term_parts_with(terms, term_parts_with(terms, subscript, ON_X << d), ON_GROUP);
        for (uint32_t i = 0; i < sum.count && term_as_sum(&ids).count == 1; i++) {
            const Term *span = term_cancel(terms, term_as_sum(&ids).parts[0], group);
            const int64_t unit = term_as_sum(&ids).factors[0];
            if (span && term_is_fixed(span) && unit > 0 && sum.parts[i]->meaning == MEANS_TRIP &&
                sum.factors[i] >= LEAST_STEP * term_unit(term_varying(terms, subscript)))
                contract_add(
                    contract,
                    (Condition){
                        REQUIRES_SHAPE,
                        term_add(terms, term_number(terms, sum.factors[i]), -unit,
                                 term_multiply(terms, span, contract->summary.encoder->groups[d])),
                        .raised = NONE, .lowered = ON_SIZE, .is_always_shown = true});
        }
    }
}

/* How far `upper` starts past the end of `lower`. */
static const Term *gap_between(const Contract *contract, const Reference *lower,
                               const Reference *upper)
{
    Encoder *encoder = contract->summary.encoder;
    const Term *end = bound_above(encoder, term_add(encoder->terms, lower->offset, 1, lower->bytes),
                                  lower->facts),
               *start = bound_below(encoder, upper->offset, upper->facts);
    return end && start ? term_add(encoder->terms, start, -1, end) : NULL;
}

/* `b` lies in a part of the buffer that an offset, or a large constant, sets apart from that of
 * `a`. One element that all read, as in `x[i] -= x[k]`, is no such part, nor is a mirror image,
 * unless the two are swapped. */
static void separate(Contract *contract, const Reference *a, const Reference *b, Depends offsets)
{
    Terms *terms = contract_terms(contract);
    const Term *shift = term_add(terms, b->offset, -1, a->offset);
    const Subscripts from = subscripts_of(terms, a->offset, NULL),
                     to = subscripts_of(terms, b->offset, &from);
    const Term *apart = term_add(terms, to.base, -1, subscripts_of(terms, a->offset, &to).base);
    const uint32_t up = contract_input(contract, term_inputs_signed(apart, 1) & offsets &
                                                     ~term_inputs_signed(apart, -1)),
                   down = contract_input(contract, term_inputs_signed(apart, -1) & offsets &
                                                       ~term_inputs_signed(apart, 1));
    const Reference *read = a->writes ? b : a, *write = a->writes ? a : b;
    /* `grid[row * w + column]`, of arguments alone, is one point inside the grid. */
    if (term_is_fixed(b->offset) && to.count > 1 && !term_is_number(to.subscripts[1]) &&
        (apart->depends & offsets))
        return;
    const Term *mirror = term_varying(terms, term_add(terms, a->offset, 1, b->offset));
    if (term_is_number(mirror) && (a->offset->depends & ON_IDS) && !(a->writes && b->writes))
        return;
    if (!read->writes && ((write->offset->depends & ~read->offset->depends & ON_X * 7) ||
                          contract_is_local(contract, read)))
        return;
    if (up != NONE && (down == NONE || down < up))
        contract_add(contract, (Condition){REQUIRES_LAYOUT, gap_between(contract, a, b),
                                           down == NONE ? NULL : gap_between(contract, b, a), up,
                                           .is_always_shown = true});
    const int64_t unit = term_unit(term_varying(terms, a->offset));
    const Sum sum = term_as_sum(&a->offset);
    for (uint32_t i = 0; i < sum.count && term_is_number(shift); i++)
        if (sum.factors[i] > shift->value && (sum.parts[i]->depends & ON_IDS))
            return; /* both lie in one tile */
    const Term *gap = term_is_number(shift) && (a->offset->depends & ON_IDS) == ON_IDS &&
                              from.count == 1 && shift->value >= LEAST_PART * unit
                          ? gap_between(contract, a, b)
                          : NULL;
    if (gap)
        contract_add(contract, (Condition){REQUIRES_LAYOUT, gap, .raised = NONE,
                                           .lowered = gap->depends & (ON_INPUTS | ON_SIZE),
                                           .is_always_shown = true});
}

/* Rows of packed elements start at a whole word: `y * (pitch / 4) + x`, `(y * w + x) / 2`. */
static void find_alignments(Contract *contract, const Reference *reference)
{
    const Sum sum = term_as_sum(&reference->offset);
    for (uint32_t i = 0; i < sum.count; i++) {
        const Sum product = term_as_product(&sum.parts[i]);
        for (uint32_t a = 0; a < product.count; a++) {
            const Term *floor = product.parts[a];
            if (floor->kind != TERM_FLOOR || term_is_fixed(sum.parts[i]))
                continue;
            const Subscripts own = subscripts_of(contract_terms(contract), floor->parts[0], NULL);
            const Term *stride = own.count == 2 && !term_is_number(own.subscripts[0])
                                     ? own.strides[1]
                                     : floor->parts[0];
            if (stride->meaning == MEANS_INPUT)
                contract->alignments[stride->index] =
                    MAX(contract->alignments[stride->index], floor->value);
        }
    }
}

void contract_find_layout(Contract *contract)
{
    Terms *terms = contract_terms(contract);
    const Depends offsets = find_offsets(contract);
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    unsigned pairs = 0;
    FOR_EACH (Reference, reference, contract->summary.references) {
        if (reference->array == NONE)
            continue;
        const Subscripts own = subscripts_of(terms, reference->offset, NULL);
        uint64_t key = hash_mix(reference->array, own.base->depends & offsets);
        for (unsigned a = 0; a < own.count; a++) {
            key += hash_mix(own.strides[a]->id, 0);
            contract->strides |= own.strides[a]->depends;
            if (reference->is_watched && reference->writes) {
                find_constant_rows(contract, reference, own.subscripts[a]);
                find_constant_steps(contract, own.subscripts[a]);
            }
        }
        if (reference->is_watched)
            find_alignments(contract, reference);
        if (own.count > 1 && g_hash_table_add(done, GSIZE_TO_POINTER(key)))
            find_strides(contract, reference, &own, offsets);
        FOR_EACH (Reference, other, contract->summary.references)
            if (reference->is_watched && reference->object != NONE &&
                other->object == reference->object && other->offset != reference->offset &&
                (reference->writes || other->writes) && pairs++ < MOST_PAIRS)
                separate(contract, reference, other, offsets);
    }
}
