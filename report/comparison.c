/* `clvet compare`'s table of devices, and the causes of their differences. */
#include "report/format.h"
#include "runtime_verify/verify.h"

static void append_comparison(GString *out, const Presentation *how, const KernelReport *kernel,
                              Arena *arena)
{
    const json_t *comparison = json_object_get(kernel->details, "comparison"),
                 *notes = json_object_get(comparison, "notes");
    const int compared = (int)field_number(comparison, "compared");
    const char *verdict =
        json_array_size(notes) ? "gives differing results"
        : compared > 1 ? arena_printf(arena, "gives identical results on %d devices", compared)
        : compared ? "gives the same results under every schedule, on the one device that ran it"
                   : "finished on no device";
    if (!comparison)
        return;
    format_place(out, how, kernel->at);
    append_printable_line(out, arena_printf(arena, "kernel '%s' %s", kernel->name, verdict));
    const GPtrArray *table = cells_table(json_object_get(comparison, "devices"), arena);
    for (guint i = 0; i < table->len; i++)
        append_printable_line(out, table->pdata[i]);
    for (size_t i = 0; i < json_array_size(notes); i++)
        append_printable_line(
            out, arena_printf(arena, "  cause: %s", json_string_value(json_array_get(notes, i))));
}

void format_comparison(const Report *report, const Presentation *how, GString *out)
{
    if (!report->kernels->len)
        format_text(report, how, out);
    for (guint k = 0; k < report->kernels->len; k++)
        append_comparison(out, how, report->kernels->pdata[k], report->arena);
}
