/* The macro makes one line of its argument, so the argument spells the line ends that its own
 * directives need as \n. A directive that starts a real line is the host's. */
#include "analyzer/source/stringify.h"

static bool is_spelt_line_end(const HostTokens *tokens, int index)
{
    const HostReader host = token_reader(tokens, index);
    return host_peek(&host, 0) == '\\' && host_peek(&host, 1) == 'n';
}

/* Of the host's directives, #define and #pragma mean the same if they are left to the kernel. */
static bool selects_text(const HostTokens *tokens, int index)
{
    return token_at(tokens, index).starts_line && tokens_are(tokens, index, "#") &&
           !tokens_are(tokens, index + 1, "define") && !tokens_are(tokens, index + 1, "undef") &&
           !tokens_are(tokens, index + 1, "pragma");
}

void stringify_argument(const HostTokens *tokens, int open, Piece *piece)
{
    const int closer = token_at(tokens, open).closer;
    size_t done = token_at(tokens, open).end;
    bool in_directive = false; /* of the kernel's, which goes on until the next \n */
    for (int i = open + 1; i <= closer; i++) {
        const HostToken token = token_at(tokens, i);
        if (done < token.start && in_directive)
            piece_add(piece, ' ', done);
        else
            piece_copy(piece, &tokens->reader, done, token.start);
        if (i == closer)
            break;
        if (selects_text(tokens, i))
            piece->obstacle = "the preprocessor of the host selects parts of it";
        if (is_spelt_line_end(tokens, i)) {
            piece_add(piece, '\n', token.start);
            done = token.start + 2;
            in_directive = false;
            continue;
        }
        in_directive |= tokens_are(tokens, i, "#") && !token.starts_line;
        piece_copy(piece, &tokens->reader, MAX(done, token.start), token.end);
        done = token.end;
    }
}
