/* Text that a host program holds in string literals, with the place of each of its bytes. */
#ifndef CLVET_LITERAL_H
#define CLVET_LITERAL_H

#include "analyzer/source/language.h"
#include "analyzer/support/arena.h"

/* Stands for the delimiters of a field that the host fills in. No compiler takes it, so the field
 * cannot pass for a block, an initialiser or a remainder. */
#define FIELD_MARK '@'
#define HAS_FIELDS "the host fills in its fields"

typedef struct Piece {
    GString *text;
    GArray *offsets;      /* uint32_t: where each byte of the text stands in the host file */
    bool is_template;     /* the host fills in or adds parts of it at run time */
    const char *obstacle; /* why the host builds other text than this, or NULL */
    /* Strings that the host puts in front, and that define macros which this one uses; or NULL. */
    const struct Piece *preamble;
} Piece;

typedef struct {
    const char *text;
    size_t size, at;
    const HostLanguage *language;
} HostReader;

Piece piece_new(Arena *arena);
void piece_add(Piece *piece, char byte, size_t offset);
void piece_copy(Piece *piece, const HostReader *host, size_t start, size_t end);
void piece_append(Piece *piece, const Piece *more);
/* Gives the bytes from `from` on one offset. */
void piece_place(Piece *piece, size_t from, size_t offset);
void piece_truncate(Piece *piece, size_t length);
void piece_clear(Piece *piece);

static inline size_t piece_offset(const Piece *piece, size_t index)
{
    return g_array_index(piece->offsets, uint32_t, index);
}

/* The byte that lies `ahead` of the reader, or 0 past the end. */
char host_peek(const HostReader *host, size_t ahead);

/* Steps over white space and comments, and returns whether a line ended among them. `clvet:`
 * comments are added to `piece`, if there is one. */
bool host_skip_blanks(HostReader *host, Piece *piece);

/* Steps over a comment if one comes next. */
bool host_skip_comment(HostReader *host, Piece *piece);

/* Steps up to the end of a preprocessor's line, which comments and backslashes may carry on. */
void host_skip_line(HostReader *host);

/* Steps over a word, a number, a C character constant or else one byte. */
void host_skip_token(HostReader *host);

bool literal_starts(const HostReader *host);

/* Steps over the literal that starts at the reader, and adds its value to `piece`, if any. */
void literal_read(HostReader *host, Piece *piece);

#endif
