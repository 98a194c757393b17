/* Text that a host program holds in string literals, with the place of each of its bytes. */
#ifndef CLVET_LITERAL_H
#define CLVET_LITERAL_H

#include "analyzer/support/arena.h"

typedef struct {
    GString *text;
    GArray *offsets;  /* uint32_t: where each byte of the text stands in the host file */
    bool is_template; /* the host fills in or adds parts of it at run time */
} Piece;

typedef struct {
    const char *text;
    size_t size, at;
    bool is_python; /* otherwise C or C++ */
} HostReader;

Piece piece_new(Arena *arena);
void piece_add(Piece *piece, char byte, size_t offset);
void piece_copy(Piece *piece, const HostReader *host, size_t start, size_t end);

/* The byte that lies `ahead` of the reader, or 0 past the end. */
char host_peek(const HostReader *host, size_t ahead);

/* Steps over white space and comments. `clvet:` comments are added to `piece`, if there is one. */
void host_skip_blanks(HostReader *host, Piece *piece);

/* Steps over a word, a number, a C character constant or else one byte. */
void host_skip_token(HostReader *host);

bool literal_starts(const HostReader *host);

/* Steps over the literal that starts at the reader, and adds its value to `piece`. */
void literal_read(HostReader *host, Piece *piece);

#endif
