"""Strings phases together with just the barriers that they need, inside random control flow.

The schedule remembers which buffers were touched since their memory was last fenced, and puts a
barrier before a phase that touches one again. Few barriers are spare, so a slip usually shows.

Oclgrind tells barriers apart by instruction alone, not by caller or loop iteration. It would miss
work-items that reach one barrier by different calls or on different trips, so every divergent slip
here changes how many barriers a work-item meets.
"""

from __future__ import annotations

import gen_indices as indices
import gen_phases as phases
from gen_draft import Draft, block
from gen_memory import Buffer

FENCES = {"local": "CLK_LOCAL_MEM_FENCE", "global": "CLK_GLOBAL_MEM_FENCE"}


class Schedule:
    def __init__(self, draft: Draft, regions: list[phases.Region]) -> None:
        self.draft = draft
        self.regions = regions
        # Local memory has just been initialised.
        self.unfenced: set[Buffer] = {r.buffer for r in regions if r.buffer.space == "local"}

    def barrier(self, spaces: set[str]) -> list[str]:
        draft = self.draft
        spaces = set(FENCES) if draft.chance(0.15) else spaces
        self.unfenced = {buffer for buffer in self.unfenced if buffer.space not in spaces}
        flags = " | ".join(FENCES[space] for space in sorted(spaces))
        if draft.slips():
            return draft.dice.choice([[], [], [f"mem_fence({flags});"]])
        if draft.slips():
            others = [FENCES[space] for space in FENCES if space not in spaces]
            flags = draft.pick(*others, *others, "0")
        spelling = draft.pick("plain", "plain", "plain", "macro", "helper")
        call = f"barrier({flags});"
        if spelling == "macro":
            call = f"{draft.define('SYNC', '#define SYNC(flags) barrier(flags)')}({flags});"
        elif spelling == "helper":
            name = draft.fresh("sync")
            call = f"{draft.define(name, f'void {name}(void) {{ {call} }}')}();"
        if draft.slips():
            return block(f"if ({indices.id_condition(draft)})", [call])
        return [call]

    def touch(self, region: phases.Region) -> list[str]:
        """Return the barrier, if one is needed, after which a new phase may use the region."""
        lines = self.barrier({region.buffer.space}) if region.buffer in self.unfenced else []
        self.unfenced.add(region.buffer)
        return lines

    def phase(self) -> list[str]:
        region = self.draft.dice.choice(self.regions)
        return self.touch(region) + phases.any_phase(self.draft, region)

    def exchange(self, trip: str = "shift") -> list[str]:
        """Every work-item writes a slot, then reads another's."""
        draft, region = self.draft, self.draft.dice.choice(self.regions)
        return (self.touch(region) + region.store(draft, indices.permutation(draft, region.ids))
                + self.touch(region) + region.load(draft, f"((lid + {trip} + 1) % items)"))

    def reduction(self) -> list[str]:
        draft, region = self.draft, self.draft.dice.choice(self.regions)
        lines = self.touch(region)
        head, guard, target, source = draft.dice.choice([
            ("for (int s = items / 2; s > 0; s >>= 1)", "lid < s", "lid", "(lid + s)"),
            ("for (int s = 1; s < items; s *= 2)", "lid % (2 * s) == 0 && lid + s < items",
             "lid", "(lid + s)"),
            ("for (int s = 1; s < items; s <<= 1)", "2 * s * lid + s < items",
             "(2 * s * lid)", "(2 * s * lid + s)"),
        ])
        step = block(f"if ({guard})", region.load(draft, source) + region.store(draft, target))
        return lines + block(head, step + self.barrier({region.buffer.space}))

    def loop(self, depth: int) -> list[str]:
        draft, trip = self.draft, self.draft.fresh("t")
        bound = draft.pick("steps", "steps + 1", "2", "1 + grp % 2")
        if draft.slips():
            bound = draft.pick("1 + lid % 2", "steps + (lid == 0)", "(limit - lid) / items + 1")
        skip = []
        if draft.chance(0.25):
            condition = f"{trip} == {'lid' if draft.slips() else 'grp'}"
            skip = [f"if ({condition}) {draft.pick('continue', 'break')};"]
        before = set(self.unfenced)
        body = self.exchange(trip) if draft.chance(0.5) else self.steps(2, depth + 1)
        # The next trip starts with what this one left unfenced.
        if carried := {buffer.space for buffer in self.unfenced - before}:
            body += self.barrier(carried)
        self.unfenced |= before
        if not skip and draft.chance(0.3):
            head = f"while ({trip} < {bound})"
            return [f"int {trip} = 0;", *block(head, [*body, f"{trip}++;"])]
        return block(f"for (int {trip} = 0; {trip} < {bound}; {trip}++)", skip + body)

    def group_condition(self) -> str:
        draft = self.draft
        return indices.id_condition(draft) if draft.slips() else indices.uniform_condition(draft)

    def branch(self, depth: int) -> list[str]:
        condition = self.group_condition()
        before = set(self.unfenced)
        body = self.steps(1, depth + 1)
        self.unfenced |= before
        return block(f"if ({condition})", body)

    def steps(self, count: int, depth: int = 0) -> list[str]:
        lines = []
        for _ in range(count):
            nested = ["loop", "loop", "branch", "return"] if depth < 2 else []
            kind = self.draft.pick(*["phase"] * 6, "exchange", "reduction", *nested)
            if kind == "loop":
                lines += self.loop(depth)
            elif kind == "branch":
                lines += self.branch(depth)
            elif kind == "return":
                lines += [f"if (!({self.group_condition()})) return;", *self.phase()]
            elif kind == "reduction":
                lines += self.reduction()
            else:
                lines += self.exchange() if kind == "exchange" else self.phase()
        return lines
