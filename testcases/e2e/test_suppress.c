/* `// clvet: ignore[...]`, and `unused-suppression`. */
#include "testcases/support/testing.h"

#define HEAD "kernel void shift(global int *v, global int *w)\n{\n    int i = get_global_id(0);\n"
#define RACE_V "    v[i] = v[i + 1];"
#define RACE_W "    w[i] = w[i + 1];"
#define IGNORE " // clvet: ignore[neighbor-write] any order will do\n"
#define OTHER                                                                                      \
    "kernel void other(global int *v) { v[get_global_id(0)] = v[get_global_id(0) + 1]; }\n"

/* Asserts the findings and problems, as "LINE RULE;" each. */
static void expect(const Scratch *scratch, const char *options, const char *text,
                   const char *wanted)
{
    const Report *report = scratch_check(scratch, scratch_write(scratch, "k.cl", text), options);
    const char *found = "";
    for (guint i = 0; i < report->findings->len; i++) {
        const Finding *finding = report->findings->pdata[i];
        found =
            arena_printf(scratch->arena, "%s%u %s;", found, finding->at.line, finding->rule->name);
    }
    FOR_EACH (Remark, problem, report->problems)
        found = arena_printf(scratch->arena, "%s%u problem;", found, problem->at.line);
    if (!g_str_equal(found, wanted))
        fail_msg("found \"%s\", not \"%s\", in:\n%s", found, wanted, text);
}

static void a_comment_is_for_one_line(void **state)
{
    expect(*state, "", HEAD RACE_V IGNORE RACE_W "\n}", "5 neighbor-write;");
    expect(*state, "", HEAD IGNORE RACE_V "\n" RACE_W "\n}", "6 neighbor-write;");
    expect(*state, "", HEAD IGNORE "// and more\n\n" RACE_V "\n}", "");
    expect(*state, "", HEAD "w[i] = 0;" IGNORE RACE_V "\n}",
           "4 unused-suppression;5 neighbor-write;");
    expect(*state, "", HEAD "/* clvet: ignore[out-of, neighbor] */" RACE_V "\r\n}",
           "4 unused-suppression;");
    expect(*state, "", HEAD RACE_V "\n" IGNORE "}", "4 neighbor-write;5 unused-suppression;");
    expect(*state, "", HEAD RACE_V "// clvet: ignore[out-of-bounds]\n}",
           "4 neighbor-write;4 unused-suppression;");
}

static void either_access_will_do(void **state)
{
    expect(*state, "", HEAD "int x = v[i + 1];" IGNORE "v[i] = x;\n}", "");
    expect(*state, "", HEAD "int x = v[i + 1];\nv[i] = x;" IGNORE "}", "");
}

static void a_second_fault_with_the_same_cause_is_not_hidden(void **state)
{
    expect(*state, "", HEAD "int x = v[i + 1];" IGNORE "x += v[i + 2];\nv[i] = x;\n}",
           "6 neighbor-write;");
}

static void kernels_and_files(void **state)
{
    expect(*state, "", IGNORE HEAD RACE_V "\n" RACE_W "\n}\n" OTHER, "8 neighbor-write;");
    expect(*state, "", IGNORE "__attribute__((reqd_work_group_size(16, 1, 1)))\n" HEAD RACE_V "}",
           "");
    expect(*state, "", HEAD RACE_V "\n}\n" OTHER "// clvet: ignore-file[ALL]\n", "");
    scratch_write(*state, "move.h", "// clvet: ignore-file[ALL]\n#define MOVE v[i] = v[i + 1];\n");
    expect(*state, "", "#include \"move.h\"\n" HEAD "MOVE\n}", "5 neighbor-write;");
    expect(*state, "", IGNORE "#define N 4\n" OTHER, "1 unused-suppression;3 neighbor-write;");
    expect(*state, "",
           "#define SHIFT(f, k) kernel void f(global int *v) "
           "{ v[get_global_id(0)] = v[get_global_id(0) + k]; }\n" IGNORE
           "SHIFT(a, 0) SHIFT(b, 1)\n",
           "");
}

