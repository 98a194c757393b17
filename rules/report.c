/* The report's containers. */
#include "rules/report.h"

Report *report_new(Arena *arena)
{
    const Report report = {.arena = arena,
                           .findings = arena_list(arena),
                           .observed = arena_list(arena),
                           .kernels = arena_list(arena),
                           .unanalysed = arena_array(arena, sizeof(Unanalysed)),
                           .problems = arena_array(arena, sizeof(Remark)),
                           .warnings = arena_array(arena, sizeof(Remark)),
                           .needed_ignores = arena_list(arena)};
    return arena_copy(arena, &report, 1, sizeof report);
}

KernelReport *report_add_kernel(Report *report, const char *name, const char *file, Position at)
{
    Arena *arena = report->arena;
    KernelReport *kernel = ARENA_NEW(arena, KernelReport, 1);
    *kernel =
        (KernelReport){arena_strdup(arena, name), arena_strdup(arena, file), at,
                       VERDICT_CHECKED,           arena_json_object(arena),  arena_list(arena)};
    g_ptr_array_add(report->kernels, kernel);
    return kernel;
}

void report_add_problem(Report *report, Position at, const char *message)
{
    const Remark problem = {{arena_strdup(report->arena, at.file), at.line, at.column},
                            arena_strdup(report->arena, message)};
    g_array_append_val(report->problems, problem);
}

bool report_failed(const Report *report)
{
    for (guint i = 0; i < report->findings->len; i++)
        if (((const Finding *)report->findings->pdata[i])->rule == &rule_compile_error)
            return true;
    return report->problems->len;
}

const char *verdict_name(Verdict verdict)
{
    static const char *const names[] = {[VERDICT_PROVED] = "proved",
                                        [VERDICT_CHECKED] = "checked",
                                        [VERDICT_INCOMPLETE] = "incomplete",
                                        [VERDICT_FAULTY] = "faulty"};
    return names[verdict];
}
