/* What .clvet.yaml sets, how its mistakes are reported, and that its schema agrees. */
#include "testcases/support/samples.h"

#define TYPED_KERNEL                                                                               \
    "kernel void k(global T *v) { v[get_global_id(0) / STEP] = get_global_id(0); }\n"

/* Debian's Python has the two libraries. */
#define VALIDATE                                                                                   \
    "/usr/bin/python3 -c 'import json, jsonschema, sys, yaml; "                                    \
    "schema = json.load(open(sys.argv[1])); "                                                      \
    "[jsonschema.validate(yaml.safe_load(open(name)), schema) for name in sys.argv[2:]]' "         \
    "'" CLVET_ROOT "/docs/clvet.schema.json' "

static void configure(const Scratch *scratch, const char *text)
{
    scratch_write(scratch, ".clvet.yaml", arena_printf(scratch->arena, "version: 1\n%s", text));
}

static void later_and_nearer_settings_win(void **state)
{
    const Scratch *scratch = *state;
    configure(scratch, "defines: {T: int, STEP: 1}\n"
                       "overrides:\n  - {files: 'racy/**', defines: {STEP: 2}}\n");
    scratch_write(scratch, "own/.clvet.yaml", "version: 1\ndefines: {STEP: 1}\n");
    scratch_write(scratch, "a.cl", TYPED_KERNEL);
    scratch_write(scratch, "racy/deep/b.cl", TYPED_KERNEL);
    scratch_write(scratch, "own/c.cl", TYPED_KERNEL);
    assert_run(scratch, "clvet check a.cl", 0, "no findings");
    assert_run(scratch, "cd racy/deep && clvet check", 1, "[write-collision]");
    assert_run(scratch, "clvet check racy -DSTEP=1", 0, "no findings");
    assert_run(scratch, "clvet check own", 2, "unknown type name 'T'");
}

static void a_matrix_checks_each_variant_and_merges_findings(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, "a.cl", TYPED_KERNEL);
    configure(scratch, "matrix: {T: [float, double], STEP: [1, 2]}\n");
    assert_run(scratch, "clvet check", 1, "variant T=float, STEP=2\n1 error in 1 of 1 kernel");
    assert_run(scratch, "clvet check -D STEP=1", 0, "no findings in 1 kernel");
    configure(scratch, "matrix: [{T: int, STEP: 1}, {T: long, STEP: 4}]\n");
    assert_run(scratch, "clvet check", 1, "variant T=long, STEP=4");
    configure(scratch, "matrix: {A: &v [1, 2, 3, 4, 5], B: *v, C: *v, D: *v}\n");
    assert_run(scratch, "clvet check", 2, "limit of 256 variants");
    configure(scratch, "matrix: {T: [int, long], STEP: 1}\n");
    assert_string_equal(
        scratch_run(scratch, "clvet check --global-size 8 --groups 2 --local-size 8").err,
        "a.cl:1:13: error: kernel 'k': global size 8 is not 2 groups of local size 8\n");
}

static void overrides_name_kernels(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, "a.cl",
                  RACY_KERNEL("alone") RACY_KERNEL("quiet") RACY_KERNEL("gone")
                      RACY_KERNEL("racy"));
    configure(scratch, "overrides:\n"
                       "  - {kernels: alone, launch: {global-size: 1, local-size: [1]}}\n"
                       "  - {kernels: [quiet], rules: {ignore: write}}\n"
                       "  - {files: a.cl, kernels: gone, exclude: true}\n");
    assert_run(scratch, "clvet check", 1, "a.cl:4:");
    assert_run(scratch, "clvet check", 1, "1 error in 1 of 3 kernels");
    assert_run(scratch, "clvet check --kernel quiet --select write", 1, "a.cl:2:");
    configure(scratch, "overrides:\n  - {kernels: alone, launch: {args: {n: 1}}}\n");
    assert_run(scratch, "clvet check", 2, "kernel 'alone' does not have");
    configure(scratch, "launch: {args: {n: 1}}\n");
    assert_run(scratch, "clvet check", 1, "4 errors");
}

