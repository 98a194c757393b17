"""Finds the barrier calls that a kernel reaches in the source text, and deletes them.

A call is replaced by `(void)0`, so it can be the body of an `if` or a macro, and its line breaks
are kept, so every other statement keeps its line number.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from program import Program
from signatures import Position, Signature

# Comments and strings are matched only so that calls inside them are passed over.
TOKEN = re.compile(rb'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"'
                   rb"|(?P<call>\b(?:work_group_)?barrier\s*\((?:[^()]|\([^()]*\))*\))", re.S)
DEFINITION = re.compile(rb"^[ \t]*#[ \t]*define\b(?:\\\r?\n|[^\n])*", re.M)


@dataclass(frozen=True)
class Barrier:
    file: str  # a key of Program.files
    line: int
    column: int
    start: int
    end: int
    in_macro: bool

    def deleted_from(self, text: bytes) -> bytes:
        breaks = b"".join(re.findall(rb"\\?\r?\n", text[self.start:self.end]))
        return text[:self.start] + b"(void)0" + breaks + text[self.end:]


def written_in(file: str, text: bytes) -> list[Barrier]:
    macros = [range(*match.span()) for match in DEFINITION.finditer(text)]
    spans = [match.span() for match in TOKEN.finditer(text) if match["call"]]
    return [Barrier(file, text.count(b"\n", 0, start) + 1, start - text.rfind(b"\n", 0, start),
                    start, end, any(start in macro for macro in macros)) for start, end in spans]


def reached_by(program: Program, kernel: Signature) -> list[Barrier]:
    """Debug positions do not lead into macros, so one such barrier stands for all of them."""
    written = {Position(str(program.subject.root / file), barrier.line, barrier.column): barrier
               for file, text in program.files.items() for barrier in written_in(file, text)}
    uses_macro = bool(kernel.barriers - written.keys())
    return [barrier for position, barrier in written.items()
            if position in kernel.barriers or (uses_macro and barrier.in_macro)]
