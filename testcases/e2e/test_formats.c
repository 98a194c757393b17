/* SARIF, GitHub's and GitLab's formats, and hostile text in every format. */
#include "testcases/support/testing.h"

#include "report/format.h"

#include <string.h>

#define HEAD "kernel void shift(global int *v)\n{\n    int i = get_global_id(0);\n"
#define RACY HEAD "/* \xc3\xa9 */ v[i] = v[i + 1];\n}\n"
#define VALIDATE "'" CLVET_ROOT "/testcases/support/validate_sarif.sh'"

/* Follows "runs/0/results" down from `json`. */
static json_t *dig(json_t *json, const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, "/", -1);
    for (char **step = steps; *step; step++)
        json = json_is_array(json) ? json_array_get(json, g_ascii_strtoull(*step, NULL, 10))
                                   : json_object_get(json, *step);
    if (!json)
        fail_msg("there is no %s", path);
    return json;
}

static const char *text_at(json_t *json, const char *path)
{
    return json_string_value(dig(json, path));
}

static void assert_valid_sarif(const Scratch *scratch, Outcome outcome)
{
    scratch_write(scratch, "log.sarif", outcome.out);
    const Outcome validation = scratch_run(scratch, VALIDATE " log.sarif");
    if (validation.status != 0)
        fail_msg("%s", validation.err);
}

static void sarif_is_valid_and_has_what_github_needs(void **state)
{
    scratch_write(*state, "a b/k.cl", RACY);
    scratch_write(*state, "a b/z.cl", "broken");
    const Outcome outcome = scratch_run(
        *state, "git init -q; ln -s 'a b' link; cd link; clvet check --format sarif . absent.cl");
    assert_valid_sarif(*state, outcome);
    json_t *run = dig(scratch_json(*state, outcome), "runs/0"), *result = dig(run, "results/0"),
           *place = dig(result, "locations/0/physicalLocation"), *rule = NULL;
    assert_string_equal(text_at(place, "artifactLocation/uri"), "a%20b/k.cl");
    assert_int_equal(json_integer_value(dig(place, "region/startColumn")), 9);
    assert_int_equal(json_integer_value(dig(place, "region/endColumn")), 15);
    assert_contains(text_at(result, "message/text"), "[line 4](1)");
    assert_contains(text_at(result, "relatedLocations/0/message/text"), "reads v[");
    assert_true(json_is_false(dig(run, "invocations/0/executionSuccessful")));
    assert_int_equal(json_array_size(dig(run, "invocations/0/toolExecutionNotifications")), 1);
    size_t index = 0;
    json_array_foreach(dig(run, "tool/driver/rules"), index, rule)
        assert_in_range(strlen(text_at(rule, "fullDescription/text")), 1, 1024);
    assert_int_equal(index, RULE_COUNT);
    assert_int_not_equal(
        scratch_run(*state, "sed -i s/startLine/line/ log.sarif; " VALIDATE " log.sarif").status,
        0);
}

static void github_gets_one_line_a_finding(void **state)
{
    scratch_write(*state, "src/k.cl", RACY);
    const Outcome outcome =
        scratch_run(*state, "git init -q; cd src; clvet check --format github k.cl absent.cl");
    assert_contains(outcome.out, "::error file=src/absent.cl,title=clvet (not checked)::");
    assert_contains(outcome.out, "\n::error file=src/k.cl,line=4,col=9,endLine=4,endColumn=15,"
                                 "title=clvet (neighbor-write)::");
    assert_contains(outcome.out, "%0Aseen with global size");
}

