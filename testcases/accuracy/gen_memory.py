"""Random buffers, and the many ways to spell an access to one slot of a buffer.

A buffer is a row of slots: a few scalars, a vector or a struct. Whatever spelling is drawn, an
access stays inside its slot unless it slips, so callers reason about slots alone. One spare slot
at the end keeps a slip in bounds.
"""

from __future__ import annotations

from dataclasses import dataclass

from gen_draft import Draft, block
from launch import ELEMENT_BYTES

CELL_BYTES = 12


@dataclass(frozen=True)
class Buffer:
    name: str
    space: str
    shape: str  # "scalars", "vector" or "struct"
    scalar: str
    width: int  # scalars in a slot
    slots: int
    lane: str = ""  # the one swizzle used on this buffer, if any

    @property
    def type(self) -> str:
        return {"scalars": self.scalar, "vector": f"{self.scalar}4", "struct": "Cell"}[self.shape]

    @property
    def length(self) -> int:
        return (self.slots + 1) * (self.width if self.shape == "scalars" else 1)

    @property
    def slot_bytes(self) -> int:
        return CELL_BYTES if self.shape == "struct" else self.width * ELEMENT_BYTES[self.scalar]

    @property
    def size(self) -> int:
        return (self.slots + 1) * self.slot_bytes

    @property
    def takes_atomics(self) -> bool:
        return self.shape != "vector" and self.scalar in ("int", "uint")

    def viewed_as(self, element: str) -> str:
        return f"(({self.space} {element} *){self.name})"


def random_buffer(draft: Draft, name: str, space: str, slots: int) -> Buffer:
    shape = draft.pick("scalars", "scalars", "scalars", "vector", "struct")
    if shape == "struct":
        draft.define("Cell", "typedef struct { int key; float weight; short tags[2]; } Cell;")
        return Buffer(name, space, shape, "int", 3, slots)
    if shape == "vector":
        # Oclgrind narrows a store to `v[i].x` to its lane, but sees a read or an update of it as a
        # read of all of v[i]. So a buffer either has one swizzle and no other narrow view, which
        # makes sharing a vector the same as sharing that lane, or has its lanes read through casts.
        lane = draft.pick("x", "y", "w", "s2", "xy", "hi", "odd") if draft.chance(0.5) else ""
        return Buffer(name, space, shape, draft.pick("int", "float"), 4, slots, lane)
    scalar = draft.pick("int", "int", "int", "uint", "float", "float", "short", "uchar", "long")
    return Buffer(name, space, shape, scalar, draft.dice.choice([1, 1, 1, 2, 3, 4]), slots)


@dataclass(frozen=True)
class Place:
    """An lvalue and its type. A swizzle has no address."""

    text: str
    type: str
    addressable: bool = True
    swizzle: str = ""  # another spelling, for plain stores only


def scaled(slot: str, scale: int, offset: int | str) -> str:
    start = slot if scale == 1 else f"{slot} * {scale}"
    return f"{start} + {offset}" if offset else start


def parts(buffer: Buffer, slot: str) -> list[Place]:
    """Return disjoint pieces of a slot, which different work-items may own."""
    if buffer.shape == "struct":
        fields = {"key": "int", "weight": "float", "tags[0]": "short", "tags[1]": "short"}
        return [Place(f"{buffer.name}[{slot}].{field}", kind) for field, kind in fields.items()]
    if buffer.lane:
        lanes = "2" if buffer.lane in ("xy", "hi", "odd") else ""
        return [Place(f"{buffer.name}[{slot}].{buffer.lane}", buffer.scalar + lanes, False)]
    if buffer.shape == "vector":
        return [Place(f"{buffer.viewed_as(buffer.scalar)}[{scaled(slot, 4, k)}]", buffer.scalar,
                      swizzle=f"{buffer.name}[{slot}].{lane}") for k, lane in enumerate("xyzw")]
    return [Place(f"{buffer.name}[{scaled(slot, buffer.width, k)}]", buffer.scalar)
            for k in range(buffer.width)]


def place(draft: Draft, buffer: Buffer, slot: str) -> Place:
    if buffer.shape == "vector" and draft.chance(0.4):
        return Place(f"{buffer.name}[{slot}]", buffer.type)
    if buffer.shape == "scalars" and buffer.width in (2, 4) and draft.chance(0.2):
        vector = f"{buffer.scalar}{buffer.width}"
        return Place(f"{buffer.viewed_as(vector)}[{slot}]", vector)
    if not buffer.lane and draft.chance(0.15):
        narrow = draft.pick("uchar", "ushort") if buffer.slot_bytes % 2 == 0 else "char"
        count = buffer.slot_bytes // ELEMENT_BYTES[narrow]
        offset = count if draft.slips(buffer.space) else draft.dice.randrange(count)
        return Place(f"{buffer.viewed_as(narrow)}[{scaled(slot, count, offset)}]", narrow)
    return draft.dice.choice(parts(buffer, slot))


