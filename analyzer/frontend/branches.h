/* The #if branches of a program, the macros that its text defines, and which branches matter. */
#ifndef CLVET_BRANCHES_H
#define CLVET_BRANCHES_H

#include "analyzer/frontend/syntax.h"

/* From one #if, #elif or #else line to the next line of its group. */
typedef struct Branch {
    const struct Branch *outer, *previous; /* the one around it, and the last of its own group */
    const char *condition;                 /* an expression; "1" for #else */
    const char *order;                     /* sorts as the preprocessor meets the lines */
    const char *file;                      /* as clang names it */
    Position at;
    /* These leave out the branches inside it. */
    unsigned offset;    /* of its first token; 0 if it has none */
    GPtrArray *names;   /* that it mentions */
    GPtrArray *defined; /* the macros, and perhaps functions, that it defines */
    GPtrArray *kernels; /* the names of those that it defines */
    bool makes_kernels; /* by name or through a macro */
    bool is_refused;    /* it has an #error */
    bool is_covered;    /* some build that was analysed took it */
    GPtrArray *users;   /* the kernels to which it would add a shared access or a barrier */
} Branch;

/* A #define or an #undef. */
typedef struct {
    const Branch *branch; /* NULL outside any */
    const char *order;
    const char *body; /* NULL for #undef */
} MacroLine;

typedef struct {
    GPtrArray *all;       /* Branch; empty if the build skips nothing */
    GHashTable *macros;   /* name to its MacroLines, in order */
    GHashTable *built_in; /* name to body, of the macros that clang defines */
    size_t bytes;         /* of the program's own files */
} Branches;

Branches branches_find(const Syntax *syntax);

/* Marks the branches that this build takes, and returns the users of those that none took before.
 */
GPtrArray *branches_cover(const Branches *branches, const Syntax *syntax);

#endif
