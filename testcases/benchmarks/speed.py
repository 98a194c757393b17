"""Measure clvet beside clang, clang-tidy and Oclgrind, and print each ratio with its target.

Times are processor times, children included, except where a row says "wall". Memory is the peak of
the largest process. Exit status: 1 if a target is missed, 2 if a command fails, otherwise 0.
"""

from __future__ import annotations

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import checker
import subjects

OPENCL = ["-x", "cl", "-cl-std=CL1.2", "--target=spir64", "-w"]
HASHCAT_FILE = "m00000_a0-pure.cl"
HASHCAT_MACROS = """KERNEL_STATIC INCLUDE_PATH=. XM2S(x)=#x M2S(x)=XM2S(x) LOCAL_MEM_TYPE=1
    VENDOR_ID=64 CUDA_ARCH=0 VECT_SIZE=1 DEVICE_TYPE=4 DGST_R0=0 DGST_R1=1 DGST_R2=2 DGST_R3=3
    DGST_ELEM=4 KERN_TYPE=0 ATTACK_EXEC=11 ATTACK_KERN=0""".split()
STENCIL = """kernel void heat(global float *u, int n)
{
    int i = get_global_id(0);
    if (i > 0 && i < n - 1)
        u[i] = 0.5f * (u[i - 1] + u[i + 1]);
}
"""


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    megabytes: float


@dataclass(frozen=True)
class Row:
    work: str
    top: float
    bottom: float
    least: float = 0
    most: float = float("inf")
    unit: str = "s"

    @property
    def holds(self) -> bool:
        return self.least <= self.top / self.bottom <= self.most

    def __str__(self) -> str:
        target = f"at least {self.least:g}" if self.least else f"at most {self.most:g}"
        return (f"| {self.work} | {self.top:.2f} / {self.bottom:.2f} {self.unit} "
                f"| {self.top / self.bottom:.2f} | {target}{'' if self.holds else ', missed'} |")


@dataclass(frozen=True)
class Bench:
    clvet: str
    llvm: str
    repeats: int
    scratch: Path

    def once(self, command: Sequence[str], folder: Path) -> Cost:
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as child:
            _, status, usage = os.wait4(child.pid, 0)
        if status:
            raise OSError(f"failed in {folder}: {shlex.join(command)}")
        return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start,
                    usage.ru_maxrss * 1024 / 1e6)

    def race(self, folder: Path, *commands: Sequence[str]) -> list[Cost]:
        """The commands take turns, so that a machine's slow spell falls on them all."""
        rounds = [[self.once(command, folder) for command in commands]
                  for _ in range(self.repeats)]
        return [Cost(min(cost.cpu for cost in costs), min(cost.wall for cost in costs),
                     max(cost.megabytes for cost in costs)) for costs in zip(*rounds)]

    def command(self, *options: str) -> list[str]:
        return [self.clvet, "check", "--exit-zero", *options]

    def check(self, folder: Path, *options: str) -> Cost:
        return self.race(folder, self.command(*options))[0]


def darktable(bench: Bench) -> Iterator[Row]:
    folder = subjects.source_root("deb:darktable") / "usr/share/darktable/kernels"
    files = sorted(path.name for path in folder.glob("*.cl"))
    one, two, syntax = bench.race(folder, bench.command("-j1", *files),
                                  bench.command("-j2", *files),
                                  [f"clang-{bench.llvm}", *OPENCL, "-fsyntax-only", *files])
    yield Row("darktable: `-j1` / `clang -fsyntax-only`", one.cpu, syntax.cpu, most=2.5)
    yield Row("darktable: the same, wall", one.wall, syntax.wall, most=2.5)
    tidy = bench.once([f"clang-tidy-{bench.llvm}",
                       "--config={Checks: 'clang-analyzer-*,bugprone-*'}", *files, "--", *OPENCL],
                      folder)
    yield Row("darktable: clang-tidy / `-j1`", tidy.cpu, one.cpu, least=2.5)
    yield Row("darktable: `-j1` / `-j2`, wall", one.wall, two.wall, least=1.7)
    cached = ["-j1", "--cache", str(bench.scratch / "cache"), *files]
    bench.check(folder, *cached)
    yield Row("darktable: no cache / cached rerun", one.cpu, bench.check(folder, *cached).cpu,
              least=10)


