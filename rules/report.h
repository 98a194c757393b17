/* Everything that checking some files found. */
#ifndef CLVET_REPORT_H
#define CLVET_REPORT_H

#include "rules/rule.h"

/* From best to worst. */
typedef enum {
    VERDICT_PROVED,
    VERDICT_CHECKED,
    VERDICT_INCOMPLETE,
    VERDICT_FAULTY,
    VERDICT_COUNT
} Verdict;

typedef struct {
    const char *name;
    const char *file; /* the one that was checked; the kernel may be in a header of it */
    Position at;
    Verdict verdict;
    json_t *details;      /* the rest of its entry in the JSON report: assumes, launch, unreached */
    GPtrArray *unmatched; /* as in KernelOutcome */
} KernelReport;

/* A kernel or a branch in the text that was not analysed. */
typedef struct {
    Position at;
    const char *name; /* the kernel's; NULL if that is unknown */
    const char *reason;
    bool is_kernel; /* the whole of it */
} Unanalysed;

typedef struct {
    Arena *arena;
    GPtrArray *findings;       /* Finding */
    GPtrArray *kernels;        /* KernelReport */
    GArray *unanalysed;        /* Unanalysed */
    GArray *problems;          /* Remark: what could not be done. A file's has line 0. */
    GArray *warnings;          /* Remark: likely mistakes of the user's, which fail nothing */
    GPtrArray *needed_ignores; /* strings: causes for which `unused-suppression` must not stand */
    bool is_whole;             /* whole folders were checked, and so all users of their headers */
    guint baselined;           /* how many findings a baseline took out */
    const Outline *outline;    /* set it, and report_check() has the rules propose patches */
    GPtrArray *observed;       /* Finding: what report_check() found before comments hid any */
} Report;

Report *report_new(Arena *arena);
KernelReport *report_add_kernel(Report *report, const char *name, const char *file, Position at);
void report_add_problem(Report *report, Position at, const char *message);

/* Whether something could not be checked: there is a problem or a compile error. */
bool report_failed(const Report *report);

/* What the verdict `proved` is about, wherever it is shown. */
#define PROVED_OF "free of races and divergence"

const char *verdict_name(Verdict verdict);

/* check.c: analyses one file in this process, and adds what the selected rules find. */
void report_check(Report *report, const Request *request, const Selection *selection);

/* merge.c: leaves one finding for each cause, in order of place, and no problem twice. Call it once
 * every file is in. */
void report_merge(Report *report);

#endif
