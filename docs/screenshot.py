#!/usr/bin/env python3
"""Draw what `clvet check examples` prints: docs/screenshot.py build/clvet > docs/screenshot.svg"""

from __future__ import annotations

import os
import re
import subprocess
import sys
from html import escape
from itertools import groupby
from pathlib import Path

COLUMNS, CELL, ROW, MARGIN = 124, 8.4, 19, 16
COLOURS = {"31": "#ff7b72", "32": "#7ee787", "33": "#e3b341", "34": "#79c0ff", "35": "#d2a8ff",
           "36": "#76e3ea"}
Cell = tuple[str, str]  # a character, and its SVG attributes


def rows_of(line: str) -> list[list[Cell]]:
    """Read the colours of a line, and wrap it at spaces."""
    cells: list[Cell] = []
    for codes, text in re.findall(r"(?:\x1b\[([\d;]*)m)?([^\x1b]*)", line):
        style = "".join(f' fill="{COLOURS[code]}"' if code in COLOURS
                        else ' font-weight="bold"' * (code == "1") for code in codes.split(";"))
        cells += [(character, style) for character in text]
    plain = "".join(cell[0] for cell in cells)
    rows = re.finditer(rf".{{1,{COLUMNS}}}(?: |$)|.{{{COLUMNS}}}|^$", plain)
    return [cells[row.start():row.end()] for row in rows]


def draw(row: list[Cell], number: int) -> str:
    spans = "".join(f"<tspan{style}>{escape(''.join(cell[0] for cell in run))}</tspan>"
                    for style, run in groupby(row, lambda cell: cell[1]))
    top = MARGIN + 14 + ROW * number
    return f'<text x="{MARGIN}" y="{top}" xml:space="preserve">{spans}</text>'


def main() -> None:
    done = subprocess.run([Path(sys.argv[1]).resolve(), "check", "examples"], text=True,
                          cwd=Path(__file__).resolve().parent.parent, stdout=subprocess.PIPE,
                          env={**os.environ, "FORCE_COLOR": "1", "NO_COLOR": ""}, check=False)
    rows = [row for line in ["$ clvet check examples", *done.stdout.splitlines()]
            for row in rows_of(line)]
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{COLUMNS * CELL + 2 * MARGIN:.0f}" '
          f'height="{len(rows) * ROW + 2 * MARGIN}" font-size="14" fill="#e6edf3" '
          'font-family="Menlo, Consolas, \'DejaVu Sans Mono\', monospace">',
          '<rect width="100%" height="100%" rx="8" fill="#0d1117"/>',
          *(draw(row, number) for number, row in enumerate(rows)), "</svg>", sep="\n")


if __name__ == "__main__":
    main()
