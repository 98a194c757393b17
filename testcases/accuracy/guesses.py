"""Plausible small launches for a kernel, most likely first.

A guess need not be right: one under which Oclgrind finds any fault in the original is discarded.
What a suite states is kept, with at most two groups a dimension and large sizes cut to match.
Otherwise a scalar's value follows from the words in its name, or else it is taken for a size.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from launch import ELEMENT_BYTES, Argument, Launch
from signatures import Parameter, Signature

LOCAL_SIZES: dict[int, list[tuple[int, ...]]] = {
    1: [(64,), (256,), (128,), (16,)],
    2: [(8, 8), (16, 16), (64, 1), (1, 64), (32, 8)],
    3: [(4, 4, 4), (16, 16, 1), (64, 1, 1)],
}
MAX_GROUPS = 2
MAX_STATED_VALUE = 256
BUFFER_BYTES = 1 << 18  # Oclgrind's shadow memory is some fifty times this.
LOCAL_BYTES = 1 << 16
AGGREGATE_BYTES = 1 << 10  # Oclgrind takes as much as the parameter needs.

OFFSET = re.compile(r"off(set)?|start|begin|^pad")
SMALL = re.compile(r"rad(ius)?$|iter|steps|stage|pass|batch|^[pq]$")
GROUP_SIZE = re.compile(r"block_?(size|dim)|local|group_?size|^wg|tile")
HEIGHT = re.compile(r"height|rows")


@dataclass
class Stated:
    local_size: tuple[int, ...] = ()
    groups: tuple[int, ...] = ()
    values: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Shape:
    local_size: tuple[int, ...]
    groups: tuple[int, ...]
    extent: int  # the value of a scalar that is taken for a size
    ramps: bool  # whether buffers hold 0, 1, 2..., which suits indices, or only ones


def read_stated(options: tuple[str, ...]) -> Stated:
    stated = Stated()
    sizes = {}
    for option, value in zip(options[::2], options[1::2]):
        if option in ("--global-size", "--local-size", "--groups"):
            sizes[option] = tuple(map(int, value.split(",")))
        elif option in ("--arg", "--assume"):
            equalities = re.findall(r"(?:^|&& )(\w+) ?==? ?(-?\d+)(?= &&|$)", value)
            stated.values |= {name: int(number) for name, number in equalities}
    stated.local_size = sizes.get("--local-size", ())
    groups = sizes.get("--groups") or [
        total // size for total, size in zip(sizes.get("--global-size", ()), stated.local_size)]
    stated.groups = tuple(max(1, min(count, MAX_GROUPS)) for count in groups)
    return stated


def shapes(kernel: Signature, stated: Stated) -> Iterator[Shape]:
    known = stated.local_size or kernel.required_size
    local_sizes = [known] if known else LOCAL_SIZES[kernel.dimensions]
    # Sizes beyond the launch give strided loops a second trip, which many barriers exist for.
    for most_groups, groups_of_data, ramps in [(MAX_GROUPS, 2, True), (1, 4, True), (1, 1, False),
                                               (1, 0, False)]:
        for local_size in local_sizes:
            groups = stated.groups or (MAX_GROUPS,) * kernel.dimensions
            groups = tuple(min(count, most_groups) for count in (*groups, 1, 1))[:len(local_size)]
            yield Shape(local_size, groups, groups_of_data * max(local_size) or 2, ramps)


def scalar_value(parameter: Parameter, shape: Shape, stated: Stated) -> int:
    name = parameter.name.lower()
    if parameter.name in stated.values:
        value = stated.values[parameter.name]
        is_small = value <= max(MAX_STATED_VALUE, math.prod(shape.local_size))
        return value if is_small else shape.extent
    if parameter.element in ("float", "double") or ELEMENT_BYTES[parameter.element] == 1:
        return 1
    if OFFSET.search(name):
        return 0
    if SMALL.search(name):
        return 2
    if GROUP_SIZE.search(name):
        return max(shape.local_size)
    if HEIGHT.search(name) and len(shape.local_size) > 1:
        return shape.local_size[1] * shape.groups[1]
    return shape.extent


def argument(parameter: Parameter, shape: Shape, stated: Stated) -> Argument:
    name, space, element = parameter.name, parameter.space, parameter.element
    if space == "private":
        size = ELEMENT_BYTES[element] if parameter.kind == "scalar" else AGGREGATE_BYTES
        return Argument(name, space, size, element, scalar_value(parameter, shape, stated))
    if parameter.kind == "image":
        return Argument(name, space, ELEMENT_BYTES[element], element)
    return Argument(name, space, LOCAL_BYTES if space == "local" else BUFFER_BYTES, element, 1,
                    ramp=shape.ramps and ELEMENT_BYTES[element] >= 4)


def launches(kernel: Signature, options: tuple[str, ...]) -> list[Launch]:
    """Return distinct guesses, given launch options in the form that `clvet check` takes."""
    stated = read_stated(options)
    return list(dict.fromkeys(
        Launch(kernel.name, shape.local_size, shape.groups,
               tuple(argument(parameter, shape, stated) for parameter in kernel.parameters))
        for shape in shapes(kernel, stated)))