static void programs_join_files_and_keep_their_places(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, "k/put.cl",
                  "// wrapped\nR\"(\nvoid put(global T *v) " RACY_BODY "\n)\"\n");
    scratch_write(scratch, "k/main.cl", "kernel void k(global T *v) { put(v); }\n");
    configure(scratch, "programs:\n  - {folder: k, files: [put.cl, main.cl], defines: {T: int}}\n");
    assert_run(scratch, "clvet check", 1, "k/put.cl:3:30: error");
    assert_run(scratch, "clvet check k/put.cl", 1, "checked 2 of 2 files");
}

static void includes_versions_and_extensions_reach_the_compiler(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, "ide.h", "#error only for editors\n");
    scratch_write(scratch, "a.cl",
                  "#include \"ide.h\"\n#include <host/types.h>\n"
                  "#if defined cl_khr_fp64 || !cl_own || __OPENCL_C_VERSION__ != 200 || N != 2\n"
                  "#error wrong\n#endif\n" SOUND_KERNEL("a"));
    configure(scratch, "skip-includes: [ide.h, host/types.h]\nlanguage: CL2.0\n"
                       "extensions: [cl_own, -cl_khr_fp64]\noptions: -cl-mad-enable -D N=2\n");
    assert_run(scratch, "clvet check", 0, "no findings in 1 kernel");
}

static void undefined_macros_come_with_lines_that_work(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, "src/a.cl",
                  "kernel void k(global int *v)\n{\n    T x = N, y = 1;\n"
                  "    v[get_global_id(0)] = x + y + N;\n}\n");
    const Outcome outcome = scratch_run(scratch, "clvet check");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.out, "2 errors");
    assert_lacks(outcome.out, "'x'");
    assert_run(scratch,
               "{ echo 'version: 1'; clvet check | sed -n 's/.*note:   //p' | "
               "sed 's/T: VALUE/T: int/; s/VALUE/4/'; } > lines; mv lines .clvet.yaml; clvet check",
               0, "no findings in 1 kernel");
}

static const struct {
    const char *text, *error;
    bool breaks_schema;
} mistakes[] = {
    {"defnes: {}\n", ":2:1: error: unknown key 'defnes'; did you mean 'defines'?", true},
    {"launch:\n  local_size: 4\n", ":3:3: error: unknown key 'local_size'; did you mean", true},
    {"rules: {zzz: a}\n", "the keys here are select, extend-select, ignore", true},
    {"defines: [A]\n", ":2:10: error: 'defines' takes", true},
    {"defines: {1x: 2}\n", "needs NAME or NAME=VALUE", true},
    {"defines: {N=4}\n", "write 'N=4' as 'N: 4'", true},
    {"defines: {N:4}\n", "write 'N:4' as 'N: 4'", true},
    {"ignore: missing-barrier\n", ":2:1: error: 'ignore' belongs under 'rules'", true},
    {"overrides: {kernels: a, groups: 1}\n", "'groups' belongs under 'launch'", true},
    {"rules: [missing-barrier]\n", "list rules under 'select'", true},
    {"fail-on: never\n", "'fail-on' is error or warning, not 'never'", true},
    {"language: CL9\n", "unknown language version", true},
    {"launch: {groups: [1, 1, 1, 1]}\n", "groups takes", true},
    {"matrix: {T: []}\n", "needs a list of values", true},
    {"overrides: [{defines: {}}]\n", "needs 'files' or 'kernels'", true},
    {"exclude: *.cl\n", "put quotes around", true},
    {"defines:\n\tA: 1\n", "not tabs", true},
    {"---\nversion: 1\n", "a second YAML document", true},
    {"defines: {A: 1, A: 2}\n", ":2:17: error: 'A' is given twice", false},
    {"rules: {ignore: nonesuch}\n", "no rule is named", false},
    {"programs: [{files: gone.cl}]\n", "there is no file 'gone.cl'", false},
    {"options: -Xclang -load\n", "'-Xclang' is not an OpenCL build option", false},
    {"exclude: caf\xe9.cl\n", "not UTF-8", false},
    {"exclude: [[[[[[[[[[[[[[[[[[[[\n", "nested too deeply", false},
};

