/* `clvet init` on small repositories, each followed by the check that it prepares. */
#include "testcases/support/samples.h"

static const char *init_and_check(const Scratch *scratch, const char *summary)
{
    assert_run(scratch, "clvet init", 0, summary);
    assert_run(scratch, "clvet check", 0, "no findings");
    return scratch_read(scratch, ".clvet.yaml");
}

static void values_come_from_host_code(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, "host.cpp",
                  "const int edge = 24;\n"
                  "auto o = \"-DREAL=half -DREAL=float -D TILE=\" + std::to_string(edge);\n");
    scratch_write(scratch, "build.py", "options = ['-DSCALE(x)=(2*x)']\n");
    scratch_write(scratch, "k.cl",
                  "kernel void k(global REAL *v) { v[get_global_id(0)] = SCALE(TILE); }\n");
    const char *text = init_and_check(scratch, "1 of 1 files");
    assert_contains(text, "REAL: float  # from host.cpp");
    assert_contains(text, "TILE: 24  # guess: from host.cpp");
    assert_contains(text, "\"SCALE(x)\": \"(2*x)\"  # from build.py");
}

static void other_macros_are_guessed_from_their_use(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, "k.cl",
                  "#ifdef WIDE_DOUBLE\ntypedef double real;\n#elif defined(NARROW)\n"
                  "typedef float real;\n#endif\n"
                  "kernel void k(global real *v, global VALUE4 *w, BITS b)\n{\n"
                  "    real own[BLOCK_SIZE];\n    own[0] = w[0].w + (b & 1);\n"
                  "    if (VERBOSE)\n        v[get_global_id(0)] = own[0];\n}\n");
    const char *text = init_and_check(scratch, "5 guesses");
    assert_contains(text, "NARROW: 1  # guess: a switch");
    assert_contains(text, "VALUE4: float4  # guess: a type");
    assert_contains(text, "BITS: int  # guess: a type");
    assert_contains(text, "BLOCK_SIZE: 64  # guess: a size");
    assert_contains(text, "VERBOSE: 0  # guess: a switch");
}

static void qualifiers_keep_their_address_space(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, "k.cl",
                  "MY_KERNEL void k(MY_GLOBAL int *v)\n{\n    MY_SHARED int last;\n"
                  "    last = get_local_id(0);\n    v[get_global_id(0)] = last;\n}\n");
    assert_run(scratch, "clvet init && clvet check", 1, "k.cl:4:");
}

static void includes_and_preludes_are_found(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, "mes en-têtes/lib/one.h", "#define ONE 1\n");
    scratch_write(scratch, "cl/types.h", "typedef struct {\n    int n;\n} Shape;\n");
    scratch_write(scratch, "cl/size.cl", "int size(Shape s)\n{\n    return s.n;\n}\n");
    scratch_write(
        scratch, "cl/k [1]: #.cl",
        "#include <lib/one.h>\n#include \"editor.h\"\n"
        "kernel void k(global int *v) { v[get_global_id(0)] = size(*(global Shape *)0) + ONE; }");
    assert_run(scratch, "clvet init", 0, "1 of 1 files");
    const char *text = scratch_read(scratch, ".clvet.yaml");
    assert_contains(text, "- \"mes en-têtes\"\n");
    assert_contains(text, "- cl/types.h  # guess: it defines Shape\n      - cl/size.cl");
    assert_contains(text, "skip-includes:\n      - editor.h");
    assert_run(scratch, "clvet check --exit-zero", 0, "1 kernel");
}

static void what_does_not_compile_is_listed_and_excluded(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, "good.cl", SOUND_KERNEL("good"));
    scratch_write(scratch, "sync.cl", "kernel void k(global int *v) { SYNC(); }\n");
    scratch_write(scratch, "wait.cl", "kernel void k(global int *v) { WAIT; }\n");
    const char *text = init_and_check(scratch, "excluded sync.cl: sync.cl:1: ");
    assert_contains(text, "exclude:\n  - /sync.cl  # ");
    assert_lacks(text, "defines");
}

static void host_files_are_found_but_not_generated_copies(void **state)
{
    const Scratch *scratch = *state;
    scratch_write(scratch, "fill.cl", SOUND_KERNEL("fill"));
    scratch_write(scratch, "gen/fill_cl.c", "const char *s = R\"(" SOUND_KERNEL("fill") ")\";\n");
    scratch_write(scratch, "app.py",
                  "a = '''" SOUND_KERNEL("a") "'''\nb = '''" SOUND_KERNEL("%s") "''' % name\n");
    const char *text = init_and_check(scratch, "2 of 2 files");
    assert_lacks(text, "embedded");
    assert_contains(text, "skip-templates: true");
    assert_run(scratch, "clvet check", 0, "no findings in 2 kernels");
}

static void a_folder_shares_only_macros_that_harm_no_file(void **state)
{
    const Scratch *scratch = *state;
    for (int i = 0; i < 3; i++)
        scratch_write(scratch, arena_printf(scratch->arena, "cl/k%d.cl", i),
                      "kernel void k(global REAL *v) { v[get_global_id(0)] = N; }\n");
    scratch_write(scratch, "cl/own.cl", "kernel void k(global int *v, int N) { }\n");
    const char *text = init_and_check(scratch, "4 of 4 files");
    assert_contains(
        text, "- files: /cl/*.*\n    defines:\n      REAL: float  # guess: a type\n  - files:");
}

static void nothing_is_overwritten_or_written_in_vain(void **state)
{
    const Scratch *scratch = *state;
    assert_run(scratch, "clvet init; test ! -e .clvet.yaml", 0, "found no OpenCL kernels");
    scratch_write(scratch, "a.cl", SOUND_KERNEL("a"));
    scratch_write(scratch, ".clvet.yaml", "mine");
    assert_run(scratch, "clvet init", 2, "--force");
    assert_string_equal(scratch_read(scratch, ".clvet.yaml"), "mine");
    assert_run(scratch, "clvet init --force", 0, "wrote .clvet.yaml");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(values_come_from_host_code),
        SCRATCH_TEST(other_macros_are_guessed_from_their_use),
        SCRATCH_TEST(qualifiers_keep_their_address_space),
        SCRATCH_TEST(includes_and_preludes_are_found),
        SCRATCH_TEST(what_does_not_compile_is_listed_and_excluded),
        SCRATCH_TEST(host_files_are_found_but_not_generated_copies),
        SCRATCH_TEST(a_folder_shares_only_macros_that_harm_no_file),
        SCRATCH_TEST(nothing_is_overwritten_or_written_in_vain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
