/* The files that a job reads, found from the text of its #include lines. */
#ifndef CLVET_INCLUDES_H
#define CLVET_INCLUDES_H

#include "analyzer/analyze.h"

/* A pattern for what follows the '#' of an #include line, up to the end of the file's name. */
#define INCLUDE_NAME "include[ \\t]*\\\\?[\"<](?<file>[^\"\\\\>\\n]+)"

/* The file that a name in an #include line in the folder `beside` means, or NULL. */
char *include_find(Sources *sources, const Program *program, const char *name, const char *beside,
                   Arena *arena);

typedef struct Includes Includes;

/* Remembers each file's #include lines. */
Includes *includes_new(Arena *arena);

/* The absolute paths of the request's file, its preludes and all that they include, whatever their
 * #if lines select, and even if they cannot be read. */
GPtrArray *includes_of(Includes *includes, const Request *request);

#endif
