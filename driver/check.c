/* Finds the files, and runs a worker on each. */
#include "driver/check.h"

#include "driver/unanalysed.h"
#include "project/overrides.h"

#include <string.h>

static bool every_kernel_lacks(const Report *report, const char *what)
{
    for (guint k = 0; k < report->kernels->len; k++)
        if (!list_has(((KernelReport *)report->kernels->pdata[k])->unmatched, what))
            return false;
    return true;
}

/* An option may name what only some kernels have. One that names what none has is a mistake. */
void check_names(const Options *options, Report *report)
{
    const bool all_compiled = !report_failed(report);
    for (char **name = options->kernels; all_compiled && name && *name; name++) {
        bool found = false;
        for (guint k = 0; k < report->kernels->len; k++)
            found |= strcmp(((KernelReport *)report->kernels->pdata[k])->name, *name) == 0;
        if (!found)
            report_add_problem(report, (Position){0},
                               arena_printf(report->arena, "no kernel is named '%s'", *name));
    }
    /* A configuration also speaks of files that this run does not check. */
    const LaunchFacts *facts = &options->facts;
    const GPtrArray *unmatched = report->kernels->len && (facts->arguments || facts->buffers ||
                                                          facts->assumptions || facts->aliases)
                                     ? ((KernelReport *)report->kernels->pdata[0])->unmatched
                                     : NULL;
    for (guint i = 0; unmatched && i < unmatched->len; i++)
        if (every_kernel_lacks(report, unmatched->pdata[i]))
            report_add_problem(report, (Position){0},
                               arena_printf(report->arena, "no kernel that was checked has %s",
                                            (char *)unmatched->pdata[i]));
}

Inputs check_files(const Options *options, const Cache *cache)
{
    Sources *sources = arena_adopt(options->arena, sources_new(), (GDestroyNotify)sources_free);
    Report *report = report_new(options->arena);
    const Inputs inputs = inputs_find(options, sources, report);
    cache_run(cache, inputs.jobs, (unsigned)options->jobs, report);
    check_names(options, report);
    unanalysed_list(&inputs);
    overrides_review(&inputs);
    report->is_whole = inputs.is_whole;
    return inputs;
}
