"""Random barrier-free stretches of a kernel, each race-free for its own reason.

A phase works on a Region: the slots of a buffer that one group shares, or that the launch shares.
It does not order itself against other phases; its caller does.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import gen_indices as indices
import gen_memory as memory
from gen_draft import Draft, block


@dataclass(frozen=True)
class Region:
    buffer: memory.Buffer
    ids: indices.Range

    def slot(self, draft: Draft, index: str) -> str:
        if self.buffer.space == "local" or self.ids.id == "gid":
            return index
        if draft.slips("global"):
            return draft.pick(index, f"(grp * (items - 1) + {index})",
                              f"((grp * items + {index} + 1) % total)",
                              f"(((grp + 1) * items + {index}) % total)")
        return f"(grp * items + {index})"

    def load(self, draft: Draft, index: str) -> list[str]:
        return memory.load(draft, self.buffer, self.slot(draft, index))

    def store(self, draft: Draft, index: str) -> list[str]:
        return memory.store(draft, self.buffer, self.slot(draft, index))

    def slips(self, draft: Draft) -> bool:
        return draft.slips("global" if self.ids.id == "gid" else "local")


def decorated(draft: Draft, make: Callable[[], list[str]]) -> list[str]:
    """Wrap statements from `make` in control flow. They must be safe in any number and order."""
    form = draft.pick("plain", "plain", "plain", "if", "else", "loop", "switch")
    if form == "if":
        return block(f"if ({indices.id_condition(draft)})", make())
    if form == "else":
        return block(f"if ({indices.id_condition(draft)})", make()) + block("else", make())
    if form == "loop":
        skip = draft.pick("", "if (r == lid) continue;", "if (r > lid) break;")
        bound = draft.pick("steps", "2", "lid % 3")
        return block(f"for (int r = 0; r < {bound}; r++)", [skip, *make()] if skip else make())
    if form == "switch":
        return block(f"switch ({draft.pick('lid % 3', 'gid & 3', '(lid + steps) % 4')})", [
            *block("case 0:", make() + (["break;"] if draft.chance(0.6) else [])),
            *block("case 2:", make() + ["break;"]),
            "default:", "    acc++;"])
    return make()


def read_anywhere(draft: Draft, region: Region) -> list[str]:
    if draft.chance(0.2):
        stride = draft.pick("j++", "j += shift")
        return block(f"for (int j = 0; j < items; {stride})", region.load(draft, "j"))
    return decorated(draft, lambda: region.load(draft, indices.any_index(draft, region.ids)))


def own_slot(draft: Draft, region: Region, index: str = "") -> list[str]:
    """Each work-item reads and writes the one slot that a permutation gives it."""
    index = index or indices.permutation(draft, region.ids)

    def mine() -> str:
        return indices.any_index(draft, region.ids) if region.slips(draft) else index

    def access() -> list[str]:
        before = region.load(draft, mine()) if draft.chance(0.5) else []
        return before + region.store(draft, mine())

    return decorated(draft, access)


def own_parts(draft: Draft, region: Region) -> list[str]:
    """The fields or lanes of one slot belong to different work-items."""
    count = len(memory.parts(region.buffer, "0"))
    lines = []
    for part in draft.dice.sample(range(count), min(count, 3)):
        slot = region.slot(draft, indices.permutation(draft, region.ids))
        chosen = (part + 1) % count if region.slips(draft) else part
        target = memory.parts(region.buffer, slot)[chosen]
        lines += memory.store_to(draft, region.buffer.space, target)
    return lines


def one_writer(draft: Draft, region: Region) -> list[str]:
    """A single work-item has the whole region to itself."""
    i, n = region.ids.id, region.ids.size
    guard = draft.pick(f"{i} == 0", f"!{i}", f"{i} == shift", f"{i} + 1 >= {n}", f"{i} < 1")
    if region.slips(draft):
        guard = draft.pick(f"{i} <= 1", f"{i} % ({n} - 1) == 0", "get_local_id(0) == 0")
    body = region.load(draft, "j") + region.store(draft, draft.pick("j", "0", "(j / 2)"))
    loop = block(f"for (int j = 0; j < {draft.pick(n, 'shift')}; j++)", body)
    return block(f"if ({guard})", loop)


def half_writes(draft: Draft, region: Region) -> list[str]:
    """Half of the slots are written, from the other half."""
    i, n = region.ids.id, region.ids.size
    guard, target, source, wrong = draft.dice.choice([
        (f"{i} < {n} / 2", i, f"({i} + {n} / 2)", f"({i} + {n} / 2 - 1)"),
        (f"{i} < {n} / 2", i, f"({n} - 1 - {i})", f"({n} - 2 - {i})"),
        (f"{i} < {n} / 2", f"(2 * {i} + 1)", f"(2 * {i})", f"((2 * {i} + 3) % {n})"),
        (f"{i} % 2 == 0", i, f"(({i} + {n} - 1) % {n})", f"(({i} + 2) % {n})"),
        (f"{i} & 1", i, f"(({i} + 2 * shift + 1) % {n})", f"(({i} + 2 * shift) % {n})"),
    ])
    source = wrong if region.slips(draft) else source
    return block(f"if ({guard})", region.load(draft, source) + region.store(draft, target))


def strided(draft: Draft, region: Region) -> list[str]:
    """A few work-items cover the region in a strided loop."""
    i, n = region.ids.id, region.ids.size
    workers = draft.dice.randint(2, 4)
    stride = workers - 1 if region.slips(draft) else workers
    loop = block(f"for (int j = {i}; j < {n}; j += {stride})", region.store(draft, "j"))
    return block(f"if ({i} < {workers})", loop)


def atomics(draft: Draft, region: Region) -> list[str]:
    if not region.buffer.takes_atomics:
        return own_slot(draft, region)

    def update() -> list[str]:
        slot = region.slot(draft, indices.any_index(draft, region.ids))
        return memory.atomic_update(draft, region.buffer, slot)

    return decorated(draft, update) + update()


def any_phase(draft: Draft, region: Region) -> list[str]:
    phases: list[Callable[[Draft, Region], list[str]]] = [
        read_anywhere, read_anywhere, own_slot, own_slot, own_parts,
        one_writer, half_writes, strided, atomics]
    return draft.dice.choice(phases)(draft, region)
