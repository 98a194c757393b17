"""Reads what a launch needs to know about each kernel from clang's textual, unoptimised LLVM IR.

Parameters and required sizes come from the kernel's metadata. Dimensions and barriers come from
the calls in every function that the kernel reaches.
"""

from __future__ import annotations

import os
import re
from dataclasses import dataclass

from launch import ELEMENT_BYTES

SPACES = {"0": "private", "1": "global", "2": "constant", "3": "local"}
IR_ELEMENTS = {"i8": "char", "i16": "short", "i32": "int", "i64": "long",
               "float": "float", "double": "double"}

FUNCTION = re.compile(r"^define ([^@\n]*)@([\w.$]+)(\([^\n]*)\{\n(.*?)^\}", re.M | re.S)
BARRIER_CALL = re.compile(r"@_Z(?:7barrier|18work_group_barrier)j.*!dbg !(\d+)")
ID_CALL = re.compile(r"@_Z\d+get_(?:global|local|group)_idj\(i32 noundef (\d)\)")


@dataclass(frozen=True)
class Parameter:
    name: str
    space: str
    kind: str  # "scalar", "aggregate" (a struct or vector by value), "pointer" or "image"
    element: str  # the scalar type that it holds or starts with


@dataclass(frozen=True)
class Position:
    file: str  # absolute
    line: int
    column: int


@dataclass(frozen=True)
class Signature:
    name: str
    parameters: tuple[Parameter, ...]
    required_size: tuple[int, ...] | None
    dimensions: int
    barriers: frozenset[Position]  # a barrier from a macro has the position of the expansion


class Module:
    def __init__(self, text: str) -> None:
        self.metadata: dict[str, str] = dict(re.findall(r"^!(\d+) = (.*)", text, re.M))
        self.structs = dict(re.findall(r"^%(?:struct|union)\.(\w+) = type (.*)", text, re.M))
        functions = FUNCTION.findall(text)
        self.bodies = {name: body for _, name, _, body in functions}
        self.kernel_heads = {name: head for prefix, name, head, _ in functions
                             if "spir_kernel" in prefix}

    def attached(self, head: str, kind: str) -> list[str]:
        node = re.search(rf"!{kind} !(\d+)", head)
        items = re.findall(r'!"([^"]*)"|i32 (\d+)', self.metadata[node[1]]) if node else []
        return [text or number for text, number in items]

    def linked(self, node: str, field: str) -> str:
        link = re.search(rf"\b{field}: !(\d+)", node)
        return self.metadata[link[1]] if link else ""

    def position(self, number: str) -> Position:
        location = self.metadata[number]
        numbers = dict(re.findall(r"(line|column): (\d+)", location))
        file = self.linked(self.linked(location, "scope"), "file")
        names = dict(re.findall(r'(filename|directory): "([^"]*)"', file))
        path = os.path.normpath(os.path.join(names["directory"], names["filename"]))
        return Position(path, int(numbers["line"]), int(numbers.get("column", 0)))

    def reachable_code(self, kernel: str) -> str:
        reached = [kernel]
        for name in reached:
            callees = set(re.findall(r"@([\w.$]+)\(", self.bodies[name])) & self.bodies.keys()
            reached += callees - set(reached)
        return "".join(self.bodies[name] for name in reached)

    def parameter(self, name: str, space: str, base_type: str) -> Parameter:
        if re.fullmatch(r"image\w+_t", base_type):
            return Parameter(name, "global", "image", "float")
        base_type = "int" if base_type == "sampler_t" else base_type
        element = re.split(r"\W", base_type.removeprefix("struct "))[0]
        if element not in ELEMENT_BYTES:
            field = re.search(r"\b(i8|i16|i32|i64|float|double)\b", self.structs.get(element, ""))
            element = IR_ELEMENTS[field[1]] if field else "uchar"
        by_value = "scalar" if base_type in ELEMENT_BYTES else "aggregate"
        return Parameter(name, space, by_value if space == "private" else "pointer", element)

    def signature(self, kernel: str) -> Signature:
        head, code = self.kernel_heads[kernel], self.reachable_code(kernel)
        columns = [self.attached(head, f"kernel_arg_{column}")
                   for column in ("name", "addr_space", "base_type")]
        parameters = tuple(self.parameter(name, SPACES[space], base_type)
                           for name, space, base_type in zip(*columns))
        required = tuple(map(int, self.attached(head, "reqd_work_group_size")))
        dimensions = 1 + min(2, max(map(int, ID_CALL.findall(code)), default=0))
        barriers = frozenset(map(self.position, BARRIER_CALL.findall(code)))
        return Signature(kernel, parameters, required or None, dimensions, barriers)


def read_signatures(ir: str) -> list[Signature]:
    module = Module(ir)
    return [module.signature(kernel) for kernel in module.kernel_heads]
