"""Oclgrind as the oracle: run one launch and name the kinds of fault that it reports.

Oclgrind exits 0 whatever it finds, so the answer is read from the headlines on its standard error.
Answers are cached under a hash of everything that the run sees. The limit on a run is in processor
time, so a busy machine gives the same answers as an idle one.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
import resource
import shlex
import signal
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from launch import Launch

DEFAULT_CACHE = Path.home() / ".cache" / "clvet-accuracy"
PROGRAM = "kernel.cl"
SIMULATOR_FILE = "kernel.sim"

RACE = "race"
DIVERGENCE = "divergence"
INVALID = "invalid-access"
UNBUILDABLE = "unbuildable"
TOO_SLOW = "too-slow"
FAILED = "failed"

HEADLINES = {
    RACE: re.compile(r"(Read|Write)-write data race"),
    DIVERGENCE: re.compile(r"Work-group divergence detected"),
    INVALID: re.compile(r"Invalid (read|write|memory)|Unaligned|Index \(.*\) exceeds"),
    UNBUILDABLE: re.compile(r"Build failure|Failed to create kernel|Undefined external"),
    FAILED: re.compile(r"OCLGRIND FATAL ERROR"),
}


@dataclass(frozen=True)
class Simulation:
    files: Mapping[str, bytes]  # by relative path; PROGRAM is the one that is built
    launch: Launch
    options: tuple[str, ...] = ()
    build_options: tuple[str, ...] = ()
    cpu_seconds: int = 20
    first_fault_only: bool = False

    def command(self) -> list[str]:
        # Optimisation would merge and drop the accesses under test.
        build = " ".join(["-cl-opt-disable", *self.build_options])
        return ["oclgrind-kernel", "--data-races", "--num-threads", "1", *self.options,
                "--build-options", build, SIMULATOR_FILE]

    def inputs(self) -> dict[str, bytes]:
        return {**self.files, SIMULATOR_FILE: self.launch.simulator_file(PROGRAM).encode()}

    def rerun(self, folder: Path) -> str:
        return f"cd {shlex.quote(str(folder))} && {shlex.join(self.command())}"


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def simulate(simulation: Simulation, folder: Path) -> set[str]:
    write_files(simulation.inputs(), folder)
    faults: set[str] = set()
    with subprocess.Popen(simulation.command(), cwd=folder, stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, text=True, errors="replace") as child:
        assert child.stderr
        with contextlib.suppress(ProcessLookupError):
            seconds = simulation.cpu_seconds
            resource.prlimit(child.pid, resource.RLIMIT_CORE, (0, 0))
            resource.prlimit(child.pid, resource.RLIMIT_CPU, (seconds, seconds + 1))
        for line in child.stderr:
            faults |= {fault for fault, headline in HEADLINES.items() if headline.match(line)}
            if faults and simulation.first_fault_only:
                child.kill()
                return faults
    if child.returncode in (-signal.SIGINT, -signal.SIGTERM, -signal.SIGKILL):
        raise InterruptedError("oclgrind-kernel was stopped from outside")
    if child.returncode == -signal.SIGXCPU:
        faults.add(TOO_SLOW)
    elif child.returncode != 0 and UNBUILDABLE not in faults:
        faults.add(FAILED)
    return faults


class Oracle:
    """Answers simulations from the cache where it can. Threads and processes may share a cache."""

    def __init__(self, cache: Path) -> None:
        self.cache = cache
        self.version = subprocess.run(["oclgrind-kernel", "--version"], check=True,
                                      capture_output=True, text=True).stdout

    def faults(self, simulation: Simulation) -> set[str]:
        entry = self._entry(simulation)
        if entry.exists():
            return set(entry.read_text().split())
        with tempfile.TemporaryDirectory(prefix="clvet-oclgrind-") as folder:
            faults = simulate(simulation, Path(folder))
        entry.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=entry.parent, delete=False) as partial:
            partial.write(" ".join(sorted(faults)))
        os.replace(partial.name, entry)
        return faults

    def _entry(self, simulation: Simulation) -> Path:
        inputs = {name: hashlib.sha256(content).hexdigest()
                  for name, content in simulation.inputs().items()}
        question = [self.version, simulation.command(), inputs,
                    simulation.cpu_seconds, simulation.first_fault_only]
        key = hashlib.sha256(json.dumps(question, sort_keys=True).encode()).hexdigest()
        return self.cache / key[:2] / key[2:]
