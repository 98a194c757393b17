/* What libclang knows about a file: its errors, and its kernels' declarations and comments. */
#ifndef CLVET_SYNTAX_H
#define CLVET_SYNTAX_H

#include "analyzer/model/kernel.h"
#include "analyzer/observation.h"
#include "analyzer/source/facts.h"
#include "analyzer/source/sources.h"

#include <clang-c/Index.h>

typedef struct {
    CXTranslationUnit unit;
    Sources *sources;
    const char *path;
    Arena *arena;
} Syntax;

typedef struct {
    CXCursor cursor;
    const char *name;
    Position at;
    LaunchFacts facts;     /* from comments */
    GHashTable *constants; /* for facts_evaluate(); NULL unless a size names a macro */
} Declaration;

Position syntax_position(const Syntax *syntax, CXSourceLocation location);

/* Moves a libclang string into the arena. */
const char *syntax_string(const Syntax *syntax, CXString string);

/* Appends an OBSERVED_COMPILE_ERROR for each error. */
void syntax_errors(const Syntax *syntax, GPtrArray *observations);

/* The Declarations of all the functions that have bodies, in source order. */
GArray *syntax_functions(const Syntax *syntax);

/* Where the macro that is expanded at `at` is defined; nowhere if there is none. */
Position syntax_macro_at(const Syntax *syntax, Position at);

/* Gives each `// clvet:` comment to its kernel among the Declarations, and appends a Remark for
 * each that is wrong and an OBSERVED_IGNORE for each name that one ignores. */
void syntax_read_comments(const Syntax *syntax, GArray *kernels, GArray *problems,
                          GPtrArray *observations);

/* Fills in the kernel's name, place, params and inputs. */
void syntax_read_signature(const Syntax *syntax, const Declaration *declaration, Kernel *kernel,
                           Arena *arena);

#endif
