/* The encoding is a GVariant. Text travels as byte strings, since paths and clang's messages need
 * not be UTF-8, and GVariant reads damaged data as empty values instead of crashing. */
#include "driver/wire.h"

#include <stdlib.h>

#define PLACE "(ayuu)"
#define REMARKS "a(" PLACE "ay)"
#define FINDING "(uuuay" PLACE PLACE "ay" REMARKS "aayaayayay" REMARKS REMARKS ")"
#define KERNEL "(ayay" PLACE "uayaay)"
#define REPORT "(a" FINDING "a" KERNEL REMARKS "aay)"

static GVariant *from_text(const char *text)
{
    return g_variant_new_bytestring(text ? text : "");
}

static GVariant *from_place(Position at)
{
    return g_variant_new("(@ayuu)", from_text(at.file), at.line, at.column);
}

static GVariant *from_texts(const GPtrArray *texts)
{
    return g_variant_new_bytestring_array((const char *const *)texts->pdata, texts->len);
}

static GVariant *from_json(const json_t *json)
{
    char *text = json_dumps(json, JSON_COMPACT);
    GVariant *variant = from_text(text);
    free(text);
    return variant;
}

static GVariant *from_remarks(const GArray *remarks)
{
    GVariantBuilder list;
    g_variant_builder_init(&list, G_VARIANT_TYPE(REMARKS));
    FOR_EACH (Remark, remark, remarks)
        g_variant_builder_add(&list, "(**)", from_place(remark->at), from_text(remark->text));
    return g_variant_builder_end(&list);
}

GBytes *wire_encode(const Report *report)
{
    GVariantBuilder findings, kernels;
    g_variant_builder_init(&findings, G_VARIANT_TYPE("a" FINDING));
    g_variant_builder_init(&kernels, G_VARIANT_TYPE("a" KERNEL));
    for (guint i = 0; i < report->findings->len; i++) {
        const Finding *finding = report->findings->pdata[i];
        g_variant_builder_add(&findings, "(uuu***********)", rule_index(finding->rule),
                              finding->severity, finding->weight, from_text(finding->kernel),
                              from_place(finding->at), from_place(finding->entry),
                              from_text(finding->message), from_remarks(finding->related),
                              from_texts(finding->notes), from_texts(finding->causes),
                              from_json(finding->witness), from_text(finding->subject),
                              from_remarks(finding->paths[0]), from_remarks(finding->paths[1]));
    }
    for (guint i = 0; i < report->kernels->len; i++) {
        const KernelReport *kernel = report->kernels->pdata[i];
        g_variant_builder_add(&kernels, "(***u**)", from_text(kernel->name),
                              from_text(kernel->file), from_place(kernel->at), kernel->verdict,
                              from_json(kernel->details), from_texts(kernel->unmatched));
    }
    g_autoptr(GVariant) all = g_variant_ref_sink(
        g_variant_new("(****)", g_variant_builder_end(&findings), g_variant_builder_end(&kernels),
                      from_remarks(report->problems), from_texts(report->needed_ignores)));
    return g_variant_get_data_as_bytes(all);
}

/* Reads the members of one tuple or array in turn. */
typedef struct {
    Arena *arena;
    GVariant *value;
    gsize next;
} Reader;

static bool has_more(const Reader *reader)
{
    return reader->next < g_variant_n_children(reader->value);
}

static Reader enter(Reader *reader)
{
    GVariant *member = g_variant_get_child_value(reader->value, reader->next++);
    return (Reader){reader->arena,
                    arena_adopt(reader->arena, member, (GDestroyNotify)g_variant_unref), 0};
}

static uint32_t read_number(Reader *reader)
{
    return g_variant_get_uint32(enter(reader).value);
}

static const char *read_text(Reader *reader)
{
    return g_variant_get_bytestring(enter(reader).value);
}

static const char *read_optional(Reader *reader)
{
    const char *text = read_text(reader);
    return *text ? text : NULL;
}

static Position read_place(Reader *reader)
{
    Reader place = enter(reader);
    Position at = {.file = read_optional(&place)};
    at.line = read_number(&place);
    at.column = read_number(&place);
    return at;
}

static void read_texts(Reader *reader, GPtrArray *texts)
{
    for (Reader list = enter(reader); has_more(&list);)
        g_ptr_array_add(texts, (void *)read_text(&list));
}

static void read_json(Reader *reader, json_t *object)
{
    json_object_update_new(object, json_loads(read_text(reader), 0, NULL));
}

static void read_remarks(Reader *reader, GArray *remarks)
{
    for (Reader list = enter(reader); has_more(&list);) {
        Reader fields = enter(&list);
        Remark remark = {.at = read_place(&fields)};
        remark.text = read_text(&fields);
        g_array_append_val(remarks, remark);
    }
}

static void read_finding(Reader fields, Report *report)
{
    Finding *finding =
        finding_new(rule_at(read_number(&fields) % RULE_COUNT), (Position){0}, report->arena);
    finding->severity = read_number(&fields) ? SEVERITY_WARNING : SEVERITY_ERROR;
    finding->weight = read_number(&fields);
    finding->kernel = read_optional(&fields);
    finding->at = read_place(&fields);
    finding->entry = read_place(&fields);
    finding->message = read_text(&fields);
    read_remarks(&fields, finding->related);
    read_texts(&fields, finding->notes);
    read_texts(&fields, finding->causes);
    read_json(&fields, finding->witness);
    finding->subject = read_text(&fields);
    read_remarks(&fields, finding->paths[0]);
    read_remarks(&fields, finding->paths[1]);
    g_ptr_array_add(report->findings, finding);
}

static void read_kernel(Reader fields, Report *report)
{
    const char *name = read_text(&fields), *file = read_text(&fields);
    KernelReport *kernel = report_add_kernel(report, name, file, read_place(&fields));
    kernel->verdict = read_number(&fields) % VERDICT_COUNT;
    read_json(&fields, kernel->details);
    read_texts(&fields, kernel->unmatched);
}

void wire_decode(GBytes *bytes, Report *report)
{
    GVariant *value =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(REPORT), bytes, FALSE));
    Reader all = {report->arena, arena_adopt(report->arena, value, (GDestroyNotify)g_variant_unref),
                  0};
    for (Reader list = enter(&all); has_more(&list);)
        read_finding(enter(&list), report);
    for (Reader list = enter(&all); has_more(&list);)
        read_kernel(enter(&list), report);
    read_remarks(&all, report->problems);
    read_texts(&all, report->needed_ignores);
}
