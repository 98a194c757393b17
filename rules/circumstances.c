/* The notes go before a finding's last one, which is its cure. */
#include "rules/circumstances.h"

#include "analyzer/model/alias.h"
#include "rules/launch_json.h"

static void admit_unknown_memory(const KernelOutcome *outcome, json_t *assumes)
{
    const HostLaunch *launch = outcome->host->launch;
    for (uint32_t p = 0; p < MIN(outcome->kernel->param_count, launch->argument_count); p++) {
        const Param *param = &outcome->kernel->params[p];
        if (param->kind == PARAM_POINTER && !param->is_null &&
            (launch->arguments[p].value || !launch->arguments[p].size))
            json_array_append_new(
                assumes, json_sprintf("'%s', whose memory was not seen being allocated, is large "
                                      "enough and overlaps no other argument",
                                      param->name));
    }
}

void circumstances_add(const KernelOutcome *outcome, KernelReport *kernel,
                       const GPtrArray *findings, guint first)
{
    const HostCase *host = outcome->host;
    if (host) {
        LaunchFacts facts = host->facts;
        facts.local_size = host->launch->facts.local_size; /* not the one that stood in for it */
        json_object_set_new(kernel->details, "host_launch",
                            json_pack("{si so}", "number", (int)host->launch->number, "facts",
                                      facts_to_json(&facts)));
        admit_unknown_memory(outcome, json_object_get(kernel->details, "assumes"));
    }
    for (guint i = first; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        if (!json_object_size(finding->witness) || !finding->notes->len)
            continue;
        /* Of findings with one cause, the one that needs the least speaks for all. */
        if (host && (host->overlaps || host->choice))
            finding->weight = 0;
        void *cure = g_ptr_array_steal_index(finding->notes, finding->notes->len - 1);
        aliases_describe(outcome->kernel, finding->notes, finding->arena);
        if (host && host->has_choice)
            finding_note(finding, "the host passes no local size, so a driver may choose this one");
        g_ptr_array_add(finding->notes, cure);
    }
}
