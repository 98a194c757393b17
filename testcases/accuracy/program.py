"""Compiles a subject with clang to learn its kernels and the files that it is made of.

Shipped kernels often leave sizes for the host to define. An undeclared name in capitals is given a
plausible value, and that definition becomes one of the program's flags for every tool.
"""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from signatures import Signature, read_signatures
from subjects import Subject

CLANG = ["clang-19", "-target", "spir64", "-x", "cl", "-w", "-fgnu89-inline",
         "-D__OPENCL_VERSION__=120"]
EMIT_IR = ["-O0", "-gline-tables-only", "-cl-kernel-arg-info", "-S", "-emit-llvm", "-o", "-"]
STANDARDS = ("-cl-std=CL1.2", "-cl-std=CL2.0")  # all that Oclgrind has
UNDECLARED_MACRO = re.compile(r"undeclared identifier '([A-Z][A-Z0-9_]*)'")
GUESSED_MACRO_VALUE = 64
MAX_PREPROCESSED_BYTES = 400_000  # Oclgrind rebuilds the program for every launch.


class Unusable(Exception):
    """The subject can give no mutant; the message is the reason."""


@dataclass(frozen=True)
class Program:
    subject: Subject
    flags: tuple[str, ...]  # for clvet, run from the subject's root
    standard: str  # the oldest that accepts the program
    files: dict[str, bytes]  # by path from the root: the subject and the headers under that root
    kernels: tuple[Signature, ...]


def split_flags(flags: tuple[str, ...]) -> list[tuple[str, str]]:
    """Return the preprocessor's options as pairs such as ("-D", "N=4"), and drop the others."""
    pairs = []
    rest = iter(flags)
    for word in rest:
        if match := re.fullmatch(r"(-include|-[DUI])(.*)", word):
            pairs.append((match[1], match[2] or next(rest, "")))
    return pairs


def clang(subject: Subject, flags: tuple[str, ...], *more: str) -> subprocess.CompletedProcess[str]:
    options = [word for pair in split_flags(flags) for word in pair]
    return subprocess.run([*CLANG, *options, *more, f"./{subject.path}"], cwd=subject.root,
                          capture_output=True, text=True, errors="replace")


def screen(subject: Subject) -> None:
    """Reject cheaply what is not worth compiling."""
    text = clang(subject, subject.flags, STANDARDS[0], "-E", "-P").stdout
    if not re.search(r"barrier\s*\(", text):
        raise Unusable("no barrier")
    if len(text) > MAX_PREPROCESSED_BYTES:
        raise Unusable("too large")


def read_dependencies(root: Path, makefile: Path) -> dict[str, bytes]:
    _target, *names = shlex.split(makefile.read_text().replace("\\\n", " "))
    paths = [Path(os.path.normpath(root / name)) for name in names]
    return {str(path.relative_to(root)): path.read_bytes()
            for path in paths if path.is_relative_to(root)}


def load(subject: Subject) -> Program:
    screen(subject)
    with tempfile.TemporaryDirectory(prefix="clvet-program-") as scratch:
        makefile = Path(scratch, "dependencies")
        for standard in STANDARDS:
            flags = subject.flags
            options = [standard, *EMIT_IR, "-MMD", "-MF", str(makefile),
                       f"-fdebug-compilation-dir={subject.root}"]
            done = clang(subject, flags, *options)
            if missing := set(UNDECLARED_MACRO.findall(done.stderr)):
                flags += tuple(f"-D{name}={GUESSED_MACRO_VALUE}" for name in sorted(missing))
                done = clang(subject, flags, *options)
            if done.returncode == 0:
                kernels = [kernel for kernel in read_signatures(done.stdout)
                           if subject.kernel in (None, kernel.name)]
                return Program(subject, flags, standard,
                               read_dependencies(subject.root, makefile), tuple(kernels))
    raise Unusable("does not compile")
