"""Where real kernels come from: suite tables, Debian packages and plain folders.

Packages and repositories live unpacked in $CLVET_CORPUS (default ~/.cache/clvet-corpus), in one
folder for each source. A missing package is downloaded; a missing repository is skipped.

A suite is a tab-separated table with the columns `source` (`.` for the table's folder,
`deb:PACKAGE=VERSION` or `github:OWNER/NAME@REVISION`), `path`, `kernel`, `expect`, `flags` and
`launch`, where `-` means none. `$SHARED` in `flags` is the folder above the table's.
"""

from __future__ import annotations

import csv
import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

CORPUS = Path(os.environ.get("CLVET_CORPUS", Path.home() / ".cache" / "clvet-corpus")).absolute()
KERNEL_SUFFIXES = (".cl", ".opencl")
NOT_KNOWN_TO_RACE = {"clean", "unlabelled", "no-race"}
COLUMNS = ("source", "path", "kernel", "expect", "flags", "launch")


class Unavailable(OSError):
    pass


@dataclass(frozen=True)
class Subject:
    """A file to compile from the folder `root`, and what is known about its use."""

    root: Path
    path: str
    kernel: str | None = None
    flags: tuple[str, ...] = ()
    launch: tuple[str, ...] = ()  # options of `clvet check`


def unpack_package(package: str, root: Path) -> None:
    CORPUS.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CORPUS) as scratch:
        done = subprocess.run(["apt-get", "download", "--", package], cwd=scratch,
                              capture_output=True, text=True)
        archives = list(Path(scratch).glob("*.deb"))
        if done.returncode != 0 or len(archives) != 1:
            raise Unavailable(f"cannot download {package}: {done.stderr.strip()[-160:]}")
        unpacked = Path(scratch, "root")
        subprocess.run(["dpkg", "-x", archives[0], unpacked], check=True)
        unpacked.rename(root)


def source_root(source: str) -> Path:
    root = CORPUS / re.sub(r"[^\w.@=-]", "+", source)
    if root.is_dir():
        return root
    if not source.startswith("deb:"):
        raise Unavailable(f"{source} is not unpacked in {CORPUS}")
    versions = [path for path in CORPUS.glob(f"{root.name}=*") if path.suffix != ".partial"]
    if versions:
        return max(versions)
    unpack_package(source.removeprefix("deb:"), root)
    return root


def from_folder(folder: Path) -> list[Subject]:
    if not folder.is_dir():
        raise Unavailable(f"{folder} is not a folder")
    return [Subject(folder.resolve(), str(path.relative_to(folder)))
            for path in sorted(folder.rglob("*"))
            if path.suffix in KERNEL_SUFFIXES and path.is_file()]


def from_package(package: str) -> list[Subject]:
    return from_folder(source_root(f"deb:{package}"))


def words(cell: str) -> tuple[str, ...]:
    return () if cell == "-" else tuple(shlex.split(cell))


def from_suite(suite: Path) -> list[Subject]:
    with suite.open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    if not all(row.get(column) for row in rows for column in COLUMNS):
        raise Unavailable(f"{suite} needs the columns {', '.join(COLUMNS)} in every row")
    rows = [row for row in rows if NOT_KNOWN_TO_RACE & set(row["expect"].split(","))]
    roots = {".": suite.resolve().parent}
    for source in sorted({row["source"] for row in rows} - {"."}):
        try:
            roots[source] = source_root(source)
        except Unavailable as error:
            print(f"skipped: {error}", file=sys.stderr)
    shared = shlex.quote(str(roots["."].parent))
    return [Subject(roots[row["source"]], row["path"],
                    None if row["kernel"] == "-" else row["kernel"],
                    words(row["flags"].replace("$SHARED", shared)), words(row["launch"]))
            for row in rows if row["source"] in roots]
