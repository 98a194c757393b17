/* What the tests share: cmocka, a scratch folder, and two ways to run clvet. */
#ifndef CLVET_TESTING_H
#define CLVET_TESTING_H

#include "rules/report.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

typedef struct {
    Arena *arena;
    const char *folder; /* empty at the start of each test, and removed at its end */
} Scratch;

int scratch_setup(void **state);
int scratch_teardown(void **state);

/* A test whose state is a Scratch. */
#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_setup, scratch_teardown)

/* Writes a file in the scratch folder, with its parents, and returns its absolute path. */
const char *scratch_write(const Scratch *scratch, const char *name, const char *text);

/* A file's contents. A relative path starts from the scratch folder. */
const char *scratch_read(const Scratch *scratch, const char *path);

typedef struct {
    int status; /* 128 plus the signal, if one ended it */
    const char *out, *err;
} Outcome;

/* Runs a shell command in the scratch folder, with the built clvet first on its PATH. */
Outcome scratch_run(const Scratch *scratch, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Parses an outcome's standard output. */
json_t *scratch_json(const Scratch *scratch, Outcome outcome);

/* Checks one file inside this process, where the sanitizers see leaks too. `options` is a command
 * line for `clvet check`. */
Report *scratch_check(const Scratch *scratch, const char *path, const char *options);

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!g_strrstr((text), (part)))                                                            \
            fail_msg("expected \"%s\" in:\n%s", (part), (text));                                   \
    } while (0)

#define assert_lacks(text, part)                                                                   \
    do {                                                                                           \
        if (g_strrstr((text), (part)))                                                             \
            fail_msg("did not expect \"%s\" in:\n%s", (part), (text));                             \
    } while (0)

/* Runs a command, and expects its exit status and a part of its output or its errors. */
#define assert_run(scratch, command, expected, part)                                               \
    do {                                                                                           \
        const Outcome ran = scratch_run((scratch), "{ %s; } 2>&1", (command));                     \
        assert_contains(ran.out, (part));                                                          \
        if (ran.status != (expected))                                                              \
            fail_msg("status %d, not %d:\n%s", ran.status, (expected), ran.out);                   \
    } while (0)

#endif
