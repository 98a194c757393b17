/* The encoding is a run of NUL-terminated strings, since paths and clang's messages need not be
 * UTF-8. One function for each type both writes and reads it, so each field is listed once. */
#include "driver/wire.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    GString *out; /* NULL when reading */
    const char *next, *end;
} Wire;

/* Each of these takes the value to write, and returns that or else the value that it read. */
static const char *pass_text(Wire *wire, const char *text)
{
    if (wire->out) {
        g_string_append_c(g_string_append(wire->out, text ? text : ""), '\0');
        return text;
    }
    text = wire->next < wire->end ? wire->next : "";
    wire->next += MIN(strlen(text) + 1, (size_t)(wire->end - wire->next));
    return text;
}

static const char *pass_optional(Wire *wire, const char *text)
{
    text = pass_text(wire, text);
    return text && *text ? text : NULL;
}

static uint32_t pass_number(Wire *wire, uint32_t number)
{
    char digits[16];
    g_snprintf(digits, sizeof digits, "%u", number);
    return (uint32_t)strtoul(pass_text(wire, digits), NULL, 10);
}

static Position pass_position(Wire *wire, Position at)
{
    at.file = pass_optional(wire, at.file);
    at.line = pass_number(wire, at.line);
    at.column = pass_number(wire, at.column);
    return at;
}

/* Goes before each member of a list, and after the last. Returns whether a member follows. */
static bool pass_more(Wire *wire, guint index, guint length)
{
    return pass_number(wire, index < length);
}

/* These write a container's contents, or add to it those that they read. */
static void pass_texts(Wire *wire, GPtrArray *texts)
{
    for (guint i = 0; pass_more(wire, i, texts->len); i++)
        if (wire->out)
            pass_text(wire, texts->pdata[i]);
        else
            g_ptr_array_add(texts, (void *)pass_text(wire, NULL));
}

static void pass_remarks(Wire *wire, GArray *remarks)
{
    for (guint i = 0; pass_more(wire, i, remarks->len); i++) {
        Remark remark = wire->out ? g_array_index(remarks, Remark, i) : (Remark){0};
        remark.at = pass_position(wire, remark.at);
        remark.text = pass_text(wire, remark.text);
        if (!wire->out)
            g_array_append_val(remarks, remark);
    }
}

static void pass_json(Wire *wire, json_t *object)
{
    char *written = wire->out ? json_dumps(object, JSON_COMPACT) : NULL;
    const char *text = pass_text(wire, written);
    if (!wire->out)
        json_object_update_new(object, json_loads(text, 0, NULL));
    free(written);
}

static void pass_finding(Wire *wire, Finding *finding)
{
    finding->rule = rule_at(pass_number(wire, rule_index(finding->rule)) % RULE_COUNT);
    finding->severity = pass_number(wire, finding->severity == SEVERITY_WARNING) ? SEVERITY_WARNING
                                                                                 : SEVERITY_ERROR;
    finding->weight = pass_number(wire, finding->weight);
    finding->kernel = pass_optional(wire, finding->kernel);
    finding->at = pass_position(wire, finding->at);
    finding->entry = pass_position(wire, finding->entry);
    finding->other_access = pass_position(wire, finding->other_access);
    finding->message = pass_text(wire, finding->message);
    finding->subject = pass_text(wire, finding->subject);
    finding->observation = pass_optional(wire, finding->observation);
    pass_remarks(wire, finding->related);
    pass_remarks(wire, finding->paths[0]);
    pass_remarks(wire, finding->paths[1]);
    pass_texts(wire, finding->notes);
    pass_texts(wire, finding->guesses);
    pass_texts(wire, finding->causes);
    pass_json(wire, finding->witness);
}

static void pass_kernel(Wire *wire, KernelReport *kernel)
{
    kernel->name = pass_text(wire, kernel->name);
    kernel->file = pass_text(wire, kernel->file);
    kernel->at = pass_position(wire, kernel->at);
    kernel->verdict = pass_number(wire, kernel->verdict) % VERDICT_COUNT;
    pass_json(wire, kernel->details);
    pass_texts(wire, kernel->unmatched);
}

static void pass_report(Wire *wire, Report *report)
{
    GPtrArray *findings = report->findings, *kernels = report->kernels;
    for (guint i = 0; pass_more(wire, i, findings->len); i++) {
        if (!wire->out)
            g_ptr_array_add(findings, finding_new(rule_at(0), (Position){0}, report->arena));
        pass_finding(wire, findings->pdata[wire->out ? i : findings->len - 1]);
    }
    for (guint i = 0; pass_more(wire, i, kernels->len); i++)
        pass_kernel(wire, wire->out ? kernels->pdata[i]
                                    : report_add_kernel(report, "", "", (Position){0}));
    pass_remarks(wire, report->problems);
    pass_texts(wire, report->needed_ignores);
}

GBytes *wire_encode(const Report *report)
{
    Wire wire = {.out = g_string_new(NULL)};
    pass_report(&wire, (Report *)report);
    return g_string_free_to_bytes(wire.out);
}

void wire_decode(GBytes *bytes, Report *report)
{
    gsize size = 0;
    const void *data = g_bytes_get_data(bytes, &size);
    /* Unlike the bytes, a GString ends in a NUL. */
    const char *text = g_string_append_len(arena_string(report->arena), data, (gssize)size)->str;
    pass_report(&(Wire){.next = text, .end = text + size}, report);
}
