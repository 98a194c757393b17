#!/usr/bin/env python3
"""Compare clvet's verdict with Oclgrind's on random kernels, each at one stated launch.

A verdict is `divergence`, else `race`, else `clean`: once a group has diverged, which accesses are
ordered is undefined. Both tools are told to report racing writes of equal values. Anything else
from either tool is a disagreement, since the kernels have no other fault.

Exit status: 0 if the tools agree on every kernel, 1 if not, 2 for a usage error.
"""

from __future__ import annotations

import argparse
import os
import shlex
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import checker
import oclgrind
from generator import Kernel, generate
from oclgrind import DIVERGENCE, RACE

CLEAN = "clean"


@dataclass(frozen=True)
class Comparison:
    number: int
    kernel: Kernel
    oclgrind: str
    clvet: str


def simulation_of(kernel: Kernel) -> oclgrind.Simulation:
    return oclgrind.Simulation({oclgrind.PROGRAM: kernel.source.encode()}, kernel.launch,
                               options=("--uniform-writes",))


def clvet_options(kernel: Kernel) -> list[str]:
    return ["--extend-select", "same-value-write", *kernel.launch.clvet_options()]


def oclgrind_verdict(oracle: oclgrind.Oracle, kernel: Kernel) -> str:
    faults = oracle.faults(simulation_of(kernel))
    if faults - {RACE, DIVERGENCE} or (faults and not kernel.slipped):
        return f"a faulty generator ({', '.join(sorted(faults))})"
    return DIVERGENCE if DIVERGENCE in faults else RACE if faults else CLEAN


def clvet_verdict(clvet: str, kernel: Kernel) -> str:
    with tempfile.TemporaryDirectory(prefix="clvet-differential-") as folder:
        Path(folder, oclgrind.PROGRAM).write_text(kernel.source)
        try:
            report = checker.check(clvet, clvet_options(kernel), oclgrind.PROGRAM, Path(folder))
        except checker.CheckFailed as error:
            return f"failed ({error})"
    if "barrier-divergence" in report.rules:
        return DIVERGENCE
    if report.races:
        return RACE
    return ", ".join(sorted(report.rules)) or ("incomplete" if report.incomplete else CLEAN)


def explain(comparison: Comparison, options: argparse.Namespace) -> None:
    print(f"seed {options.seed}, kernel {comparison.number}: "
          f"Oclgrind says {comparison.oclgrind}, clvet says {comparison.clvet}")
    if options.keep is None:
        again = [sys.argv[0], "--clvet", options.clvet, "--seed", str(options.seed),
                 "--first", str(comparison.number), "--count", "1", "--keep", "build/disagreements"]
        print(f"  rerun: {shlex.join(again)}", flush=True)
        return
    folder = options.keep / f"{options.seed}-{comparison.number}"
    simulation = simulation_of(comparison.kernel)
    oclgrind.write_files(simulation.inputs(), folder)
    command = checker.command(options.clvet, clvet_options(comparison.kernel),
                              str(folder / oclgrind.PROGRAM))
    print(f"  rerun: {shlex.join(command)}\n  rerun: ({simulation.rerun(folder)})", flush=True)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--clvet", required=True, type=checker.executable, metavar="PATH")
    parser.add_argument("--count", type=int, default=40, metavar="N", help="kernels to compare")
    parser.add_argument("--seed", type=int, default=1, metavar="S")
    parser.add_argument("--first", type=int, default=0, metavar="N", help="start at this kernel")
    parser.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)), metavar="N")
    parser.add_argument("--cache", type=Path, default=oclgrind.DEFAULT_CACHE, metavar="DIR",
                        help="where Oclgrind's answers are kept")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="save each disagreement here")
    options = parser.parse_args()
    if options.count < 1 or options.jobs < 1:
        parser.error("--count and --jobs must be at least 1")
    return options


def main() -> int:
    options = parse_options()
    oracle = oclgrind.Oracle(options.cache)

    def compare(number: int) -> Comparison:
        kernel = generate(options.seed, number)
        return Comparison(number, kernel, oclgrind_verdict(oracle, kernel),
                          clvet_verdict(options.clvet, kernel))

    labels: Counter[str] = Counter()
    disagreements = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for comparison in pool.map(compare, range(options.first, options.first + options.count)):
            labels[comparison.oclgrind] += 1
            if comparison.oclgrind != comparison.clvet:
                disagreements += 1
                explain(comparison, options)
    mix = ", ".join(f"{count} {label}" for label, count in sorted(labels.items()))
    print(f"disagreements {disagreements}/{options.count} (Oclgrind: {mix})")
    return 1 if disagreements else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        print(f"differential.py: {error}", file=sys.stderr)
        sys.exit(2)
