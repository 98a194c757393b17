"""Random index expressions and conditions, from ids and scalar arguments alone.

A Range is an id together with the number of values that it takes. Every index made from it lies
in [0, count), which keeps kernels in bounds whether or not they race.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

from gen_draft import Draft


@dataclass(frozen=True)
class Range:
    id: str
    size: str
    count: int  # always even


def in_group(draft: Draft) -> Range:
    return Range("lid", "items", draft.items)


def in_launch(draft: Draft) -> Range:
    return Range("gid", "total", draft.total)


def permutation(draft: Draft, ids: Range) -> str:
    """Return an index that differs for any two ids."""
    i, n = ids.id, draft.pick(ids.size, str(ids.count))
    stride = draft.dice.choice([k for k in (3, 5, 7, 11) if math.gcd(k, ids.count) == 1])
    forms = [i, i, f"({n} - 1 - {i})", f"(({i} + 1) % {n})", f"(({i} + shift) % {n})",
             f"({i} ^ 1)", f"({i} * {stride} % {n})", f"({i} / 2 + {i} % 2 * ({n} / 2))",
             f"({i} == 0 ? {n} - 1 : {i} - 1)"]
    if ids.count.bit_count() == 1:
        forms += [f"({i} ^ shift)", f"({i} ^ ({i} >> 1))", f"(({i} - shift) & ({n} - 1))"]
    if ids.id == "lid" and len(draft.local_size) == 2:
        forms += ["(lx * (int)get_local_size(1) + ly)", f"mad24(lx, {draft.local_size[1]}, ly)"]
    if draft.chance(0.1):
        mirror = draft.define("mirror", "int mirror(int i, int n) { return n - 1 - i; }")
        return f"{mirror}({i}, {n})"
    if draft.chance(0.1):
        wrap = draft.define("WRAP", "#define WRAP(i, n) (((i) + (n)) % (n))")
        return f"{wrap}({i} - shift, {n})"
    return draft.pick(*forms)


def colliding(draft: Draft, ids: Range) -> str:
    """Return an index that some ids share, often only two of them."""
    i, n = ids.id, ids.size
    return draft.pick(f"({i} / 2)", f"({i} & ~1)", f"({i} % ({n} - 1))", f"min({i} + 1, {n} - 1)",
                      f"max({i} - 1, 0)", f"clamp({i} + shift, 0, {n} - 1)", f"({i} * 2 % {n})",
                      f"(int)abs({i} - 1)", "shift", "0")


def any_index(draft: Draft, ids: Range) -> str:
    return permutation(draft, ids) if draft.chance(0.6) else colliding(draft, ids)


def id_condition(draft: Draft) -> str:
    """Return a condition that usually splits a group."""
    forms = ["lid < items / 2", "lid % 2 == 0", "lid != 0", "lid >= shift", "gid < limit",
             "(lid & 3) != 1", "lid > 0 && lid < items - 1", "lid == 0 || gid % 3 == 1"]
    if len(draft.local_size) == 2:
        forms += ["lx <= ly", "ly == 0", "(lx + ly) % 2"]
    return draft.pick(*forms)


def uniform_condition(draft: Draft) -> str:
    """Return a condition on which a whole group agrees, though it may mention an id."""
    return draft.pick("grp % 2 == 0", "steps > 1", "grp * items < limit", "lid < items",
                      "(gid - lid) % 2 == 0 || steps > 0", "shift != steps", "lid / items == grp")