def hashcat(bench: Bench) -> Iterator[Row]:
    folder = subjects.source_root("deb:hashcat-data") / "usr/share/hashcat/OpenCL"
    build = ["-I.", *(f"-D{macro}" for macro in HASHCAT_MACROS), HASHCAT_FILE]
    own, emit = bench.race(folder, bench.command("-cl-std=CL1.2", *build),
                           [f"clang-{bench.llvm}", *OPENCL, "-O0", "-gline-tables-only",
                            "-emit-llvm", "-c", "-o", "-", *build])
    yield Row("hashcat: clvet / `clang -emit-llvm`", own.cpu, emit.cpu, most=2)
    yield Row("hashcat: memory / 1 GB", own.megabytes, 1000, most=1, unit="MB")


def stencil(bench: Bench) -> Iterator[Row]:
    items = 1 << 20
    (bench.scratch / "heat.cl").write_text(STENCIL)
    (bench.scratch / "heat.sim").write_text(
        f"heat.cl\nheat\n{items} 1 1\n64 1 1\n<size={4 * items} float range=0:1:{items - 1}>\n"
        f"<size=4 int fill={items}>\n")
    simulated = bench.once(["oclgrind-kernel", "--data-races", "--num-threads", "1", "heat.sim"],
                           bench.scratch)
    own = bench.check(bench.scratch, f"--global-size={items}", "--local-size=64",
                      f"--arg=n={items}", "heat.cl")
    yield Row("stencil: Oclgrind / clvet", simulated.cpu, own.cpu, least=100)


def kernel(name: str, body: str) -> str:
    return (f"kernel void {name}(global uint *out, global const uint *in)\n{{\n"
            f"size_t i = get_global_id(0);\nuint x = in[i];\n{body}}}\n")


def plain(number: int) -> str:
    return kernel(f"k{number}", "out[i] = x;\n")


# For each thing that grows: its smaller count, and the texts of the files for a count.
GROWTH: dict[str, tuple[int, Callable[[int], list[str]]]] = {
    "kernels": (200, lambda count: ["".join(map(plain, range(count)))]),
    "statements": (2000, lambda count: [kernel("k", "".join(
        f"x = x * 3 + {n};\n" for n in range(count)) + "out[i] = x;\n")]),
    "accesses": (200, lambda count: [kernel("k", "".join(
        f"out[i * {count} + {n}] = x;\n" for n in range(count)))]),
    "files": (10, lambda count: list(map(plain, range(count)))),
}


def growth(bench: Bench) -> Iterator[Row]:
    for name, (count, texts) in GROWTH.items():
        costs = []
        for size in (count, 10 * count):
            folder = bench.scratch / f"{name}{size}"
            folder.mkdir()
            for number, text in enumerate(texts(size)):
                (folder / f"{number}.cl").write_text(text)
            costs.append(bench.check(folder, "-j1"))
        small, large = costs
        work = f"{10 * count} / {count} {name}"
        yield Row(f"{work}: time", large.cpu, small.cpu, most=12)
        yield Row(f"{work}: memory", large.megabytes, small.megabytes, most=12, unit="MB")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--clvet", required=True, type=checker.executable, metavar="PATH")
    parser.add_argument("--llvm", default="19", metavar="VERSION")
    parser.add_argument("--repeats", type=int, default=5, metavar="N",
                        help="take the best of N; clang-tidy and Oclgrind run once")
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    print("| Work | Measured | Ratio | Target |\n| --- | --- | --- | --- |")
    missed = False
    with tempfile.TemporaryDirectory(prefix="clvet-speed-") as scratch:
        bench = Bench(options.clvet, options.llvm, options.repeats, Path(scratch))
        for part in (darktable, hashcat, stencil, growth):
            for row in part(bench):
                print(row, flush=True)
                missed |= not row.holds
    return int(missed)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        print(f"speed.py: {error}", file=sys.stderr)
        sys.exit(2)
