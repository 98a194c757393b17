/* Finds out why devices disagree. Schedules come first, since a race makes all else noise. Then one
 * floating-point freedom after another is switched off, and is a cause if that helps. */
#include "runtime_verify/bench.h"

#include <stdlib.h>

typedef struct {
    Bench *bench;
    const json_t *plan;
    Arena *arena;
    json_t *causes, *notes;
    GError *error;
} Inquiry;

typedef struct {
    size_t devices;   /* that gave outputs */
    int64_t elements; /* that differ from the first device's, summed over the others */
    bool is_rounding; /* all of them by little */
} Disagreement;

static json_t *run(Inquiry *inquiry, const char *name)
{
    json_t *experiment = json_object_get(inquiry->plan, name);
    if (!experiment || inquiry->error)
        return NULL;
    const json_t *answer =
        bench_run(inquiry->bench, arena_json(inquiry->arena, json_pack("[O]", experiment)),
                  inquiry->arena, &inquiry->error);
    return json_array_get(json_object_get(answer, "rows"), 0);
}

static void blame(const Inquiry *inquiry, const char *cause, const char *note)
{
    json_array_append_new(inquiry->causes, json_string(cause));
    json_array_append_new(inquiry->notes, json_sprintf("%s: %s", cause, note));
}

/* The first difference between two cells' outputs, with the count and distance of them all. */
static json_t *differ(const Inquiry *inquiry, const json_t *a, const json_t *b, bool exact)
{
    const json_t *launches = json_object_get(json_object_get(inquiry->plan, "written"), "launches"),
                 *arguments = json_object_get(json_object_get(launches, FIRST_LAUNCH), "arguments");
    json_t *first = NULL;
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        size_t sizes[2] = {0};
        uint8_t *x = hex_decode(json_array_get(json_object_get(a, "outputs"), i), &sizes[0]),
                *y = hex_decode(json_array_get(json_object_get(b, "outputs"), i), &sizes[1]);
        json_t *found = x && y ? difference_find(json_array_get(arguments, i), x, y, 0,
                                                 MIN(sizes[0], sizes[1]), exact)
                               : NULL;
        free(x);
        free(y);
        arena_json(inquiry->arena, found);
        if (first && found)
            json_object_update_new(
                first,
                json_pack(
                    "{sI sI}", "count",
                    (json_int_t)field_number(first, "count") + field_number(found, "count"), "ulps",
                    (json_int_t)MAX(field_number(first, "ulps"), field_number(found, "ulps"))));
        first = first ? first : found;
    }
    return first;
}

static void describe_cell(json_t *cell, const json_t *reference, json_t *difference, Arena *arena)
{
    const int64_t count = field_number(difference, "count"),
                  ulps = field_number(difference, "ulps");
    const char *detail =
        cell == reference ? "the others are compared with this" : "every bit agrees";
    if (difference)
        detail = arena_printf(arena, "%lld element%s%s; %s is %s, not %s", (long long)count,
                              count == 1 ? "" : "s",
                              ulps ? arena_printf(arena, ", by up to %lld ULP%s", (long long)ulps,
                                                  ulps == 1 ? "" : "s")
                                   : "",
                              field_text(difference, "element"), difference_value(difference, 1),
                              difference_value(difference, 0));
    json_object_update_new(cell, json_pack("{ss ss sO*}", "outcome",
                                           difference          ? "differs"
                                           : cell == reference ? "reference"
                                                               : "same",
                                           "detail", detail, "difference", difference));
}

static Disagreement measure(const Inquiry *inquiry, json_t *cells)
{
    Disagreement total = {.is_rounding = true};
    const json_t *reference = NULL;
    for (size_t i = 0; i < json_array_size(cells); i++) {
        json_t *cell = json_array_get(cells, i);
        if (!json_object_get(cell, "outputs"))
            continue;
        reference = reference ? reference : cell;
        json_t *difference = differ(inquiry, reference, cell, true);
        total.devices++;
        total.elements += field_number(difference, "count");
        total.is_rounding &= !difference || !differ(inquiry, reference, cell, false);
        describe_cell(cell, reference, difference, inquiry->arena);
    }
    for (size_t i = 0; i < json_array_size(cells); i++)
        json_object_del(json_array_get(cells, i), "outputs");
    return total;
}

