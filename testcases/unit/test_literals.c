/* Random strings, read by clvet and by the compilers of their languages, must be the same bytes. */
#include "analyzer/source/embedded.h"
#include "testcases/support/testing.h"

#include <string.h>

enum {
    STRINGS = 300
};

#define HEAD "kernel void k() "
/* Hosts print it after each string. */
#define END "<end>"
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* One way to write a literal, and what may stand inside it. */
typedef struct {
    const char *open, *close;
    const char *const *parts;
} Form;

typedef struct {
    const char *file, *command;
    const char *start, *before, *after, *end; /* of the file, and around each string */
    const Form *forms;                        /* the last has no `open` */
    const char *const *gaps;                  /* between literals */
} Host;

#define PLAIN "a", "f", "7", " ", "é", "/*", "//", "#", "?", "%"
#define ESCAPES                                                                                    \
    "\\n", "\\t", "\\a", "\\b", "\\f", "\\v", "\\r", "\\\\", "\\\"", "\\'", "\\?", "\\q", "\\101", \
        "\\12z", "\\351", "\\x41z", "\\xe9z", "\\u00e9", "\\U0001F600", "\\\n", "\\e"

#define C_PARTS                                                                                    \
    LIST(PLAIN, ESCAPES, "'", "{}", "\\x00000az", "\\ \n", "\\\\\nn", "\\x4\\\n1z", "\\1\\\n01")
#define C_GAPS                                                                                     \
    LIST("", " ", "\n", " \\\n", "/* \"no\" */", "// \"no\"\n", "// a \\\n \"no\"\n",              \
         "// a \\ \n \"no\"\n", "/\\\n/ \"no\"\n", "/* a *\\\n/", "/*/ \"no\" */", "// it's\n")
#define C_MAIN "#include <stdio.h>\nint main(void) {\nint c = '\"' + '\\'' + '\\x22' + 'a\"';\n"

static const Host c_host = {"host.c",
                            "cc -w host.c -o host && ./host",
                            C_MAIN,
                            "fputs(",
                            ", stdout); fputs(\"" END "\", stdout);\n",
                            "}\n",
                            (const Form[]){{"\"", "\"", C_PARTS}, {"u8\"", "\"", C_PARTS}, {0}},
                            C_GAPS};

static const Host cpp_host = {
    "host.cpp",
    "c++ -w -std=c++17 host.cpp -o host && ./host",
    C_MAIN "int n = 1'000;\n",
    "fputs(",
    ", stdout); fputs(\"" END "\", stdout);\n",
    "}\n",
    (const Form[]){{"\"", "\"", C_PARTS},
                   {"R\"(", ")\"", LIST(PLAIN, ESCAPES, "\n", "\"")},
                   {"u8R\"cl(", ")cl\"", LIST(PLAIN, ESCAPES, "\n", ")\"", ")c")},
                   {0}},
    C_GAPS};

#define PYTHON_GAPS LIST(" ", "\n", " \\\n", " # 'no'\n", " # a \\\n", " + ", " +\n")
#define PYTHON_PARTS PLAIN, ESCAPES, "\\x414", "\\u000a", "\\8"

static const Host python_host = {
    "host.py",
    "python3 -W ignore host.py",
    "import sys\ndef show(key, text): sys.stdout.buffer.write((text + '" END "').encode())\n",
    "show(1, text=",
    ")\n",
    "",
    (const Form[]){{"'", "'", LIST(PYTHON_PARTS, "\"", "{}")},
                   {"u\"", "\"", LIST(PYTHON_PARTS, "'")},
                   {"'''", "'''", LIST(PYTHON_PARTS, "\n", "''z", "\"\"\"")},
                   {"r'", "'", LIST(PYTHON_PARTS, "\\ ")},
                   {"R\"\"\"", "\"\"\"", LIST(PYTHON_PARTS, "\n")},
                   {"f'", "'", LIST(PYTHON_PARTS, "{{", "}}")},
                   {"rf'", "'", LIST(PYTHON_PARTS, "\\{{", "}}")},
                   {0}},
    PYTHON_GAPS};

static const char *pick(GRand *random, const char *const *choices)
{
    return choices[g_rand_int_range(random, 0, (gint32)g_strv_length((char **)choices))];
}

static void append_string(GString *file, const Host *host, GRand *random)
{
    gint32 forms = 0;
    while (host->forms[forms].open)
        forms++;
    g_string_append_printf(file, "%s\"" HEAD "{ }\"", host->before);
    for (int literals = g_rand_int_range(random, 1, 5); literals > 0; literals--) {
        const Form *form = &host->forms[g_rand_int_range(random, 0, forms)];
        const char *gap = pick(random, host->gaps);
        /* Straight after a quote, a prefix would be the earlier literal's suffix. */
        g_string_append_printf(file, "%s%s", *gap || *form->open == '"' ? gap : " ", form->open);
        for (int parts = g_rand_int_range(random, 0, 6); parts > 0; parts--)
            g_string_append(file, pick(random, form->parts));
        g_string_append(file, form->close);
    }
    g_string_append(file, host->after);
}

static void compare_with_compiler(const Scratch *scratch, const Host *host, const char *line_end)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)strlen(line_end));
    g_autoptr(GString) file = g_string_new(host->start);
    for (int i = 0; i < STRINGS; i++)
        append_string(file, host, random);
    g_string_replace(g_string_append(file, host->end), "\n", line_end, 0);
    scratch_write(scratch, host->file, file->str);
    const Outcome outcome = scratch_run(scratch, "%s", host->command);
    assert_string_equal(outcome.err, "");
    g_auto(GStrv) built = g_strsplit(outcome.out, END, -1);
    g_autoptr(GBytes) bytes = g_bytes_new(file->str, file->len);
    const GArray *read = embedded_find(host->file, bytes, scratch->arena).kernels;
    assert_int_equal(g_strv_length(built), STRINGS + 1);
    assert_int_equal(read->len, STRINGS);
    for (guint i = 0; i < STRINGS; i++) {
        assert_null(g_array_index(read, Piece, i).obstacle);
        assert_string_equal(g_array_index(read, Piece, i).text->str, built[i]);
    }
}

static void c_is_read_as_its_compiler_does(void **state)
{
    compare_with_compiler(*state, &c_host, "\n");
    compare_with_compiler(*state, &c_host, "\r\n");
}

static void cpp_is_read_as_its_compiler_does(void **state)
{
    compare_with_compiler(*state, &cpp_host, "\n");
    compare_with_compiler(*state, &cpp_host, "\r\n");
}

static void python_is_read_as_python_does(void **state)
{
    compare_with_compiler(*state, &python_host, "\n");
    compare_with_compiler(*state, &python_host, "\r\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(c_is_read_as_its_compiler_does),
        SCRATCH_TEST(cpp_is_read_as_its_compiler_does),
        SCRATCH_TEST(python_is_read_as_python_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