static void mistakes_are_errors_with_their_place(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, "a.cl", SOUND_KERNEL("a"));
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        configure(scratch, mistakes[i].text);
        assert_run(scratch, "clvet check", 2, mistakes[i].error);
        if (mistakes[i].breaks_schema)
            assert_run(scratch, VALIDATE ".clvet.yaml", 1, "Error");
    }
    scratch_write(scratch, ".clvet.yaml", "novel: 1\nversion: 2\n");
    assert_run(scratch, "clvet check a.cl", 2, "version 2 needs a newer clvet");
    scratch_write(scratch, ".clvet.yaml", "defines: {}\n");
    assert_run(scratch, "clvet check .clvet.yaml", 2, "'version: 1' is missing");
    assert_run(scratch, "mv .clvet.yaml .clvet.yml; clvet check", 2,
               ".clvet.yml: error: rename this file to .clvet.yaml");
}

static void the_documented_configurations_are_valid(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, "kernels/common.cl", "typedef T real;\n");
    scratch_write(scratch, "kernels/blas/level1.cl", "");
    scratch_write(scratch, "kernels/blas/axpy.cl", SOUND_KERNEL("axpy"));
    assert_run(scratch,
               "awk '/^```/ && on {exit} on; /^```yaml/ {on = 1}' '" CLVET_ROOT
               "/docs/configuration.md' > .clvet.yaml && " VALIDATE ".clvet.yaml '" CLVET_ROOT
               "'/docs/configurations/*.yaml && clvet check",
               0, "checked 2 of 2 files");
}

/* Each key that an error offers must be in the schema, and the other way round. */
static void the_schema_has_the_same_keys(void **state)
{
    const Scratch *scratch = *state;
    json_auto_t *schema = json_load_file(CLVET_ROOT "/docs/clvet.schema.json", 0, NULL);
    static const char *const levels[][2] = {{"zzzzzz: 1", NULL},
                                            {"overrides: {zzzzzz: 1}", "override"},
                                            {"programs: {zzzzzz: 1}", "program"},
                                            {"launch: {zzzzzz: 1}", "launch"},
                                            {"rules: {zzzzzz: 1}", "rules"}};
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++) {
        configure(scratch, levels[i][0]);
        const Outcome outcome = scratch_run(
            scratch, "clvet check 2>&1 | sed -n 's/.*keys here are //p' | tr -d ',\\n'");
        g_auto(GStrv) keys = g_strsplit(outcome.out, " ", -1);
        const json_t *level =
            levels[i][1] ? json_object_get(json_object_get(schema, "definitions"), levels[i][1])
                         : schema;
        const json_t *properties = json_object_get(level, "properties");
        assert_int_equal(g_strv_length(keys), json_object_size(properties));
        for (char **key = keys; *key; key++)
            assert_non_null(json_object_get(properties, *key));
    }
}

static void files_as_people_save_them_give_the_same_findings(void **state)
{
    const Scratch *scratch = *state;
    static const char *const savers[] = {"sed 's/$/\\r/'", "sed '1s/^/\\xef\\xbb\\xbf/'",
                                         "iconv -f utf-8 -t latin1"};
    configure(scratch, "# réglages\ndefines:\n  T: int  # é\n  STEP: 2\npreludes: p.h\n");
    scratch_write(scratch, "p.h", "// é\n#define ONE \\\n 1\n");
    scratch_write(scratch, "a.cl", "// côté\n" TYPED_KERNEL);
    scratch_write(scratch, "w.cl", "R\"(\n// côté\n" TYPED_KERNEL ")\"\n");
    scratch_write(scratch, "h.py", "# côté\ns = '''\\\n// é\n" TYPED_KERNEL "'''\n");
    const Outcome plain = scratch_run(scratch, "clvet check a.cl w.cl h.py");
    assert_contains(plain.out, "3 errors in 3 of 3 kernels");
    for (size_t i = 0; i < G_N_ELEMENTS(savers); i++) {
        const Outcome saved = scratch_run(
            scratch,
            "d='mes noyaux é [%zu]'; mkdir \"$d\"; for f in .clvet.yaml p.h a.cl w.cl h.py; do "
            "%s $f > \"$d/$f\"; done; cd \"$d\" && clvet check a.cl w.cl h.py",
            i, savers[i]);
        assert_string_equal(saved.out, plain.out);
    }
    assert_run(scratch,
               "iconv -f utf-8 -t utf-16 .clvet.yaml > y; mv y .clvet.yaml; clvet check a.cl", 1,
               "[write-collision]");
}

