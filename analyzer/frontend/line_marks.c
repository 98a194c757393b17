/* A mark names a file that may not exist, and a line that may hold anything. Excerpts, comments,
 * fixes and editors all need the place in the text that was compiled. Clang cannot be told to leave
 * marks out of its line tables, so they are overwritten with spaces, which moves nothing else. */
#include "analyzer/frontend/line_marks.h"

#include "analyzer/frontend/overwrite.h"
#include "analyzer/support/byte_order_mark.h"

/* It ends before any comment. */
#define MARK "#\\h*(?:line\\h+\\w|\\d)(?:\"(?:\\\\.|[^\"\\\\\\r\\n])*+\"|[\\w\\h(),]|\\\\\\r?\\n)*+"

/* After a continued line, `#line` would be a macro's parameter made into a string. */
static bool starts_line(const char *text, size_t at)
{
    while (at && (text[at - 1] == ' ' || text[at - 1] == '\t'))
        at--;
    if (at == byte_order_mark_length(text, at))
        return true;
    const size_t end = at - (at > 1 && text[at - 1] == '\n' && text[at - 2] == '\r' ? 2 : 1);
    return (text[end] == '\n' || text[end] == '\r') && !(end && text[end - 1] == '\\');
}

bool line_marks_remove(const Syntax *syntax, const Program *program)
{
    return overwrite_matches(syntax, program, (Overwrite){MARK, ' ', starts_line});
}
