"""Wraps a real program so that `oclgrind-kernel` can run it.

Oclgrind splits its build options at spaces, so definitions go into a file that then includes the
program. `oclgrind-kernel` cannot create images, so they become dummy pointers: reads give a
constant and writes go nowhere, though the pixel is still evaluated. That can hide a race, but
cannot invent one. clvet always sees the program without this wrapper.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from launch import Launch
from oclgrind import PROGRAM, Simulation
from program import Program, split_flags

SOURCES = "source"
IMAGE_STUBS = [
    *(f"#define {prefix}{access}" for prefix in ("", "__")
      for access in ("read_only", "write_only", "read_write")),
    *(f"#define image{shape}_t global float *"
      for shape in ("1d", "1d_buffer", "1d_array", "2d", "2d_array", "3d")),
    *(f"#define get_image_{size}(image) 64" for size in ("width", "height", "depth")),
    *(f"#define read_image{suffix}(...) (({pixel})(1))"
      for suffix, pixel in (("f", "float4"), ("i", "int4"), ("ui", "uint4"))),
    *(f"#define write_image{suffix}(image, at, pixel) ((void)(pixel))"
      for suffix in ("f", "i", "ui")),
]


def wrapper(program: Program) -> bytes:
    has_images = any(p.kind == "image" for kernel in program.kernels for p in kernel.parameters)
    macros = list(IMAGE_STUBS) if has_images else []
    includes = []
    for option, value in split_flags(program.flags):
        if option == "-D":
            name, equals, text = value.partition("=")
            macros.append(f"#define {name} {text if equals else 1}")
        elif option == "-U":
            macros.append(f"#undef {value}")
        elif option == "-include":
            # A header from outside the root is pasted in, so that the cache's key covers it.
            includes.append(Path(value).read_text() if os.path.isabs(value)
                            else f'#include "{value}"')
    return "\n".join([*macros, *includes, f'#include "{program.subject.path}"', ""]).encode()


def simulation(program: Program, files: Mapping[str, bytes], launch: Launch,
               cpu_seconds: int) -> Simulation:
    """Describe a run of `files`, which are the program's or a changed copy, to its first fault."""
    folders = [SOURCES, *(os.path.join(SOURCES, value)
                          for option, value in split_flags(program.flags) if option == "-I")]
    inputs = {f"{SOURCES}/{name}": content for name, content in files.items()}
    return Simulation({PROGRAM: wrapper(program), **inputs}, launch,
                      build_options=(program.standard, *(f"-I{folder}" for folder in folders)),
                      cpu_seconds=cpu_seconds, first_fault_only=True)