static void an_override_that_matches_nothing_gets_a_warning(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, "src/a.cl", "#include \"h.h\"\n" SOUND_KERNEL("scan_up"));
    scratch_write(scratch, "src/h.h", SOUND_KERNEL("inner"));
    scratch_write(scratch, "b.cl", SOUND_KERNEL("other"));
    configure(scratch, "overrides:\n"
                       "- {files: [src, scr], defines: {N: 1}}\n"
                       "- {kernels: [scan, scan_up, inner], defines: {N: 2}}\n"
                       "- {files: b.cl, kernels: scan_up, defines: {N: 3}}\n");
    const Outcome whole = scratch_run(scratch, "clvet check");
    assert_int_equal(whole.status, 0);
    assert_string_equal(
        whole.err,
        ".clvet.yaml:3:17: warning: 'scr' matches no kernel file under this configuration\n"
        ".clvet.yaml:4:14: warning: 'scan' names no kernel under this configuration\n"
        ".clvet.yaml:4:29: warning: 'inner' is in no checked file's own text, so this override "
        "needs 'files' too\n"
        ".clvet.yaml:5:26: warning: 'scan_up' names no kernel in this override's files\n");
    assert_string_equal(scratch_run(scratch, "clvet check --cache .c; clvet check --cache .c").err,
                        arena_printf(scratch->arena, "%s%s", whole.err, whole.err));
    static const char *const parts[] = {"src", "b.cl src/a.cl", "--force-exclude .clvet.yaml b.cl",
                                        "--kernel other", "--exclude b.cl"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_string_equal(scratch_run(scratch, "clvet check %s", parts[i]).err, "");
}

static void an_override_for_what_was_not_analysed_gets_none(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, "a.cl",
                  "#define K(n) kernel void made_##n(global int *v) {}\nK(1) K(2)\n"
                  "#if 0\n" SOUND_KERNEL("off") "#endif\n");
    scratch_write(scratch, "old.cl", SOUND_KERNEL("old"));
    scratch_write(scratch, "broken.cl", "HEAD(broken) { return MISSING; }\n");
    configure(scratch, "overrides:\n"
                       "- {files: old.cl, exclude: true}\n"
                       "- {files: ['*.cl', '!old.cl'], kernels: made_1, exclude: true}\n"
                       "- {files: a.cl, kernels: made_2, defines: {N: 1}}\n"
                       "- {kernels: [off, old, broken], defines: {N: 1}}\n");
    assert_string_equal(scratch_run(scratch, "clvet check").err, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(later_and_nearer_settings_win),
        SCRATCH_TEST(a_matrix_checks_each_variant_and_merges_findings),
        SCRATCH_TEST(overrides_name_kernels),
        SCRATCH_TEST(programs_join_files_and_keep_their_places),
        SCRATCH_TEST(includes_versions_and_extensions_reach_the_compiler),
        SCRATCH_TEST(undefined_macros_come_with_lines_that_work),
        SCRATCH_TEST(mistakes_are_errors_with_their_place),
        SCRATCH_TEST(the_documented_configurations_are_valid),
        SCRATCH_TEST(the_schema_has_the_same_keys),
        SCRATCH_TEST(files_as_people_save_them_give_the_same_findings),
        SCRATCH_TEST(an_override_that_matches_nothing_gets_a_warning),
        SCRATCH_TEST(an_override_for_what_was_not_analysed_gets_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
