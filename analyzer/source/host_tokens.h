/* A host file as a list of tokens, with its brackets paired. */
#ifndef CLVET_HOST_TOKENS_H
#define CLVET_HOST_TOKENS_H

#include "analyzer/source/literal.h"

typedef struct {
    uint32_t start, end; /* in the file */
    int parent;          /* the bracket that is open around it, or -1 */
    int closer;          /* of an opening bracket; the number of tokens if it has none */
    int statement;       /* counts up */
    bool is_literal, starts_line;
} HostToken;

typedef struct {
    HostReader reader; /* at the start of the file */
    const HostToken *all;
    int count;
    struct HostNames *names; /* set by host_names_read() */
} HostTokens;

/* The tokens from `first` up to `end`. */
typedef struct {
    int first, end;
} TokenSpan;

HostTokens host_tokens_read(HostReader reader, Arena *arena);

/* The functions below take any index. Outside the file, tokens are empty. */
HostToken token_at(const HostTokens *tokens, int index);
char *token_text(const HostTokens *tokens, int index, Arena *arena);
bool token_is_name(const HostTokens *tokens, int index);

/* Whether the tokens from `index` on are the space-separated `words`, as in "+ =". */
bool tokens_are(const HostTokens *tokens, int index, const char *words);

/* Whether the token is one of the space-separated `words`. */
bool token_is_any(const HostTokens *tokens, int index, const char *words);

/* The comma that ends the item of a list which starts at `first`, or else `end`. */
int token_item_end(const HostTokens *tokens, int first, int end);

/* Appends the token and a space, unless it is a literal. */
void token_append_code(GString *code, const HostTokens *tokens, int index);

HostReader token_reader(const HostTokens *tokens, int index);

/* Adds the `clvet:` comments that follow a token to `piece`. */
void token_keep_comments(const HostTokens *tokens, int index, Piece *piece);

/* Where a name such as `self.source` or `std::string` starts, given its last word. */
int token_path_start(const HostTokens *tokens, int index);

/* The token after such a name, given its first word. */
int token_path_end(const HostTokens *tokens, int index);

/* The name to which the `=` at `sign` assigns, as in `name[] =`, `name :=` and `name: &str =`. */
int token_assigned(const HostTokens *tokens, int sign);

#endif
