#!/usr/bin/env python3
"""Check that imports between folders run one way, in the order of docs/architecture.md's table.

Run it from the repository's root, with the C files as arguments.
"""

import re
import sys
from pathlib import Path

PAGE = "docs/architecture.md"


def read_order() -> list[str]:
    table = Path(PAGE).read_text().split("| Folder | Job |")[1].split("\n\n")[0]
    return re.findall(r"^\| `([^`]+)`", table, re.MULTILINE)


def row_of(path: str, order: list[str]) -> str:
    """A file's own row if it has one, else its folder's. Only in analyzer do subfolders count."""
    folders = Path(path).parts[:-1]
    return path if path in order else "/".join(folders[:2 if folders[:1] == ("analyzer",) else 1])


def main(paths: list[str]) -> int:
    order = read_order()
    faults = []
    for path in paths:
        own = row_of(path, order)
        if own not in order:
            faults.append(f"{path}: {PAGE} has no row for '{own}'")
            continue
        for number, line in enumerate(Path(path).read_text().splitlines(), 1):
            match = re.match(r'\s*#\s*include\s*["<](.+?)[">]', line)
            if not match or not Path(match[1]).exists() and not match[1].startswith("../"):
                continue
            other = row_of(match[1], order)
            if other not in order[:order.index(own) + 1]:
                faults.append(f"{path}:{number}: '{own}' may not import '{other}'; see {PAGE}")
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