def absorb(value: str, kind: str) -> str:
    """Return a statement that adds every lane of a value to `acc`."""
    if not kind[-1].isdigit():
        return f"acc += (uint){value};"
    lanes = " + ".join(f"v.s{k}" for k in range(int(kind[-1])))
    return f"{{ {kind} v = {value}; acc += (uint)({lanes}); }}"


def new_value(draft: Draft, kind: str) -> str:
    value = draft.pick("acc", "acc + lid", "gid", "acc * 3 + 1", "steps", "7")
    return f"({kind})(({kind[:-1]})({value}))" if kind[-1].isdigit() else f"({kind})({value})"


def load_from(draft: Draft, space: str, source: Place) -> list[str]:
    value = source.text
    if source.addressable and draft.chance(0.2):
        name = f"get_{space}_{source.type}"
        draft.define(name, f"{source.type} {name}(const {space} {source.type} *p) {{ return *p; }}")
        value = f"{name}(&{source.text})"
    return [absorb(value, source.type)]


def store_to(draft: Draft, space: str, target: Place) -> list[str]:
    value = new_value(draft, target.type)
    if target.swizzle and draft.chance(0.6):
        return [f"{target.swizzle} = {value};"]
    spelling = draft.pick("plain", "plain", "update", "macro", "helper", "pointer")
    if spelling == "macro":
        draft.define("SET", "#define SET(target, value) do { (target) = (value); } while (0)")
        return [f"SET({target.text}, {value});"]
    if spelling == "helper" and target.addressable:
        name = f"put_{space}_{target.type}"
        draft.define(name, f"void {name}({space} {target.type} *p, {target.type} v) {{ *p = v; }}")
        return [f"{name}(&{target.text}, {value});"]
    if spelling == "pointer" and target.addressable:
        pointer = draft.fresh("p")
        return [f"{space} {target.type} *{pointer} = &{target.text};", f"*{pointer} = {value};"]
    return [f"{target.text} {'+=' if spelling == 'update' else '='} {value};"]


def whole_slot(draft: Draft, buffer: Buffer, slot: str, writes: bool) -> list[str]:
    """Access all of a slot at once: by struct copy, vloadN or vstoreN, or a walking pointer."""
    if buffer.shape == "struct":
        cell = draft.fresh("cell")
        if writes:
            return [f"Cell {cell} = {{(int)acc, 1.0f, {{2, 3}}}};",
                    f"{buffer.name}[{slot}] = {cell};"]
        return [f"Cell {cell} = {buffer.name}[{slot}];",
                f"acc += {cell}.key + (uint){cell}.weight + {cell}.tags[0] + {cell}.tags[1];"]
    overhangs = draft.slips(buffer.space)
    if buffer.width > 1 and draft.chance(0.65):
        vector = f"{buffer.scalar}{buffer.width}"
        base = f"{buffer.name} + 1" if overhangs else buffer.name
        where = draft.pick(f"{slot}, {base}", f"0, {base} + {scaled(slot, buffer.width, 0)}")
        if writes:
            return [f"vstore{buffer.width}({new_value(draft, vector)}, {where});"]
        return [absorb(f"vload{buffer.width}({where})", vector)]
    pointer = draft.fresh("p")
    step = (f"*{pointer}++ = {new_value(draft, buffer.scalar)};" if writes
            else absorb(f"*{pointer}++", buffer.scalar))
    start = f"{buffer.name} + {scaled(slot, buffer.width, 0)}"
    return [f"{buffer.space} {buffer.scalar} *{pointer} = {start};",
            *block(f"for (int k = 0; k {'<=' if overhangs else '<'} {buffer.width}; k++)", [step])]


def load(draft: Draft, buffer: Buffer, slot: str) -> list[str]:
    if buffer.shape != "vector" and draft.chance(0.3):
        return whole_slot(draft, buffer, slot, writes=False)
    return load_from(draft, buffer.space, place(draft, buffer, slot))


def store(draft: Draft, buffer: Buffer, slot: str) -> list[str]:
    if buffer.shape != "vector" and draft.chance(0.3):
        return whole_slot(draft, buffer, slot, writes=True)
    return store_to(draft, buffer.space, place(draft, buffer, slot))


def atomic_update(draft: Draft, buffer: Buffer, slot: str) -> list[str]:
    target = parts(buffer, slot)[0]
    if draft.slips(buffer.space):
        return [draft.pick(f"{target.text}++;", f"{target.text} = 0;", f"acc += {target.text};")]
    # No atomic_cmpxchg: Oclgrind counts it as a write only when the buffer's contents match.
    operation = draft.pick("inc", "dec", "add", "sub", "min", "max", "or", "xor", "xchg")
    operand = "" if operation in ("inc", "dec") else f", {new_value(draft, target.type)}"
    return [f"{draft.pick('', 'acc += ')}atomic_{operation}(&{target.text}{operand});"]
