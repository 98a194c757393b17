/* Report formats. A format is one file and one line in format.c. */
#ifndef CLVET_FORMAT_H
#define CLVET_FORMAT_H

#include "analyzer/support/printable.h"
#include "project/inputs.h"
#include "report/display.h"
#include "rules/report.h"

typedef struct {
    Sources *sources;
    const Display *display;
    const FileSummary *summary;
    bool colour, verbose;
} Presentation;

typedef struct {
    const char *name;
    void (*write)(const Report *report, const Presentation *how, GString *out);
    bool has_verdicts;
} Format;

const Format *format_named(const char *name, GError **error);
const char *format_names(Arena *arena); /* "text|json" */

void format_text(const Report *report, const Presentation *how, GString *out);
void format_json(const Report *report, const Presentation *how, GString *out);
void format_sarif(const Report *report, const Presentation *how, GString *out);
void format_github(const Report *report, const Presentation *how, GString *out);
void format_gitlab(const Report *report, const Presentation *how, GString *out);

/* `clvet compare`'s text: each kernel's results on the devices. */
void format_comparison(const Report *report, const Presentation *how, GString *out);

/* Appends nothing if there was one file and it was checked. */
void file_summary_to_text(const Presentation *how, GString *out);
json_t *file_summary_to_json(const Presentation *how);

/* Parts of the report, as text for standard error. */
void format_problems(const Report *report, const Presentation *how, GString *out);
void format_compile_errors(const Report *report, const Presentation *how, GString *out);

/* Appends the "path:line:column: " that starts a line of text. */
void format_place(GString *out, const Presentation *how, Position at);

void format_json_dump(const json_t *json, GString *out);

#endif
