/* `#line` directives, and the `# 12 "file"` marks that a preprocessor leaves. */
#ifndef CLVET_LINE_MARKS_H
#define CLVET_LINE_MARKS_H

#include "analyzer/frontend/syntax.h"
#include "analyzer/source/program.h"

/* Gives the program a copy without marks of each parsed file that has some. Returns whether there
 * was one, in which case the program must be compiled again. */
bool line_marks_remove(const Syntax *syntax, const Program *program);

#endif
