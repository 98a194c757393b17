/* An attempt is settled by compiling it and taking the likeliest remedy for the first thing that is
 * missing, until nothing is. If errors remain, it climbs: it swaps one remedy for its next
 * alternative or turns on one switch, settles again, and keeps the result if it has fewer errors.
 * The budget counts compilations, so the result is the same on every machine. */
#include "project/init/solve.h"

#include "analyzer/frontend/missing.h"
#include "analyzer/probe.h"
#include "analyzer/source/embedded.h"
#include "project/includes.h"

#include <string.h>

enum {
    MOST_COMPILATIONS = 150,
    MOST_SWITCHES = 12,
    HIDDEN_COST = 10000 /* of compiling only because the kernels are switched off */
};
#define KERNEL_LINE "\\b" KERNEL_KEYWORD "\\s+(?:void|__attribute__)"
/* It accepts nearly all that the other versions do, and trying one is three times quicker. */
#define WIDEST_STANDARD "CL3.0"

typedef struct {
    const Project *project;
    const char *path;
    Arena *arena;
    Includes *includes;
    GHashTable *known; /* a name and the files in play, to its Remedies */
    bool needs_kernel;
    int budget;
    bool full_header;
} Solver;

typedef struct {
    GArray *remedies;
    GPtrArray *alternatives; /* for each remedy, the array that it was chosen from */
    Probe probe;
    const char *trouble; /* clang could not be run */
} Attempt;

Request solve_request(const Project *project, const char *path, const GArray *remedies,
                      Arena *arena)
{
    BuildOptions *build = build_options_new(arena);
    GPtrArray *const lists[REMEDY_KINDS] = {build->macros, build->preludes, build->folders,
                                            build->skipped};
    FOR_EACH (Remedy, remedy, remedies)
        if (lists[remedy->kind])
            g_ptr_array_add(lists[remedy->kind],
                            remedy->value
                                ? arena_printf(arena, "-D%s=%s", remedy->name, remedy->value)
                                : (char *)remedy->name);
    return (Request){.sources = project->sources, .path = path, .build = build};
}

static void compile(Solver *solver, Attempt *attempt, const char *standard)
{
    const Request request =
        solve_request(solver->project, solver->path, attempt->remedies, solver->arena);
    g_autoptr(GError) error = NULL;
    ((BuildOptions *)request.build)->standard =
        g_str_has_suffix(solver->path, ".clcpp") ? NULL : standard;
    solver->budget--;
    attempt->probe.full_header = solver->full_header;
    attempt->trouble = probe_file(&request, &attempt->probe, solver->arena, &error)
                           ? NULL
                           : arena_strdup(solver->arena, error->message);
    solver->full_header = attempt->probe.full_header;
}

static guint cost_of(const Solver *solver, const Attempt *attempt)
{
    if (attempt->trouble)
        return G_MAXUINT;
    const GPtrArray *errors = attempt->probe.errors;
    if (!errors->len)
        return solver->needs_kernel && !attempt->probe.has_kernel && !attempt->probe.templates
                   ? HIDDEN_COST
                   : 0;
    /* A missing include ends the parse, and so hides other errors. */
    const Observation *last = errors->pdata[errors->len - 1];
    return errors->len +
           (missing_include(last->error.message, solver->arena) ? HIDDEN_COST / 2 : 0);
}

static Target target_of(const Solver *solver, const Attempt *attempt)
{
    const Request request =
        solve_request(solver->project, solver->path, attempt->remedies, solver->arena);
    return (Target){solver->project, solver->path, includes_of(solver->includes, &request),
                    solver->arena};
}

static bool sets_same(const Remedy *a, const Remedy *b)
{
    const size_t length = a->value ? strcspn(a->name, "(") : strlen(a->name);
    return a->kind == b->kind && strncmp(a->name, b->name, length) == 0 &&
           strchr("(", b->name[length]);
}

/* The index of the remedy that sets the same thing, or -1. */
static int index_of(const Attempt *attempt, const Remedy *remedy)
{
    for (guint i = 0; i < attempt->remedies->len; i++)
        if (sets_same(&g_array_index(attempt->remedies, Remedy, i), remedy))
            return (int)i;
    return -1;
}

/* Takes the first remedy that is new. A prelude goes before the one that needs it, `user`. */
static bool take_first(Attempt *attempt, GArray *remedies, const char *user)
{
    FOR_EACH (Remedy, remedy, remedies)
        if (index_of(attempt, remedy) < 0) {
            const int before =
                user ? index_of(attempt, &(Remedy){REMEDY_PRELUDE, user, NULL, NULL}) : -1;
            const guint at = before < 0 ? attempt->remedies->len : (guint)before;
            g_array_insert_vals(attempt->remedies, at, remedy, 1);
            g_ptr_array_insert(attempt->alternatives, (gint)at, remedies);
            return true;
        }
    return false;
}

