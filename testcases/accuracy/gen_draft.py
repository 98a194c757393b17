"""The state of one kernel while it is generated: its launch, its dice and its one slip.

Generators write race-free code. Wherever a programmer could go wrong they ask `slips()`, which
answers yes at no more than one place in a kernel. A slip may be harmless; only Oclgrind labels.

Every kernel has the variables `lid`, `grp` and `gid` (linear ids), `items` and `total` (work-items
in a group and in the launch), the arguments `shift`, `steps` and `limit`, and `acc`, which takes
every loaded value and never reaches an address or a branch.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from random import Random

LOCAL_SIZES = [(4,), (6,), (8,), (8,), (12,), (16,), (32,), (2, 2), (4, 2), (2, 4), (4, 4), (3, 2)]


def block(head: str, body: Iterable[str]) -> list[str]:
    return [f"{head} {{".lstrip(), *(f"    {line}" for line in body), "}"]


class Draft:
    def __init__(self, seed: str, slip_at: int | None) -> None:
        self.dice = Random(seed)
        self.local_size: tuple[int, ...] = self.dice.choice(LOCAL_SIZES)
        self.groups: tuple[int, ...] = self.dice.choice(
            [(1,), (2,), (2,), (3,), (4,)] if len(self.local_size) == 1
            else [(1, 1), (1, 2), (1, 3), (2, 1), (2, 2)])
        self.items = math.prod(self.local_size)
        self.total = self.items * math.prod(self.groups)
        self.scalars = {"shift": self.dice.randrange(1, self.items),
                        "steps": self.dice.randint(1, 3),
                        "limit": self.dice.randint(self.total // 2, self.total)}
        self.definitions: dict[str, list[str]] = {}
        self.chances_to_slip = 0
        self._slip_at = slip_at
        self._names = 0

    def pick(self, *options: str) -> str:
        return self.dice.choice(options)

    def chance(self, probability: float) -> bool:
        return self.dice.random() < probability

    def fresh(self, stem: str) -> str:
        self._names += 1
        return f"{stem}{self._names}"

    def define(self, name: str, *lines: str) -> str:
        """Put a macro, type or helper above the kernel, once, and return its name."""
        self.definitions.setdefault(name, list(lines))
        return name

    def slips(self, space: str = "local") -> bool:
        """Say whether to go wrong here. Pass "global" where that could make groups conflict."""
        # Oclgrind takes an access's group to be its linear global id over the group size. That is
        # wrong when 2-D groups lie side by side, and it then misses races between them.
        if space == "global" and len(self.groups) > 1 and self.groups[0] > 1:
            return False
        self.chances_to_slip += 1
        return self.chances_to_slip - 1 == self._slip_at
