/* A run can span several configurations. A warning follows that of its own file. One in a header
 * may speak for any file that includes it, so it passes only if every configuration lets it. */
#include "project/gate.h"

static bool job_fails_on_warnings(const Workspace *workspace, const Job *job)
{
    const FailOn given = workspace->options->fail_on;
    const char *path = job->files->pdata[job->files->len - 1];
    return (given ? given : workspace_config(workspace, path)->fail_on) != FAIL_ON_ERROR;
}

static bool finding_fails(const Inputs *inputs, const Finding *finding)
{
    /* These warnings say that an analysis or a proof that was asked for is missing. */
    if (finding->severity == SEVERITY_ERROR ||
        (finding->rule->kinds & (OBSERVED_GAP | OBSERVED_UNCHECKED | OBSERVED_UNPROVED)))
        return true;
    bool is_owned = false, owner_fails = false, any_fails = false;
    FOR_EACH (Job, job, inputs->jobs) {
        const bool owns = finding->at.file && list_has(job->files, finding->at.file),
                   fails = job_fails_on_warnings(&inputs->workspace, job);
        is_owned |= owns;
        owner_fails |= owns && fails;
        any_fails |= fails;
    }
    return is_owned ? owner_fails : any_fails;
}

bool gate_fails(const Inputs *inputs)
{
    FOR_EACH_POINTER (const Finding, finding, inputs->workspace.report->findings)
        if (finding_fails(inputs, finding))
            return true;
    return false;
}
