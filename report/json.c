/* The JSON report, version 1. docs/usage.md describes its fields. */
#include "report/format.h"

static int append(const char *bytes, size_t size, void *out)
{
    g_string_append_len(out, bytes, (gssize)size);
    return 0;
}

void format_json_dump(const json_t *json, GString *out)
{
    /* Without JSON_ENSURE_ASCII, the controls U+0080 to U+009F would reach a terminal. */
    json_dump_callback(json, append, out,
                       JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9));
    g_string_append_c(out, '\n');
}

static json_t *from_path(const Presentation *how, const char *path)
{
    return json_text(path ? display_path(how->display, path) : NULL);
}

static json_t *from_remark(const Presentation *how, Remark remark)
{
    return json_pack("{so si si so}", "file", from_path(how, remark.at.file), "line",
                     (int)remark.at.line, "column", (int)remark.at.column, "message",
                     json_text(remark.text));
}

static json_t *from_remarks(const Presentation *how, const GArray *remarks)
{
    json_t *list = json_array();
    FOR_EACH (Remark, remark, remarks)
        json_array_append_new(list, from_remark(how, *remark));
    return list;
}

static json_t *from_texts(const GPtrArray *texts)
{
    json_t *list = json_array();
    FOR_EACH_POINTER (const char, text, texts)
        json_array_append_new(list, json_text(text));
    return list;
}

static json_t *from_finding(const Presentation *how, const Finding *finding)
{
    json_t *json =
        json_pack("{ss ss so}", "rule", finding->rule->name, "severity",
                  severity_name(finding->severity), "kernel", json_text(finding->kernel));
    json_object_update_new(json, from_remark(how, (Remark){finding->at, finding->message}));
    json_object_update_new(
        json, json_pack("{so so so sO}", "related", from_remarks(how, finding->related), "notes",
                        from_texts(finding->notes), "guesses", from_texts(finding->guesses),
                        "witness", finding->witness));
    if (finding->verification)
        json_object_set(json, "verification", finding->verification);
    return json;
}

static json_t *from_kernel(const Presentation *how, const KernelReport *kernel)
{
    json_t *json = json_pack("{so so si ss}", "file", from_path(how, kernel->at.file), "name",
                             json_text(kernel->name), "line", (int)kernel->at.line, "verdict",
                             verdict_name(kernel->verdict));
    json_object_update(json, kernel->details);
    return json;
}

static json_t *from_unanalysed(const Presentation *how, const GArray *all)
{
    json_t *list = json_array();
    FOR_EACH (Unanalysed, code, all)
        json_array_append_new(list,
                              json_pack("{so si so so}", "file", from_path(how, code->at.file),
                                        "line", (int)code->at.line, "name", json_text(code->name),
                                        "reason", json_text(code->reason)));
    return list;
}

void format_json(const Report *report, const Presentation *how, GString *out)
{
    json_t *findings = json_array(), *kernels = json_array();
    for (guint i = 0; i < report->findings->len; i++)
        json_array_append_new(findings, from_finding(how, report->findings->pdata[i]));
    for (guint i = 0; i < report->kernels->len; i++)
        json_array_append_new(kernels, from_kernel(how, report->kernels->pdata[i]));
    json_auto_t *json = json_pack("{si so so so}", "version", 1, "findings", findings, "kernels",
                                  kernels, "problems", from_remarks(how, report->problems));
    json_object_set_new(json, "unanalysed", from_unanalysed(how, report->unanalysed));
    json_object_set_new(json, "files", file_summary_to_json(how));
    format_json_dump(json, out);
}
