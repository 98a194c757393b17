/* Baselines. The input is read as one, which must work or give a reason. It is also taken as a
 * source with a finding on each line: the baseline written for those must still accept them once
 * the code has moved down, and must never accept a compile error. */
#include "testcases/fuzz/fuzz.h"

#include "report/baseline.h"
#include "testcases/support/testing.h"

enum {
    MOST_FINDINGS = 8
};

/* Checks `text`, placed `shift` lines down. A foreign baseline need not load or accept anything. */
static void apply(Baseline *baseline, const char *text, uint32_t shift, bool is_foreign,
                  const Scratch *scratch)
{
    Arena *arena = scratch->arena;
    g_autoptr(GError) error = NULL;
    const bool is_loaded = baseline_load(baseline, &error);
    REQUIRE(is_loaded == !error && (is_loaded || is_foreign));
    if (!is_loaded)
        return;
    const char *path = arena_printf(arena, "%s/k.cl", scratch->folder),
               *source = arena_printf(arena, "%.*s%s", (int)shift, "\n\n\n", text);
    g_autoptr(Sources) sources = sources_new();
    sources_overlay(sources, path, fuzz_bytes(source, strlen(source), arena));
    g_auto(GStrv) lines = g_strsplit(text, "\n", MOST_FINDINGS);
    Report *report = report_new(arena);
    guint errors = 0;
    for (uint32_t l = 0; lines[l]; l++) {
        const uint32_t pick = (uint8_t)*lines[l];
        Finding *finding = finding_new(pick == '#' ? &rule_compile_error : rule_at(pick % 3),
                                       (Position){path, shift + l + 1, 1 + pick / 16}, arena);
        finding->kernel = pick % 2 ? lines[l] : NULL;
        finding_say(finding, "%s", lines[l]);
        finding_relate(finding, (Position){path, shift + l / 2 + 1, 1}, "the other access");
        g_ptr_array_add(report->findings, finding);
        errors += pick == '#';
    }
    baseline_apply(baseline, report, sources);
    REQUIRE(!report->problems->len);
    REQUIRE(is_foreign ? report->findings->len >= errors : report->findings->len == errors);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    void *state = NULL;
    REQUIRE(scratch_setup(&state) == 0);
    const Scratch *scratch = state;
    const char *text = fuzz_text(data, size, scratch->arena),
               *own = arena_printf(scratch->arena, "%s/baseline.json", scratch->folder);
    g_auto(Baseline) foreign = {.read_path = g_strdup(fuzz_file(data, size, scratch->arena))};
    g_auto(Baseline) written = {.write_path = g_strdup(own)};
    g_auto(Baseline) reread = {.read_path = g_strdup(own)};
    apply(&foreign, text, 1, true, scratch);
    apply(&written, text, 1, false, scratch);
    apply(&reread, text, 3, false, scratch);
    REQUIRE(scratch_teardown(&state) == 0);
    return 0;
}
