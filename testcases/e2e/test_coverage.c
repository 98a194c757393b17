/* Guessed macros, the #if branches that a build skips, and what a report says was not analysed. */
#include "testcases/support/samples.h"

static void configure(const Scratch *scratch, const char *text)
{
    scratch_write(scratch, ".clvet.yaml", arena_printf(scratch->arena, "version: 1\n%s", text));
}

/* One field of each member of a list in the JSON report, as compact JSON. */
static const char *column(const Scratch *scratch, const char *list, const char *field)
{
    const json_t *report = scratch_json(scratch, scratch_run(scratch, "clvet check --format json"));
    json_auto_t *values = json_array();
    size_t index = 0;
    const json_t *member = NULL;
    json_array_foreach(json_object_get(report, list), index, member)
        json_array_append(values, json_object_get(member, field));
    char *text = json_dumps(values, JSON_COMPACT);
    return g_strdelimit(arena_adopt(scratch->arena, text, free), "\"", '\'');
}

static void a_finding_that_rests_on_a_guess_is_a_warning(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(
        scratch, "a.cl",
        "#define SLOT (get_global_id(0) / STEP)\n"
        "kernel void k(global int *v) { v[SLOT] = get_global_id(0); }\n" RACY_KERNEL("plain"));
    configure(scratch, "guesses: {STEP: 2, UNUSED: 1}\n");
    assert_string_equal(column(scratch, "findings", "guesses"), "[['STEP=2'],[]]");
    assert_string_equal(column(scratch, "findings", "severity"), "['warning','error']");
    assert_run(scratch, "clvet check -D STEP=2", 1, "2 errors");
    configure(scratch, "defines: {STEP: 4}\nguesses: {STEP: 1}\n");
    assert_run(scratch, "clvet check", 1, "2 errors");
}

static void a_guess_counts_where_an_if_tests_it(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, "a.cl", "#if 1 && \\\n MODE == 2\n" RACY_KERNEL("k") "#endif\n");
    configure(scratch, "guesses: {MODE: 2}\n");
    assert_string_equal(column(scratch, "findings", "guesses"), "[['MODE=2']]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_finding_that_rests_on_a_guess_is_a_warning),
        SCRATCH_TEST(a_guess_counts_where_an_if_tests_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
