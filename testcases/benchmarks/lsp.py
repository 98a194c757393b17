"""Measure `clvet lsp` on a folder of kernels: the time from an edit to its diagnostics, with no
debounce, against `clang -fsyntax-only` on the same file, and the server's memory over many edits.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import time
from pathlib import Path
from statistics import median

from lsp_client import Client

REPEATS = 3


def time_edit(client: Client, path: Path, text: str) -> float:
    start = time.perf_counter()
    client.change(path, f"{text}\n// edit {client.count}\n")
    client.diagnostics(path)
    return time.perf_counter() - start


def time_clang(clang: str, path: Path) -> float:
    start = time.perf_counter()
    subprocess.run([clang, "-fsyntax-only", "-w", "-x", "cl", "-cl-std=CL1.2",
                    "--target=spir64", path], check=True, capture_output=True)
    return time.perf_counter() - start


def resident_kib(client: Client) -> int:
    status = Path(f"/proc/{client.server.pid}/status").read_text()
    return int(re.findall(r"RssAnon:\s*(\d+)", status)[0])


def measure_time(client: Client, clang: str, folder: Path) -> Path:
    """Print the times, and return the file whose time is the median."""
    times: dict[Path, tuple[float, float]] = {}
    for path in sorted(folder.resolve().rglob("*.cl")):
        text = path.read_text(errors="replace")
        client.open(path, text)
        if any(d.get("code") == "compile-error" for d in client.diagnostics(path)):
            print(f"left out {path.name}: it does not compile")
        else:
            pairs = [(time_edit(client, path, text), time_clang(clang, path))
                     for _ in range(REPEATS)]
            times[path] = (median(p[0] for p in pairs), median(p[1] for p in pairs))
        client.close(path)
        client.diagnostics(path)
    ours, theirs = (median(pair[side] for pair in times.values()) for side in (0, 1))
    print(f"{len(times)} files: median {ours * 1000:.0f} ms against clang's "
          f"{theirs * 1000:.0f} ms, a ratio of {ours / theirs:.2f}; "
          f"the slowest takes {max(times.values())[0] * 1000:.0f} ms", flush=True)
    return sorted(times, key=lambda path: times[path])[len(times) // 2]


def measure_memory(client: Client, path: Path, edits: int) -> None:
    text = path.read_text(errors="replace")
    client.open(path, text)
    client.diagnostics(path)
    for edit in range(1, edits + 1):
        time_edit(client, path, text if edit % 2 else text[:len(text) * edit // (edits + 1)])
        if edit == 1 or edit % max(edits // 4, 1) == 0:
            print(f"after {edit} edits of {path.name}: {resident_kib(client)} KiB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--clvet", default="build/clvet")
    parser.add_argument("--clang", default="clang-19")
    parser.add_argument("--edits", type=int, default=1000)
    options = parser.parse_args()
    client = Client(options.clvet)
    measure_memory(client, measure_time(client, options.clang, options.folder), options.edits)
    client.stop()


if __name__ == "__main__":
    main()
