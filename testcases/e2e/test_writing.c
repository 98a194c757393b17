/* Every file that clvet writes is whole or untouched, and stays the kind of file that it was. */
#include "testcases/support/samples.h"

#define FIXABLE                                                                                    \
    "kernel void k(global int *v) { v[get_global_id(0)] = 0 < v[get_global_id(0)] < 9; }"

/* Each command writes `file`, which starts out as `old`. The last two run clang on patched text. */
static const struct {
    const char *command, *file, *old, *written;
} writers[] = {
    {"check --cache cache -o report", "report", "old\n", "[chained-comparison]"},
    {"check --cache cache --write-baseline base", "base",
     "{\"clvet_baseline\": 1, \"findings\": []}\n", "fingerprint"},
    {"init --force", ".clvet.yaml", "version: 1\n", "Written by"},
    {"check --diff -o patch", "patch", "old\n", "+++ k.cl"},
    {"check --fix", "k.cl", FIXABLE, "&&"},
};

/* Gives a writer a folder of its own, with its file's old text under `name`. */
static const char *prepare(const Scratch *scratch, size_t writer, const char *name)
{
    scratch_write(scratch, arena_printf(scratch->arena, "%zu/k.cl", writer), FIXABLE);
    return scratch_write(scratch, arena_printf(scratch->arena, "%zu/%s", writer, name),
                         writers[writer].old);
}

/* Past a limit on its size, a write fails part of the way as on a full disk. Unless it is ignored,
 * it also raises a signal that ends the process as Ctrl-C does. Clang would meet the limit first,
 * so the results come from the cache. */
static void a_write_that_is_cut_short_leaves_the_old_text(void **state)
{
    static const char *const endings[][2] = {{"trap '' XFSZ", "File too large\n"},
                                             {"ulimit -c 0", "status 153"}};
    const Scratch *scratch = *state;
    for (size_t e = 0; e < G_N_ELEMENTS(endings); e++)
        for (size_t i = 0; i < G_N_ELEMENTS(writers) - 2; i++) {
            const char *path = prepare(scratch, i, writers[i].file);
            const Outcome outcome =
                scratch_run(scratch,
                            "cd %zu; sleep 0.05; clvet check --cache cache >&2; %s; "
                            "prlimit --fsize=50 clvet %s 2>&1; echo status $?; ls -A",
                            i, endings[e][0], writers[i].command);
            assert_contains(outcome.out, endings[e][1]);
            assert_lacks(outcome.out, "\n.clvet-");
            assert_string_equal(scratch_read(scratch, path), writers[i].old);
        }
}

static void links_and_modes_stay(void **state)
{
    const Scratch *scratch = *state;
    for (size_t i = 0; i < G_N_ELEMENTS(writers); i++) {
        const char *path = prepare(scratch, i, "real/text");
        const Outcome outcome =
            scratch_run(scratch,
                        "cd %zu; f=%s; chmod 640 real/text; ln -sf real/text $f; clvet %s >&2; "
                        "stat -c '%%F %%a' $f real/text; ls -A real",
                        i, writers[i].file, writers[i].command);
        assert_string_equal(outcome.out, "symbolic link 777\nregular file 640\ntext\n");
        assert_contains(scratch_read(scratch, path), writers[i].written);
    }
}

static void a_report_goes_to_any_kind_of_file(void **state)
{
    static const char *const commands[] = {
        "clvet check -o - | cat",
        "clvet check -o /dev/stdout | cat",
        "clvet check -o >(cat) | cat",
        "mkfifo fifo; cat fifo & clvet check -o fifo; wait; test -p fifo",
        "ln -s new dangling; clvet check -o dangling; test -L dangling && cat new",
        "seq 9999 > one; ln one two; clvet check -o one; ! grep 9999 two && cat two",
        "umask 027; clvet check -o fresh; test $(stat -c %a fresh) = 640 && cat fresh",
    };
    scratch_write(*state, "k.cl", RACY_KERNEL("k"));
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        assert_run(*state, commands[i], 0, "1 error in 1 of 1 kernel\n");
    assert_run(*state,
               "{ echo first; clvet check --select fp -o /dev/stdout; echo last; } > log; cat log",
               0, "first\nno findings in 1 kernel\nlast\n");
    assert_run(*state, "ln -s loop loop; clvet check -o loop", 2, "cannot write loop: Too many");
    assert_run(*state, "clvet check -o absent/report", 2, "cannot write absent/report: No such");
}

static void a_report_does_not_replace_source(void **state)
{
    static const char *const slips[] = {"-o *.cl", "-o a.cl b.cl", "-o twin", "-o k.txt ./k.txt",
                                        "--diff -o .clvet.yaml"};
    scratch_write(*state, "a.cl", RACY_KERNEL("a"));
    scratch_write(*state, "b.cl", RACY_KERNEL("b"));
    scratch_write(*state, "k.txt", RACY_KERNEL("k"));
    scratch_write(*state, ".clvet.yaml", "version: 1\n");
    scratch_run(*state, "ln -s a.cl twin");
    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++) {
        const Outcome outcome = scratch_run(*state, "clvet check %s", slips[i]);
        assert_contains(outcome.err, "will not overwrite");
        assert_int_equal(outcome.status, 2);
    }
    assert_string_equal(scratch_read(*state, "a.cl"), RACY_KERNEL("a"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_write_that_is_cut_short_leaves_the_old_text),
        SCRATCH_TEST(links_and_modes_stay),
        SCRATCH_TEST(a_report_goes_to_any_kind_of_file),
        SCRATCH_TEST(a_report_does_not_replace_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