static GArray *remedies_of(const Solver *solver, const Target *target, const char *name,
                           const Observation *error)
{
    char *key = arena_strdup(solver->arena, name);
    for (guint i = 1; i < target->files->len; i++)
        key = arena_printf(solver->arena, "%s %s", key, (char *)target->files->pdata[i]);
    if (!g_hash_table_contains(solver->known, key))
        g_hash_table_insert(solver->known, key, remedies_for_name(target, name, error));
    return g_hash_table_lookup(solver->known, key);
}

/* A value that brings in an unknown name was meant for another file: moves on to the next. */
static bool retract(Attempt *attempt, const char *name)
{
    g_autofree char *word = g_strdup_printf("\\b\\Q%s\\E\\b", name);
    for (guint i = 0; i < attempt->remedies->len; i++) {
        Remedy *own = &g_array_index(attempt->remedies, Remedy, i);
        if (!own->value || !g_regex_match_simple(word, own->value, G_REGEX_RAW, 0))
            continue;
        bool is_later = false;
        FOR_EACH (Remedy, other, (GArray *)attempt->alternatives->pdata[i]) {
            if (is_later && sets_same(own, other)) {
                *own = *other;
                return true;
            }
            is_later |= other->value == own->value;
        }
    }
    return false;
}

static bool supply_missing(Solver *solver, Attempt *attempt)
{
    const Target target = target_of(solver, attempt);
    const GPtrArray *errors =
        missing_condense(attempt->probe.errors, solver->project->sources, solver->arena);
    const Observation *last = attempt->probe.errors->pdata[attempt->probe.errors->len - 1];
    const char *include = missing_include(last->error.message, solver->arena);
    if (include)
        return take_first(attempt, remedies_for_include(&target, include), NULL);
    const guint known = attempt->remedies->len;
    FOR_EACH_POINTER (const Observation, error, errors) {
        const char *name = missing_name(error->error.message, solver->arena);
        const bool is_first = attempt->remedies->len == known;
        const bool is_passed = name && g_hash_table_contains(solver->project->macros, name);
        if (name && is_first && !is_passed && retract(attempt, name))
            return true;
        /* Later names may be missing only because the first is, unless hosts pass them. */
        if (!name || !(is_first || is_passed))
            continue;
        GArray *remedies = remedies_of(solver, &target, name, error);
        const Remedy own = {REMEDY_DEFINE, name, "", NULL};
        const bool is_plain = remedies->len && sets_same(&g_array_index(remedies, Remedy, 0), &own);
        if ((is_first || is_plain) && take_first(attempt, remedies, error->at.file) && !is_plain)
            break;
    }
    return attempt->remedies->len > known;
}

static void settle(Solver *solver, Attempt *attempt)
{
    do
        compile(solver, attempt, WIDEST_STANDARD);
    while (solver->budget > 0 && !attempt->trouble && attempt->probe.errors->len &&
           supply_missing(solver, attempt));
}

/* Tries `remedy` in the place of the one at `index`, or as one more if that is past the end. */
static bool improves(Solver *solver, Attempt *attempt, guint index, const Remedy *remedy,
                     GArray *alternatives)
{
    const int same = index_of(attempt, remedy);
    const bool is_elsewhere = same >= 0 && same != (int)index;
    if (solver->budget <= 0 || (is_elsewhere && index == attempt->remedies->len) ||
        (same == (int)index &&
         g_strcmp0(g_array_index(attempt->remedies, Remedy, same).value, remedy->value) == 0))
        return false;
    Attempt next = {.remedies = arena_array(solver->arena, sizeof(Remedy)),
                    .alternatives = arena_list(solver->arena)};
    for (guint i = 0; i < MAX(attempt->remedies->len, index + 1); i++) {
        if (i == index && is_elsewhere)
            continue;
        g_array_append_vals(next.remedies,
                            i == index ? remedy : &g_array_index(attempt->remedies, Remedy, i), 1);
        g_ptr_array_add(next.alternatives,
                        i == index ? alternatives : attempt->alternatives->pdata[i]);
    }
    settle(solver, &next);
    if (cost_of(solver, &next) >= cost_of(solver, attempt))
        return false;
    *attempt = next;
    return true;
}

