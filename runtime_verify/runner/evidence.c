/* What the contents of the arguments show after a run. */
#include "runtime_verify/runner/runner.h"

static json_t *compare(const Argument *argument, const uint8_t *before, const char *range,
                       bool exact)
{
    const size_t from = (size_t)field_item(argument->about, range, 0),
                 to = (size_t)field_item(argument->about, range, 1);
    return argument->whole && to <= argument->size
               ? difference_find(argument->about, before + argument->lead,
                                 argument->bytes + argument->lead, from, to, exact)
               : NULL;
}

static json_t *collision(const Result *result, const Result *reference, size_t index)
{
    const Argument *now = &result->arguments[index], *other = &reference->arguments[index];
    if (!now->initial || !other->initial)
        return NULL;
    json_auto_t *first = compare(other, other->initial, "spot", true);
    json_auto_t *second = compare(now, now->initial, "spot", true);
    json_auto_t *between = compare(now, other->bytes, "spot", false);
    if (!first || !second || !(between || field_flag(result->run, "updates")))
        return NULL;
    return json_pack("{ss so}", "outcome", "collided", "detail",
                     json_sprintf("%s is %s; %s alone makes it %s, and %s alone %s",
                                  field_text(first, "element"), difference_value(first, 0),
                                  field_text(reference->run, "name"), difference_value(first, 1),
                                  field_text(result->run, "name"), difference_value(second, 1)));
}

static json_t *disagreement(const Result *result, const Result *reference, size_t index, bool exact)
{
    json_t *difference =
        compare(&result->arguments[index], reference->arguments[index].bytes, "watch", exact);
    if (!difference)
        return NULL;
    return json_pack(
        "{ss so so}", "outcome", "differs", "difference", difference, "detail",
        json_sprintf("%s is %s with %s, but %s with %s", field_text(difference, "element"),
                     difference_value(difference, 0), field_text(reference->run, "name"),
                     difference_value(difference, 1), field_text(result->run, "name")));
}

json_t *evidence_find(const Result *result, const Result *reference, bool exact)
{
    json_t *found = NULL;
    for (size_t i = 0; i < result->count && !found; i++) {
        const Argument *now = &result->arguments[i];
        if (argument_zone_changed(now, (uint8_t)field_number(result->run, "poison")))
            found = json_pack("{ss so}", "outcome", "overran", "detail",
                              json_sprintf("the guard zone at byte %lld of '%s' was written",
                                           (long long)field_item(now->about, "zone", 0),
                                           field_text(now->about, "name")));
        else if (reference && i < reference->count && reference->arguments[i].about == now->about)
            found = field_flag(result->run, "alone") ? collision(result, reference, i)
                                                     : disagreement(result, reference, i, exact);
    }
    return found;
}
