"""Does the test of significance tell a slowdown from noise? It is tried on real timings of one unchanged compile."""

import csv
import random
import re
import subprocess
from pathlib import Path

import inputs
from measure import Bench

GATE = "significant and change_percent > 5"
TRIALS = 200


def trips(bench: Bench, old: list[Path], new: list[Path], *options: str) -> bool:
    command = [bench.profkit, "diff", *old, "--to", *new, "--fail-if", GATE, "--csv", *options]
    status = subprocess.run(command, capture_output=True, check=False).returncode
    assert status in (0, 3), command
    return status == 3


def draw_sides(runs: list[Path], count: int, dice: random.Random) -> tuple[list[Path], list[Path]]:
    """Neighbours in time go to opposite sides, as when the two builds are run by turns."""
    pairs = [dice.sample(runs[i : i + 2], 2) for i in dice.sample(range(0, len(runs), 2), count)]
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def as_phases(bench: Bench, report: Path, heavy: set[str], slowdown: float) -> Path:
    """The pass report as a phase log in microseconds, with the heavy passes as one row, slowed by a factor."""
    times: dict[str, float] = {}
    for row in pass_rows(bench, report):
        name = "heavy" if row["name"] in heavy else re.sub(r"\W", "_", row["name"])
        times[name] = times.get(name, 0) + float(row["wall_s"]) * (slowdown if name == "heavy" else 1)
    path = bench.root / f"noise-{report.stem}-{slowdown}.log"
    path.write_text("".join(f"{name}: {round(seconds * 1e6)} msec\n" for name, seconds in times.items()))
    return path


def pass_rows(bench: Bench, *reports: Path) -> list[dict[str, str]]:
    table = subprocess.check_output([bench.profkit, "passes", *reports, "--csv", "-q"], text=True)
    rows = list(csv.DictReader(table.splitlines()))
    return [row for row in rows if row["report"] == rows[0]["report"] and row["wrapper"] == "0"]


def noise(bench: Bench) -> None:
    runs, dice = sorted(inputs.made(bench.root, inputs.timings).glob("*.txt")), random.Random(7)
    for count in (5, 15):
        alarms = sum(trips(bench, *draw_sides(runs, count, dice)) for _ in range(TRIALS))
        bench.report(f"false alarms, {count} runs a side", f"{alarms} of {TRIALS}", alarms <= TRIALS // 20)

    # No one pass is 15% of this compile, so the costliest that fit in that share are taken as one.
    heavy, share = set(), 0.0
    for row in pass_rows(bench, *runs):
        if share + float(row["percent"]) <= 15:
            heavy.add(row["name"])
            share += float(row["percent"])
    plain, slowed = ({run: as_phases(bench, run, heavy, factor) for run in runs} for factor in (1, 1.3))
    caught = 0
    for _ in range(TRIALS):
        old, new = draw_sides(runs, 15, dice)
        caught += trips(bench, [plain[run] for run in old], [slowed[run] for run in new], "--name", "heavy")
    job = f"30% slowdown of a row that is {share:.0f}% of the whole, 15 runs a side"
    bench.report(job, f"caught {caught} of {TRIALS}", caught >= TRIALS * 9 // 10)
