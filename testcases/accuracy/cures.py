#!/usr/bin/env python3
"""Count the deleted-barrier mutants that `clvet check --fix` cures.

A mutant is cured when --fix changes it, clvet then reports no rule that it does not report in the
original, Oclgrind is silent at the launch that showed the race, and a second --fix changes nothing.
Mutants that clvet does not find count as not cured. It takes the options of mutation.py, with
--min-found as the least share to cure.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import checker
import harness
import mutation
import oclgrind
from mutants import MUTANT_CPU_SECONDS, Mutant

CURED = "cured"


def fix(clvet: str, mutant: Mutant, folder: Path) -> dict[str, bytes]:
    subprocess.run(checker.command(clvet, ["--fix", *mutant.options], mutant.path), cwd=folder,
                   capture_output=True, check=False)
    return {name: (folder / name).read_bytes() for name in mutant.files}


def judge(clvet: str, mutant: Mutant, oracle: oclgrind.Oracle) -> str:
    before = checker.check(clvet, mutant.options, mutant.path, mutant.program.subject.root)
    with tempfile.TemporaryDirectory(prefix="clvet-mutant-") as name:
        folder = Path(name)
        mutant.write(folder)
        fixed = fix(clvet, mutant, folder)
        after = checker.check(clvet, mutant.options, mutant.path, folder)
        if fixed == mutant.files:
            return f"no fix for {', '.join(sorted(after.rules))}" if after.rules else "not found"
        if not after.rules <= before.rules:
            return "a finding is left"
        if fix(clvet, mutant, folder) != fixed:
            return "a second --fix changes it"
    faults = oracle.faults(
        harness.simulation(mutant.program, fixed, mutant.launch, MUTANT_CPU_SECONDS))
    return f"Oclgrind reports {', '.join(sorted(faults))}" if faults else CURED


def main() -> int:
    options = mutation.parse_options(__doc__)
    mutants = mutation.collect(options, Counter())
    oracle = oclgrind.Oracle(options.cache)
    results: Counter[str] = Counter()
    with ThreadPoolExecutor(options.jobs) as pool:
        for mutant, result in zip(mutants, pool.map(lambda m: judge(options.clvet, m, oracle),
                                                    mutants)):
            results[result] += 1
            if result != CURED:
                print(f"{mutant}: {result}", flush=True)
                if options.keep:
                    mutant.write(options.keep / f"{mutant.launch.kernel}-{mutant.barrier.line}")
    for result, count in results.most_common():
        print(f"{count}/{len(mutants)} {result}")
    return 0 if mutants and 100 * results[CURED] >= options.min_found * len(mutants) else 1


if __name__ == "__main__":
    sys.exit(main())
