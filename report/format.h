/* Report formats. A format is one file and one line in format.c. */
#ifndef CLVET_FORMAT_H
#define CLVET_FORMAT_H

#include "report/display.h"
#include "report/file_summary.h"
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

/* Parts of the report, as text for standard error. */
void format_problems(const Report *report, const Presentation *how, GString *out);
void format_compile_errors(const Report *report, const Presentation *how, GString *out);

/* Appends the "path:line:column: " that starts a line of text. */
void format_place(GString *out, const Presentation *how, Position at);

/* A JSON string, with bytes that are not UTF-8 replaced. */
json_t *format_json_text(const char *text);
void format_json_dump(const json_t *json, GString *out);

#endif