/* Whether a remedy is named on a line that has an error, or is a file that one points to. */
static bool is_suspect(const Solver *solver, const Attempt *attempt, const Remedy *remedy)
{
    FOR_EACH_POINTER (const Observation, error, attempt->probe.errors) {
        g_autofree char *line =
            sources_line(solver->project->sources, error->at.file, error->at.line);
        if ((line && strstr(line, remedy->name)) || strcmp(error->at.file, remedy->name) == 0)
            return true;
        FOR_EACH (Remark, note, error->error.notes)
            if (strcmp(note->at.file, remedy->name) == 0)
                return true;
    }
    return false;
}

/* Swapping a prelude for a guess hides errors without curing them, so it is tried last. */
typedef enum {
    SWAP_SUSPECTS,
    SWAP_OTHERS,
    SWAP_KINDS
} Swap;

static bool swap_one(Solver *solver, Attempt *attempt, Swap swap)
{
    for (guint i = attempt->remedies->len; i-- > 0;) {
        GArray *alternatives = attempt->alternatives->pdata[i];
        const Remedy *own = &g_array_index(attempt->remedies, Remedy, i);
        const Swap plain = is_suspect(solver, attempt, own) ? SWAP_SUSPECTS : SWAP_OTHERS;
        FOR_EACH (Remedy, remedy, alternatives)
            if ((remedy->kind == own->kind ? plain : SWAP_KINDS) == swap &&
                improves(solver, attempt, i, remedy, alternatives))
                return true;
    }
    return false;
}

static bool switch_one(Solver *solver, Attempt *attempt)
{
    const Target target = target_of(solver, attempt);
    GArray *switches = remedies_by_switch(&target, attempt->probe.errors->len ? NULL : KERNEL_LINE);
    for (guint i = 0; i < MIN(switches->len, MOST_SWITCHES); i++)
        if (improves(solver, attempt, attempt->remedies->len, &g_array_index(switches, Remedy, i),
                     switches))
            return true;
    return false;
}

/* Takes out each switch, or with `all` each remedy, that a later one made needless. */
static void prune(Solver *solver, Attempt *attempt, bool all)
{
    for (guint i = attempt->remedies->len; i-- > 0;) {
        if (!all &&
            g_strcmp0(g_array_index(attempt->remedies, Remedy, i).reason, GUESSED_SWITCH) != 0)
            continue;
        Attempt next = {.remedies = arena_array(solver->arena, sizeof(Remedy))};
        g_array_append_vals(next.remedies, attempt->remedies->data, attempt->remedies->len);
        g_array_remove_index(next.remedies, i);
        compile(solver, &next, WIDEST_STANDARD);
        if (!cost_of(solver, &next) && next.probe.templates <= attempt->probe.templates)
            attempt->remedies = next.remedies;
    }
}

static const char *failure_of(const Solver *solver, const Attempt *attempt)
{
    if (attempt->trouble)
        return attempt->trouble;
    if (!attempt->probe.errors->len)
        return attempt->probe.templates && !attempt->probe.has_kernel
                   ? "its kernels are templates that the host completes"
                   : NULL;
    const Observation *first = attempt->probe.errors->pdata[0];
    return arena_printf(solver->arena, "%s:%u: %s", strrchr(first->at.file, '/') + 1,
                        first->at.line, first->error.message);
}

static Solution solution_of(const Solver *solver, const Attempt *attempt)
{
    if (attempt->probe.templates)
        remedies_add(attempt->remedies,
                     (Remedy){REMEDY_TEMPLATES, "true", NULL,
                              "the kernels that the host completes at run time are not checked"});
    return (Solution){attempt->remedies, failure_of(solver, attempt)};
}

Solution solve_file(const Project *project, const char *path, Arena *arena)
{
    const char *text = project_text(project, path);
    Solver solver = {project,
                     path,
                     arena,
                     includes_new(arena),
                     arena_table(arena, g_str_hash, g_str_equal),
                     text_kernel_names(text, strlen(text), arena)->len,
                     MOST_COMPILATIONS,
                     false};
    Attempt attempt = {.remedies = arena_array(arena, sizeof(Remedy)),
                       .alternatives = arena_list(arena)};
    compile(&solver, &attempt, NULL);
    if (!cost_of(&solver, &attempt) || attempt.trouble)
        return solution_of(&solver, &attempt);
    settle(&solver, &attempt);
    bool has_climbed = false;
    while (cost_of(&solver, &attempt) && !attempt.trouble &&
           (swap_one(&solver, &attempt, SWAP_SUSPECTS) ||
            swap_one(&solver, &attempt, SWAP_OTHERS) || switch_one(&solver, &attempt) ||
            swap_one(&solver, &attempt, SWAP_KINDS)))
        has_climbed = true;
    if (!cost_of(&solver, &attempt))
        prune(&solver, &attempt, has_climbed);
    compile(&solver, &attempt, NULL);
    return solution_of(&solver, &attempt);
}
