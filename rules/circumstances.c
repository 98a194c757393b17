/* The notes go before a finding's last one, which is its cure. */
#include "rules/circumstances.h"

#include "analyzer/model/alias.h"

static json_t *from_extent(Extent extent)
{
    json_t *list = extent.count ? json_array() : NULL;
    for (unsigned d = 0; d < extent.count; d++)
        json_array_append_new(list, json_integer((json_int_t)extent.value[d]));
    return list;
}

static json_t *from_bindings(const Binding *binding)
{
    json_t *object = binding ? json_object() : NULL;
    for (; binding; binding = binding->next)
        json_object_set_new(object, binding->name, json_string(binding->value));
    return object;
}

static json_t *from_host(const HostCase *host)
{
    const LaunchFacts *facts = &host->facts;
    return json_pack("{si s{so so* so* so* so* so*}}", "number", (int)host->launch->number, "facts",
                     "global-size", from_extent(facts->global_size), "local-size",
                     from_extent(host->launch->facts.local_size), "global-offset",
                     from_extent(facts->global_offset), "args", from_bindings(facts->arguments),
                     "buffers", from_bindings(facts->buffers), "aliases",
                     from_bindings(facts->aliases));
}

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
        json_object_set_new(kernel->details, "host_launch", from_host(host));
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
