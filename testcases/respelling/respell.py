#!/usr/bin/env python3
"""Checks that how a kernel is written changes neither the rules nor the severities it gets.

Each file of testcases/kernels is checked as it is, under each rewrite, and under a random mix.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
import tempfile
from bisect import insort
from dataclasses import dataclass
from pathlib import Path
from random import Random

from kernel_text import parse
from rewrites import REWRITES

KERNELS = Path(__file__).resolve().parent.parent / "kernels"
MIX = "mix"


@dataclass
class Variant:
    path: Path
    options: str
    applied: dict[str, list[str]]  # for each kernel, the rewrites that changed it


def write_variant(original: Path, how: str, seed: int, folder: Path) -> Variant:
    """`how` is the name of a rewrite or MIX. Any other name rewrites nothing."""
    source = original.read_text()
    kernels, tail = parse(source)
    applied: dict[str, list[str]] = {}
    for kernel in kernels:
        random = Random(f"{seed} {how} {kernel.name}")
        for rewrite in REWRITES:
            before = kernel.text()
            if how == rewrite.__name__ or (how == MIX and random.random() < 0.5):
                rewrite(kernel, random)
            if kernel.text() != before:
                applied.setdefault(kernel.name, []).append(rewrite.__name__)
    path = folder / how / original.name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join([*(k.needs for k in kernels), *(k.text() for k in kernels), tail]))
    options = re.search(r"// options:(.*)", source)
    return Variant(path, options[1] if options else "", applied)


def findings_of(clvet: str, variants: list[Variant]) -> dict[Path, dict[str, list[str]]]:
    """For each file and kernel, its sorted severities and rules."""
    found: dict[Path, dict[str, list[str]]] = {variant.path: {} for variant in variants}
    for options in {variant.options for variant in variants}:
        paths = [variant.path for variant in variants if variant.options == options]
        ran = subprocess.run([clvet, "check", "--format", "json", *options.split(), *paths],
                             capture_output=True, text=True, check=False)
        report = json.loads(ran.stdout)
        if ran.returncode not in (0, 1) or len(report["files"]["checked"]) != len(paths):
            sys.exit(f"not checked: {report['files']['not_checked']}\n{ran.stderr}")
        for finding in report["findings"]:
            names = found[Path(finding["file"])].setdefault(finding.get("kernel") or "none", [])
            insort(names, f"{finding['severity']} {finding['rule']}")
    return found


def differences(clvet: str, originals: list[Variant], variants: list[Variant]) -> list[str]:
    found = findings_of(clvet, [*originals, *variants])
    expected = {original.path.name: found[original.path] for original in originals}
    lines = []
    for variant in variants:
        before, after = expected[variant.path.name], found[variant.path]
        lines += [f"{variant.path.name} {kernel}, {'+'.join(variant.applied.get(kernel, []))}: "
                  f"{before.get(kernel, [])} became {after.get(kernel, [])}"
                  for kernel in {*before, *after} if before.get(kernel) != after.get(kernel)]
    return sorted(set(lines))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clvet", default="build/clvet")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the rewrites here")
    arguments = parser.parse_args()
    files = sorted(KERNELS.glob("*.cl*"))
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        originals = [write_variant(file, "original", 0, folder) for file in files]
        variants: list[Variant] = []
        for how in [*(rewrite.__name__ for rewrite in REWRITES), MIX]:
            written = [write_variant(file, how, arguments.seed, folder) for file in files]
            count = sum(len(variant.applied) for variant in written)
            print(f"{how}: {count} kernels rewritten")
            if not count:
                return 1
            variants += [variant for variant in written if variant.applied]
        lines = differences(arguments.clvet, originals, variants)
    print(*lines, f"{len(lines)} differences", sep="\n")
    return bool(lines)


if __name__ == "__main__":
    sys.exit(main())