static void gitlab_fingerprints_are_distinct_and_lasting(void **state)
{
    const char *check = "clvet check --format gitlab ./k.cl";
    scratch_write(*state, "k.cl", HEAD "v[i] = 0 < i < 2;\nv[i] = 0 < i < 2;\n}");
    json_t *before = scratch_json(*state, scratch_run(*state, "%s", check)),
           *after = scratch_json(*state, scratch_run(*state, "sed -i '1i\\\\' k.cl; %s", check));
    assert_string_equal(text_at(before, "0/check_name"), "chained-comparison");
    assert_string_equal(text_at(before, "0/severity"), "major");
    assert_string_equal(text_at(before, "0/location/path"), "k.cl");
    assert_int_equal(json_integer_value(dig(after, "0/location/lines/begin")), 5);
    assert_string_not_equal(text_at(before, "0/fingerprint"), text_at(before, "1/fingerprint"));
    assert_string_equal(text_at(before, "1/fingerprint"), text_at(after, "1/fingerprint"));
#define ALIAS                                                                                      \
    "echo 'kernel void k(global int *v, global int *w) { global int *p = %s;\np[get_global_id(0) " \
    "/ 2]++; }' >k.cl; %s"
    assert_string_not_equal(
        text_at(scratch_json(*state, scratch_run(*state, ALIAS, "v", check)), "0/fingerprint"),
        text_at(scratch_json(*state, scratch_run(*state, ALIAS, "w", check)), "0/fingerprint"));
    json_t *failed = scratch_json(*state, scratch_run(*state, "rm k.cl; %s", check));
    assert_string_equal(text_at(failed, "0/severity"), "blocker");
}

static void assert_inert(const char *text, const char *line_start)
{
    assert_true(g_utf8_validate(text, -1, NULL));
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        assert_true(*at == '\n' || !g_unichar_iscntrl(g_utf8_get_char(at)));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(g_strchug(*line), "::") && !g_str_has_prefix(*line, line_start))
            fail_msg("a runner would obey: %s", *line);
}

#define NAME " ::notice::a,b=%0A%s\r\n::warning::\033[31m\xc2\x9b\"\\.cl"
#define LINE "%n\033]0;title\a \xc2\x9b \xe9 ::notice:: [a](b) {0}"

static void hostile_names_and_lines_stay_text(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, NAME, HEAD "v[i] = v[i + 1]; // " LINE "\n}\n");
    scratch_write(scratch, "y\xe9.cl", "#error " LINE "\n");
    scratch_write(scratch, "z\n::notice::.cl", "// clvet: ignore[\033[2J]\n");
    g_auto(GStrv) formats = g_strsplit(format_names(scratch->arena), "|", -1);
    for (char **format = formats; *format; format++) {
        const Outcome outcome = scratch_run(scratch, "clvet check -v --format %s", *format);
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.out, "is overwritten");
        assert_inert(outcome.out, "::error file=");
        assert_inert(outcome.err, "::error file=");
    }
    json_t *json = scratch_json(scratch, scratch_run(scratch, "clvet check --format json"));
    assert_string_equal(text_at(json, "findings/0/file"), NAME);
    json = scratch_json(scratch, scratch_run(scratch, "clvet check --format gitlab"));
    assert_string_equal(text_at(json, "0/location/path"), NAME);
    assert_contains(scratch_run(scratch, "clvet check --format github").out,
                    "file= %3A%3Anotice%3A%3Aa%2Cb=%250A%25s%0D%0A%3A%3Awarning");
    const Outcome sarif = scratch_run(scratch, "clvet check --format sarif");
    assert_valid_sarif(scratch, sarif);
    json = dig(scratch_json(scratch, sarif), "runs/0/results");
    g_autofree char *name = g_uri_unescape_string(
        text_at(json, "0/locations/0/physicalLocation/artifactLocation/uri"), NULL);
    assert_string_equal(name, NAME);
    assert_contains(text_at(json, "1/message/text"), "\\[a\\](b) {{0}}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(sarif_is_valid_and_has_what_github_needs),
        SCRATCH_TEST(github_gets_one_line_a_finding),
        SCRATCH_TEST(gitlab_fingerprints_are_distinct_and_lasting),
        SCRATCH_TEST(hostile_names_and_lines_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