/* Devices do not come to agree because one of them drops out. */
static Disagreement retry(Inquiry *inquiry, const char *name, Disagreement before)
{
    const Disagreement after = measure(inquiry, run(inquiry, name));
    return after.devices == before.devices ? after : before;
}

static void explain_rounding(Inquiry *inquiry, Disagreement written)
{
    const Disagreement unfused = retry(inquiry, "unfused", written),
                       exact = unfused.elements ? retry(inquiry, "exact", written) : written,
                       strict = !unfused.elements ? unfused
                                : !exact.elements ? exact
                                                  : retry(inquiry, "strict", written);
    const char *approximation = field_text(inquiry->plan, "approximation");
    if (strict.elements < exact.elements)
        blame(inquiry, "fp-contraction",
              unfused.elements ? "'#pragma OPENCL FP_CONTRACT OFF' removes part of the difference"
                               : "the devices agree under '#pragma OPENCL FP_CONTRACT OFF'");
    if (strict.elements && *approximation && strict.is_rounding)
        blame(inquiry, "fp-inexact",
              arena_printf(inquiry->arena,
                           "small differences remain under the strictest build, and each "
                           "device may approximate %s in its own way",
                           approximation));
    else if (strict.elements < unfused.elements)
        blame(inquiry, "fp-inexact",
              "it helps to replace mad and the native_, half_ and fast_ functions, drop fast-math "
              "options, and build with -cl-fp32-correctly-rounded-divide-sqrt");
    if (strict.elements && strict.is_rounding && !*approximation &&
        field_flag(inquiry->plan, "sums_unordered"))
        blame(inquiry, "fp-order", "each device adds the terms of a sum in its own order");
    else if (strict.elements && !(*approximation && strict.is_rounding))
        blame(inquiry, "unexplained",
              "neither the schedule nor a floating-point freedom accounts for all of it");
}

/* What a device showed under other schedules, or NULL. Oclgrind's word needs a visible effect. */
static const char *evidence_of(Inquiry *inquiry, const char *name, bool devices_differ)
{
    const json_t *cells = run(inquiry, name);
    for (size_t i = 0; i < json_array_size(cells); i++) {
        const json_t *cell = json_array_get(cells, i);
        if (json_object_get(cell, "difference") || (devices_differ && cell_confirms(cell)))
            return arena_printf(inquiry->arena, "on %s, %s",
                                device_title(json_object_get(cell, "device"), inquiry->arena),
                                field_text(cell, "detail"));
    }
    return NULL;
}

json_t *comparison_explain(Bench *bench, const json_t *plan, Arena *arena, GError **error)
{
    Inquiry inquiry = {
        bench, plan, arena, arena_json(arena, json_array()), arena_json(arena, json_array()), NULL};
    json_t *cells = run(&inquiry, "written");
    const Disagreement written = measure(&inquiry, cells);
    const char *race =
                   written.devices ? evidence_of(&inquiry, "schedules", written.elements) : NULL,
               *order = written.devices ? evidence_of(&inquiry, "order", false) : NULL;
    if (race)
        blame(&inquiry, "race", race);
    if (order && field_flag(plan, "sums_unordered"))
        blame(&inquiry, "fp-order", order);
    else if (order)
        blame(&inquiry, "unexplained",
              arena_printf(
                  arena,
                  "%s; that follows the order of atomics, or a fault that 'clvet check' names",
                  order));
    if (written.elements && !race && !order)
        explain_rounding(&inquiry, written);
    if (inquiry.error) {
        g_propagate_error(error, inquiry.error);
        return NULL;
    }
    json_t *identical =
        written.devices ? json_boolean(!json_array_size(inquiry.causes)) : json_null();
    return arena_json(arena, json_pack("{so sO si sO sO}", "identical", identical, "causes",
                                       inquiry.causes, "compared", (int)written.devices, "devices",
                                       cells, "notes", inquiry.notes));
}
