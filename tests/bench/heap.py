"""Large Massif files, in the two shapes that they take."""

import random
import sys
from pathlib import Path

MEGABYTE = 10**6
LEAF_BYTES = 16


def tree(generator: random.Random, frames: list[str], leaves: int, depth: int, lines: list[str]) -> None:
    """Adds a node that holds this many blocks, and its callers. Stacks are 30 deep, as Massif's are by default."""
    shares = [] if depth == 30 else [leaves] if leaves == 1 or generator.random() < 0.3 else [leaves // 2, leaves - leaves // 2]
    text = generator.choice(frames) if depth else "(heap allocation functions) malloc/new/new[], --alloc-fns, etc."
    lines.append(f"{' ' * depth}n{len(shares)}: {leaves * LEAF_BYTES} {text}\n")
    for share in shares:
        tree(generator, frames, share, depth + 1, lines)


def write(path: Path, leaves: int) -> None:
    generator = random.Random(1)
    frames = [f"0x{0x400000 + 37 * i:X}: app::Part{i % 5000}::grow(unsigned long) (part{i % 500}.cpp:{i})" for i in range(1, 50000)]
    lines: list[str] = []
    tree(generator, frames, leaves, 0, lines)
    body = "".join(lines)
    with path.open("w") as file:
        file.write("desc: --threshold=0 --detailed-freq=1\ncmd: ./app\ntime_unit: i\n")
        for number in range(-(-100 * MEGABYTE // len(body))):
            file.write(
                f"#-----------\nsnapshot={number}\n#-----------\ntime={number * 1000}\nmem_heap_B={leaves * LEAF_BYTES}\n"
                f"mem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree={'detailed' if number else 'peak'}\n{body}"
            )


LEAVES = {"many.out": 1000, "one.out": 150_000}


def massif(folder: Path) -> None:
    """100 MB as a hundred snapshots with a tree each, and as a single tree."""
    for name, leaves in LEAVES.items():
        write(folder / name, leaves)


if __name__ == "__main__":
    massif(Path(sys.argv[1]))
