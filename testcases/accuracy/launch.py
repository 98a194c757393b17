"""One concrete launch of a kernel, spelt for Oclgrind and for clvet.

Both spellings come from the same record, so the two tools cannot be asked about different launches.
"""

from __future__ import annotations

from dataclasses import dataclass

ELEMENT_BYTES = {
    "char": 1, "uchar": 1, "short": 2, "ushort": 2, "int": 4, "uint": 4,
    "long": 8, "ulong": 8, "float": 4, "double": 8,
}


@dataclass(frozen=True)
class Argument:
    """`size` bytes in which every `element` holds `value`, or with `ramp` its own index."""

    name: str
    space: str  # "global", "constant", "local", or "private" for one passed by value
    size: int
    element: str = "uchar"
    value: int = 0
    ramp: bool = False

    def simulator_line(self) -> str:
        if self.space == "local":
            return f"<size={self.size} uchar>"
        if self.ramp:
            last = self.size // ELEMENT_BYTES[self.element] - 1
            return f"<size={self.size} {self.element} range=0:1:{last}>"
        return f"<size={self.size} {self.element} fill={self.value}>"

    def clvet_options(self) -> list[str]:
        if self.space == "private":
            return ["--arg", f"{self.name}={self.value}"]
        return ["--buffer", f"{self.name}={self.size}"]


@dataclass(frozen=True)
class Launch:
    kernel: str
    local_size: tuple[int, ...]
    groups: tuple[int, ...]
    arguments: tuple[Argument, ...]

    @property
    def global_size(self) -> tuple[int, ...]:
        return tuple(size * count for size, count in zip(self.local_size, self.groups))

    def simulator_file(self, program: str) -> str:
        """Return the input of `oclgrind-kernel` for the source file named `program`."""
        sizes = [" ".join(map(str, (*size, 1, 1)[:3]))
                 for size in (self.global_size, self.local_size)]
        arguments = [argument.simulator_line() for argument in self.arguments]
        return "\n".join([program, self.kernel, *sizes, *arguments, ""])

    def clvet_options(self) -> list[str]:
        return ["--global-size", ",".join(map(str, self.global_size)),
                "--local-size", ",".join(map(str, self.local_size)),
                *(word for argument in self.arguments for word in argument.clvet_options())]

    def __str__(self) -> str:
        sizes = ["x".join(map(str, size)) for size in (self.global_size, self.local_size)]
        scalars = [f"{a.name} = {a.value}" for a in self.arguments if a.space == "private"]
        return ", ".join([f"global size {sizes[0]}", f"local size {sizes[1]}", *scalars])
