"""Random small kernels, each with a launch. The same seed always gives the same kernel.

A kernel is race-free by construction but for at most one slip (see gen_draft.py). It stays in
bounds, initialises its local memory, and takes no address or branch from a buffer's contents, so a
single run of Oclgrind decides it.
"""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

import gen_indices as indices
import gen_phases as phases
from gen_draft import Draft, block
from gen_memory import Buffer, random_buffer
from gen_schedule import Schedule
from launch import Argument, Launch

KERNEL_NAME = "generated"
SLIP_PROBABILITY = 0.75  # Many slips are harmless; this leaves about half of the kernels faulty.


@dataclass(frozen=True)
class Kernel:
    source: str
    launch: Launch
    slipped: bool


def id_variables(draft: Draft) -> list[str]:
    if len(draft.local_size) == 1:
        gid = draft.pick("get_global_id(0)", "get_global_id(0)", "grp * items + lid")
        return ["const int lid = get_local_id(0), grp = get_group_id(0);",
                "const int items = get_local_size(0), total = get_global_size(0);",
                f"const int gid = {gid};"]
    gid = draft.pick("get_global_id(1) * get_global_size(0) + get_global_id(0)",
                     "get_global_id(0) * get_global_size(1) + get_global_id(1)")
    return ["const int lx = get_local_id(0), ly = get_local_id(1);",
            "const int lid = ly * get_local_size(0) + lx;",
            "const int grp = get_group_id(1) * get_num_groups(0) + get_group_id(0);",
            "const int items = get_local_size(0) * get_local_size(1);",
            "const int total = get_global_size(0) * get_global_size(1);",
            f"const int gid = {gid};"]


def initialise(buffer: Buffer) -> list[str]:
    zero = "(Cell){0, 0.0f, {0, 0}}" if buffer.shape == "struct" else f"({buffer.type})(0)"
    return block(f"for (int i = lid; i < {buffer.length}; i += items)",
                 [f"{buffer.name}[i] = {zero};"])


def launch_wide_phases(draft: Draft, buffer: Buffer) -> tuple[list[str], list[str]]:
    """Return code for the start and the end of the kernel. No barrier could order the two."""
    region = phases.Region(buffer, indices.in_launch(draft))
    use = draft.pick("once", "owned", "read")
    if use == "once":
        return [], phases.any_phase(draft, region)
    if use == "owned":
        index = indices.permutation(draft, region.ids)
        return phases.own_slot(draft, region, index), phases.own_slot(draft, region, index)
    first = phases.read_anywhere(draft, region)
    if region.slips(draft):
        return first, region.store(draft, "gid")
    return first, phases.read_anywhere(draft, region)


def body(draft: Draft, shared: list[Buffer], wide: Buffer) -> list[str]:
    lines = [*id_variables(draft), "uint acc = gid;"]
    for buffer in shared:
        lines += initialise(buffer) if buffer.space == "local" else []
    first, last = launch_wide_phases(draft, wide)
    schedule = Schedule(draft, [phases.Region(b, indices.in_group(draft)) for b in shared])
    lines += first + schedule.steps(draft.dice.randint(1, 4))
    if draft.chance(0.25):
        lines.append(f"if (!({indices.id_condition(draft)})) return;")
    return [*lines, *last, "out[gid] = acc;"]


def write_kernel(draft: Draft) -> tuple[str, Launch]:
    spaces = draft.dice.choice([["local"], ["local"], ["global"], ["local", "global"],
                                ["local", "local"]])
    shared = [random_buffer(draft, draft.fresh("tile" if space == "local" else "slice"), space,
                            draft.items if space == "local" else draft.total) for space in spaces]
    wide = random_buffer(draft, "data", "global", draft.total)
    arrays = [buffer for buffer in shared if buffer.space == "local" and draft.chance(0.6)]
    passed = [buffer for buffer in [wide, *shared] if buffer not in arrays]

    parameters = ["global uint *out", *(f"{b.space} {b.type} *{b.name}" for b in passed),
                  *(f"int {name}" for name in draft.scalars)]
    arguments = [Argument("out", "global", 4 * draft.total),
                 *(Argument(b.name, b.space, b.size) for b in passed),
                 *(Argument(name, "private", 4, "int", v) for name, v in draft.scalars.items())]
    declarations = [f"local {b.type} {b.name}[{b.length}] __attribute__((aligned(32)));"
                    for b in arrays]
    kernel = block(f"kernel void {KERNEL_NAME}({', '.join(parameters)})",
                   declarations + body(draft, shared, wide))
    definitions = [line for lines in draft.definitions.values() for line in lines]
    return ("\n".join([*definitions, *kernel, ""]),
            Launch(KERNEL_NAME, draft.local_size, draft.groups, tuple(arguments)))


def generate(seed: int, number: int) -> Kernel:
    """Return kernel `number` of the series that `seed` names."""
    name = f"{seed}/{number}"
    draft = Draft(name, slip_at=None)
    correct = Kernel(*write_kernel(draft), slipped=False)
    dice = Random(f"{name}/slip")
    if not draft.chances_to_slip or dice.random() >= SLIP_PROBABILITY:
        return correct
    # The same dice replay the same kernel as far as the chosen slip.
    return Kernel(*write_kernel(Draft(name, dice.randrange(draft.chances_to_slip))), slipped=True)
