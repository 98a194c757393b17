/* One compilation of one file. libclang cannot emit IR, so a clang child of the same installation
 * does that while libclang parses. Both get the same flags. */
#ifndef CLVET_COMPILER_H
#define CLVET_COMPILER_H

#include "analyzer/source/program.h"

#include <clang-c/Index.h>

typedef struct {
    const char *standard;
    bool full_header;    /* opencl-c.h: slow, but it alone declares the rarer of Intel's builtins */
    bool parse_only;     /* no child is started, so there is no bitcode */
    const char *prelude; /* lines that let vendors' builtins and syntax compile, or NULL */
    const Program *program; /* the form of it that compiled */
} Dialect;

typedef struct Compilation Compilation;

/* For a process that does nothing but analyse: clang takes some settings only as variables. */
void compiler_set_environment(void);

/* Starts the child and returns when libclang has parsed. Errors in the source are not errors
 * here: they are the diagnostics of the unit. Asking for a file outside the boundary of `sources`
 * is one. libclang has no limit on macro expansion and cannot be interrupted, so a parse that
 * passes its limit raises SIGVTALRM. */
Compilation *compilation_start(const Program *program, Sources *sources, Dialect dialect,
                               GError **error);

CXTranslationUnit compilation_unit(const Compilation *compilation);

/* Waits for the child, and returns its bitcode. */
GBytes *compilation_finish(Compilation *compilation, GError **error);

/* Also ends the child if it still runs. */
void compilation_free(Compilation *compilation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compilation, compilation_free)

#endif
