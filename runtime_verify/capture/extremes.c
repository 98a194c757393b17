/* A time step makes every launch distinct, and a line for each would slow the program and fill the
 * disk. So launches that differ only in values get, after the first few, one line of fixed size,
 * with a slot for each extreme of each word. The line is mapped, and so outlives a crash too. */
#include "runtime_verify/capture/layer.h"
#include "runtime_verify/capture/record.h"
#include "runtime_verify/format/digits.h"

#include <stdlib.h>
#include <string.h>

/* Flipping these bits of a word makes each extreme an unsigned maximum. */
static const uint64_t flips[] = {0, UINT64_MAX, INT64_MAX, (uint64_t)INT64_MIN};
enum {
    ORDERS = sizeof flips / sizeof *flips
};

typedef struct {
    unsigned argument;
    Word word;
    uint64_t last, best[ORDERS];
} Measure;

struct Extremes {
    char *slots;
    size_t width, count; /* of a slot, in digits; of the measures */
    Measure measures[];
};

static uint64_t read_measure(const Measure *measure, const Argument *arguments)
{
    return word_read(arguments[measure->argument].value, measure->word);
}

static void write_values(char *slot, const Argument *arguments, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (arguments[i].value)
            slot = spell_hex(slot, arguments[i].value, arguments[i].size);
}

static char *map_slots(const Extremes *extremes, uint64_t launch, const Argument *arguments,
                       unsigned count)
{
    char *slot = record_alloc(extremes->width, 1);
    Line line;
    char *mapped = NULL;
    if (slot && line_start(&line, "extremes")) {
        write_values(slot, arguments, count);
        line_id(&line, ",\"launch\":", launch);
        fputs(",\"values\":\"", line.out);
        const long start = ftell(line.out);
        for (size_t i = 0; i < extremes->count * ORDERS; i++)
            fwrite(slot, 1, extremes->width, line.out);
        fputc('"', line.out);
        mapped = line_finish_mapped(&line);
        mapped = mapped ? mapped + start : NULL;
    }
    free(slot);
    return mapped;
}

Extremes *extremes_new(uint64_t launch, const Argument *arguments, unsigned count)
{
    Extremes *extremes = record_alloc(1, sizeof *extremes + sizeof(Measure) * count * MOST_WORDS);
    for (unsigned i = 0; extremes && i < count; i++) {
        const size_t size = arguments[i].value ? arguments[i].size : 0;
        extremes->width += 2 * size;
        for (unsigned w = 0; word_at(size, w).size; w++) {
            Measure *measure = &extremes->measures[extremes->count++];
            *measure = (Measure){.argument = i, .word = word_at(size, w)};
            measure->last = read_measure(measure, arguments);
            for (unsigned o = 0; o < ORDERS; o++)
                measure->best[o] = measure->last ^ flips[o];
        }
    }
    if (extremes)
        extremes->slots = map_slots(extremes, launch, arguments, count);
    if (extremes && extremes->slots)
        return extremes;
    free(extremes);
    return NULL;
}

void extremes_update(Extremes *extremes, const Argument *arguments, unsigned count)
{
    const char *first = NULL;
    for (size_t m = 0; m < extremes->count; m++) {
        Measure *measure = &extremes->measures[m];
        const uint64_t word = read_measure(measure, arguments);
        for (unsigned o = 0; word != measure->last && o < ORDERS; o++) {
            if ((word ^ flips[o]) <= measure->best[o])
                continue;
            char *slot = extremes->slots + (m * ORDERS + o) * extremes->width;
            measure->best[o] = word ^ flips[o];
            if (first)
                memcpy(slot, first, extremes->width);
            else
                write_values(slot, arguments, count);
            first = slot;
        }
        measure->last = word;
    }
}