static void strings_and_dead_branches_hold_no_comments(void **state)
{
    expect(*state, "", HEAD "constant char *s = \"// clvet: ignore[ALL]\";" RACE_V "}",
           "4 neighbor-write;");
    expect(*state, "", "#if 0\n// clvet: ignore-file[ALL]\n#endif\n" OTHER, "4 neighbor-write;");
}

static void mistyped_comments_are_errors(void **state)
{
    expect(*state, "", HEAD RACE_V "// clvet: ignore\n}", "4 neighbor-write;4 problem;");
    expect(*state, "", HEAD RACE_V "// clvet: ignore[]\n}", "4 neighbor-write;4 problem;");
    expect(*state, "", HEAD RACE_V "// clvet: ignore[neighbour-write]\n}",
           "4 neighbor-write;4 problem;");
}

static void only_what_was_looked_for_can_be_unused(void **state)
{
    const char *idle = HEAD "v[i] = 0;" IGNORE "}\nkernel void nothing(void) {}\n";
    expect(*state, "", idle, "4 unused-suppression;");
    expect(*state, "--ignore neighbor-write", idle, "");
    expect(*state, "--ignore unused", idle, "");
    expect(*state, "--kernel nothing", idle, "");
    expect(*state, "", HEAD "v[i] = 0; // clvet: ignore[ALL]\n}", "4 unused-suppression;");
    expect(*state, "", HEAD "v[i] = 0; // clvet: ignore[same-value-write]\n}", "");
    expect(*state, "", HEAD "v[i] = 0; // clvet: ignore[neighbor, unused-suppression]\n}", "");
    expect(*state, "", "void f(global int *p);\n" HEAD "f(v);" IGNORE "}",
           "5 analysis-incomplete;");
}

static void an_ignored_gap_leaves_its_kernel_incomplete(void **state)
{
    scratch_write(*state, "k.cl",
                  "void f(global int *p);\n" HEAD "f(v); // clvet: ignore[analysis]\n}");
    const Outcome outcome = scratch_run(*state, "clvet check k.cl");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "1 incomplete");
}

static void one_user_of_a_header_keeps_its_comment(void **state)
{
    const char *user = "#include \"move.h\"\nkernel void k(global int *v) { move(v, %d); }\n";
    const Scratch *scratch = *state;
    scratch_write(scratch, "move.h",
                  "void move(global int *v, int k)\n{\n"
                  "v[get_global_id(0)] = v[get_global_id(0) + k];" IGNORE "}\n");
    scratch_write(scratch, "calm.cl", arena_printf(scratch->arena, user, 0));
    scratch_write(scratch, "racy.cl", arena_printf(scratch->arena, user, 1));
    assert_int_equal(scratch_run(scratch, "clvet check").status, 0);
    assert_int_equal(scratch_run(scratch, "clvet check calm.cl").status, 0);
    assert_lacks(scratch_run(scratch, "echo broken >>racy.cl; clvet check").out, "unused");
    const Outcome alone = scratch_run(scratch, "rm racy.cl; clvet check");
    assert_int_equal(alone.status, 1);
    assert_contains(alone.out, "move.h:3:48: warning: there is no 'neighbor-write' finding");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_comment_is_for_one_line),
        SCRATCH_TEST(either_access_will_do),
        SCRATCH_TEST(a_second_fault_with_the_same_cause_is_not_hidden),
        SCRATCH_TEST(kernels_and_files),
        SCRATCH_TEST(strings_and_dead_branches_hold_no_comments),
        SCRATCH_TEST(mistyped_comments_are_errors),
        SCRATCH_TEST(only_what_was_looked_for_can_be_unused),
        SCRATCH_TEST(an_ignored_gap_leaves_its_kernel_incomplete),
        SCRATCH_TEST(one_user_of_a_header_keeps_its_comment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
