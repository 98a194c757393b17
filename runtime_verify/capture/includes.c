/* Copies the files that a program includes, since hosts delete or rewrite generated headers. It
 * follows every #include line, whatever the conditions around it, and takes each file that the name
 * could mean, since drivers search in different orders. */
#include "runtime_verify/capture/layer.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MOST_HEADER_BYTES = 16 << 20
};

typedef struct {
    const Line *line;
    const char *options;
    Table seen;
} Scan;

static void scan_text(Scan *scan, const char *text, const char *folder, int folder_length);

static void take_file(Scan *scan, const char *folder, int folder_length, const char *name)
{
    char path[PATH_MAX];
    struct stat status;
    if (snprintf(path, sizeof path, "%.*s/%s", *name == '/' ? 0 : folder_length, folder, name) >=
            (int)sizeof path ||
        stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > MOST_HEADER_BYTES)
        return;
    const uint64_t identity = hash_word(hash_word(0, status.st_dev), status.st_ino);
    FILE *file = table_get(&scan->seen, identity) ? NULL : fopen(path, "re");
    if (!file)
        return;
    table_set(&scan->seen, identity, 1);
    char *text = record_alloc((size_t)status.st_size + 1, 1);
    const size_t size = text ? fread(text, 1, (size_t)status.st_size, file) : 0;
    fclose(file);
    if (text) {
        line_hex(scan->line, "[", path, strlen(path));
        line_hex(scan->line, ",", text, size);
        fputs("],", scan->line->out);
        scan_text(scan, text, path, (int)(strrchr(path, '/') - path));
    }
    free(text);
}

static void search_options(Scan *scan, const char *name)
{
    for (const char *at = strstr(scan->options, "-I"); at; at = strstr(at, "-I")) {
        const bool starts_word = at == scan->options || strchr(" \t\n", at[-1]);
        at += 2 + strspn(at + 2, " \t");
        const bool is_quoted = *at == '"';
        const int length = (int)strcspn(at + is_quoted, is_quoted ? "\"" : " \t\n");
        if (starts_word)
            take_file(scan, at + is_quoted, length, name);
    }
}

static void scan_text(Scan *scan, const char *text, const char *folder, int folder_length)
{
    for (const char *at = strchr(text, '#'); at; at = strchr(at, '#')) {
        at += 1 + strspn(at + 1, " \t");
        if (strncmp(at, "include", strlen("include")) != 0)
            continue;
        at += strlen("include");
        at += strspn(at, " \t");
        char *name = *at == '"' || *at == '<' ? strndup(at + 1, strcspn(at + 1, "\">\n")) : NULL;
        if (!name)
            continue;
        take_file(scan, folder, folder_length, name);
        take_file(scan, ".", 1, name);
        search_options(scan, name);
        free(name);
    }
}

void includes_record(const Line *line, const char *text, const char *options)
{
    Scan scan = {line, options, {0}};
    scan_text(&scan, text, ".", 1);
    free(scan.seen.slots);
}
