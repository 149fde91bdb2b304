"""The benchmark's large perf.data."""

import random
import struct
import subprocess
from pathlib import Path

FUNCTIONS, FUNCTION_SIZE, STACKS, PERIOD = 20000, 64, 55000, 250000
PID, CPUS, ROUND, LOADED, TEXT = 700, 4, 1000, 0x555500000000, 0x1000
BUILD_ID = bytes(range(20))


def build_program(path: Path) -> None:
    names = [f"_ZN6engine{len(name)}{name}Ev" for name in (f"step{number}" for number in range(1, FUNCTIONS))]
    source = "".join(f".type {name},@function\n{name}: .skip {FUNCTION_SIZE}\n.size {name},{FUNCTION_SIZE}\n" for name in ["main", *names])
    flags = f"-Wl,-e,{TEXT},-Ttext={TEXT:#x},-z,noexecstack,--build-id=0x{BUILD_ID.hex()}"
    subprocess.run(["gcc", "-xassembler", "-", "-nostdlib", "-static-pie", flags, "-o", path], input=source, text=True, check=True)


def make_chains(dice: random.Random) -> list[bytes]:
    """Innermost first. Each is an earlier one's outer frames and some new ones, as in a real program."""
    stacks = [[0]]
    while len(stacks) < STACKS:
        earlier = dice.choice(stacks)
        stack, depth = earlier[: dice.randint(1, len(earlier))], dice.randint(5, 75)
        while len(stack) < depth:
            stack.append(1 + (stack[-1] * 7 + dice.randrange(6)) % (FUNCTIONS - 1))
        stacks.append(stack)
    return [b"".join(struct.pack("<Q", LOADED + TEXT + f * FUNCTION_SIZE + 8) for f in reversed(stack)) for stack in stacks]


def record(kind: int, body: bytes, misc: int = 2) -> bytes:
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def write_recording(path: Path, chains: list[bytes]) -> None:
    """cpu-clock with stacks, from several CPUs whose samples come in turn."""
    program = b"/engine\0"
    attribute = struct.pack("<IIQQQQQ", 1, 128, 0, PERIOD, 0x127, 0, 0).ljust(144, b"\0")
    start = 104 + len(attribute)
    with path.open("wb") as file:
        file.seek(start)
        file.write(record(3, struct.pack("<II", PID, PID) + b"engine\0\0"))
        file.write(record(1, struct.pack("<IIQQQ", PID, PID, LOADED + TEXT, FUNCTIONS * FUNCTION_SIZE, TEXT) + program))
        for first in range(0, len(chains), ROUND):
            for cpu in range(CPUS):
                for number in range(first + cpu, first + ROUND, CPUS):
                    chain = chains[number]
                    fields = struct.pack("<IIQQQq", PID, PID, (number + 1) * PERIOD, PERIOD, len(chain) // 8 + 1, -512)
                    file.write(record(9, chain[:8] + fields + chain))
            file.write(record(68, b""))
        end, build_id = file.tell(), record(0, struct.pack("<i24s", -1, BUILD_ID) + program)
        file.write(struct.pack("<QQ", end + 16, len(build_id)) + build_id)
        file.seek(0)
        file.write(struct.pack("<8s6Q16xQ24x", b"PERFILE2", 104, len(attribute), 104, len(attribute), start, end - start, 1 << 2))
        file.write(attribute)


def perf_data(folder: Path) -> None:
    """A made-up recording of 20,000 functions that has each stack once; and one that has each ten times."""
    dice = random.Random(3)
    build_program(folder / "engine")
    chains = make_chains(dice)
    write_recording(folder / "one.data", chains)
    write_recording(folder / "ten.data", dice.sample(chains * 10, 10 * STACKS))
