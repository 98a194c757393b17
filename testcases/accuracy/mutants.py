"""Makes mutants of real kernels, each without one barrier and with a race that Oclgrind confirms.

A mutant is confirmed when, at one launch, Oclgrind finds nothing at all in the original and a race
in the mutant. A barrier gives at most one mutant, however many kernels or copies of its file reach
it. Nothing here runs clvet, so any check that needs real races with a known cure can use it:

    for mutant in confirmed_mutants(subjects.from_package("darktable"), Oracle(cache), jobs=4):
        mutant.write(folder)  # then, in folder: clvet check *mutant.options mutant.path
"""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import barriers
import guesses
import harness
import oclgrind
from launch import Launch
from oclgrind import Oracle
from program import Program, Unusable, load
from signatures import Signature
from subjects import Subject

SILENT_LAUNCHES = 3  # One launch may not reach a barrier, or give its loop a second trip.
ORIGINAL_CPU_SECONDS = 3
MUTANT_CPU_SECONDS = 10
MAX_SLOW_LAUNCHES = 2


@dataclass(frozen=True)
class Mutant:
    program: Program
    barrier: barriers.Barrier
    launch: Launch

    @property
    def path(self) -> str:
        return self.program.subject.path

    @property
    def options(self) -> list[str]:
        """Return the options of `clvet check` that select the kernel. They state no launch."""
        return [*self.program.flags, "--kernel", self.launch.kernel]

    @property
    def files(self) -> dict[str, bytes]:
        original, name = self.program.files, self.barrier.file
        return {**original, name: self.barrier.deleted_from(original[name])}

    def simulation(self) -> oclgrind.Simulation:
        return harness.simulation(self.program, self.files, self.launch, MUTANT_CPU_SECONDS)

    def write(self, folder: Path) -> None:
        oclgrind.write_files(self.files, folder)

    def __str__(self) -> str:
        return f"{self.barrier.file}:{self.barrier.line} [{self.launch.kernel}]"


@dataclass
class Harvest:
    """One subject's mutants, and how many of its barriers gave none, by reason."""

    mutants: list[Mutant] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)


def silent_launches(program: Program, kernel: Signature, oracle: Oracle) -> Iterator[Launch]:
    slow = 0
    for launch in guesses.launches(kernel, program.subject.launch):
        faults = oracle.faults(
            harness.simulation(program, program.files, launch, ORIGINAL_CPU_SECONDS))
        slow += oclgrind.TOO_SLOW in faults
        if oclgrind.UNBUILDABLE in faults or slow == MAX_SLOW_LAUNCHES:
            return
        if not faults:
            yield launch


def mutate(subject: Subject, oracle: Oracle) -> Harvest:
    harvest = Harvest()
    try:
        program = load(subject)
    except Unusable as reason:
        harvest.dropped[f"files: {reason}"] += 1
        return harvest
    confirmed: dict[barriers.Barrier, Mutant] = {}
    reached: set[barriers.Barrier] = set()
    tried: set[barriers.Barrier] = set()
    for kernel in program.kernels:
        wanted = [b for b in barriers.reached_by(program, kernel) if b not in confirmed]
        reached.update(wanted)
        launches = itertools.islice(silent_launches(program, kernel, oracle), SILENT_LAUNCHES)
        while wanted and (launch := next(launches, None)):
            tried.update(wanted)
            for mutant in (Mutant(program, barrier, launch) for barrier in wanted):
                if oclgrind.RACE in oracle.faults(mutant.simulation()):
                    confirmed[mutant.barrier] = mutant
            wanted = [barrier for barrier in wanted if barrier not in confirmed]
    harvest.mutants += confirmed.values()
    harvest.dropped["barriers: no silent launch"] = len(reached - tried)
    harvest.dropped["barriers: no race without it"] = len(tried) - len(confirmed)
    return harvest


def confirmed_mutants(subjects: Sequence[Subject], oracle: Oracle, jobs: int,
                      dropped: Counter[str] | None = None) -> Generator[Mutant, None, None]:
    """Yield mutants in the order of `subjects`, counting the rest in `dropped`.

    Close the generator to stop early.
    """
    seen: set[bytes] = set()
    pool = ThreadPoolExecutor(jobs)
    try:
        for harvest in pool.map(lambda subject: mutate(subject, oracle), subjects):
            if dropped is not None:
                dropped += harvest.dropped
            for mutant in harvest.mutants:
                text = mutant.files[mutant.barrier.file]
                if text not in seen:
                    seen.add(text)
                    yield mutant
    finally:
        pool.shutdown(cancel_futures=True)
