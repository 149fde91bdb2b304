"""Is anything quadratic? Each dimension of the input is grown tenfold, with the others fixed."""

import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from inputs import SAMPLES
from measure import Bench

Lines = Iterable[str]
RULE = "===" + "-" * 73 + "==="


def profile(arcs: Iterable[tuple[int, int]], events: int = 1) -> Lines:
    costs = " 1" * events
    yield "events:" + "".join(f" E{event}" for event in range(events))
    for caller, callee in arcs:
        yield f"fl=f.c\nfn=f{caller}\n{caller + 1}{costs}\ncfn=f{callee}\ncalls=1 1\n1{costs}"


def gprof(count: int) -> Lines:
    yield "time seconds seconds calls s/call s/call name"
    yield from (f"{100 / count:.6f} 0.01 0.01 1 0.01 0.01 f{i % (count // 2)}" for i in range(count))
    yield "index % time self children called name"
    for i in range(1, count + 1):
        yield f"0.01 0.00 1/1 main [0]\n[{i}] 0.0 0.01 0.00 1 f{i % (count // 2)} [{i}]\n" + "-" * 47


def table(rows: Lines, count: int) -> Lines:
    yield f"{RULE}\nPass execution timing report\n{RULE}\n---Wall Time--- --- Name ---"
    yield from (f"   0.0001 (  0.0%)  {row}" for row in rows)
    yield f"{count / 10000:.4f} (100.0%)  Total"


def leaks(count: int, pid: Callable[[int], int], frames: int = 2) -> Lines:
    for i in range(count):
        yield f"=={pid(i)}== 8 bytes in 1 blocks are definitely lost in loss record {i + 1} of {count}"
        yield from (f"=={pid(i)}==    by 0x{i:x}{depth:x}: f{i}_{depth} (f.c:{depth + 1})" for depth in range(frames))


def gradle(count: int) -> Lines:
    yield "<html><head><title>Profile report</title></head><body><h2>Task Execution</h2><table>"
    yield from (f"<tr><td>:p:t{i}</td><td>0.010s</td><td></td></tr>" for i in range(count))
    yield "</table></body></html>"


PROFILE_JOBS = ["flat --csv", "flat --hide 1", "calls", "annotate", "graph", "export --to folded", "report", "diff"]
PHASE_JOBS = ["phases --csv", "phases --by task --columns name,p95_ms", "build", "graph", "report", "diff"]
PASS_JOBS = ["passes", "passes --by instance", "build", "diff"]
LEAK_JOBS = ["memcheck", "memcheck --by process", "graph", "report", "diff"]

# What is grown, its usual size, the text of that size, and the commands to run on it.
DIMENSIONS: list[tuple[str, int, Callable[[int], Lines], list[str]]] = [
    ("functions", 10000, lambda n: profile((0, i) for i in range(1, n)), PROFILE_JOBS),
    ("callers", 10000, lambda n: profile((i, 1) for i in range(2, n)), PROFILE_JOBS),
    ("arcs", 10000, lambda n: profile((i % 500, 500 + i // 500) for i in range(n)), PROFILE_JOBS),
    ("depth", 10000, lambda n: profile((i, i + 1) for i in range(n)), PROFILE_JOBS),
    ("cycle size", 10000, lambda n: profile((i, (i + 1) % n) for i in range(n)), PROFILE_JOBS),
    ("events", 25, lambda n: profile(((0, i) for i in range(1, 2000)), n), ["flat", "info", "report", "import"]),
    ("parts", 10000, lambda n: (line for _ in range(n) for line in profile([(0, 1)])), ["flat", "info"]),
    ("gprof entries", 10000, gprof, ["flat", "calls"]),
    ("phase titles", 10000, lambda n: (f"\tPhase {i}: 1 msec\nParent: 2 msec" for i in range(n)), PHASE_JOBS),
    ("log tasks", 10000, lambda n: (f"> Task :t{i}\nPhase: 1 msec\nCompiler: 2 msec" for i in range(n)), PHASE_JOBS),
    ("passes", 10000, lambda n: table((f"Pass{i}" for i in range(n)), n), PASS_JOBS),
    ("instances", 10000, lambda n: table((f"Pass #{i + 2}" for i in range(n)), n), PASS_JOBS),
    ("Gradle tasks", 10000, gradle, ["tasks", "build", "diff"]),
    ("records", 10000, lambda n: leaks(n, lambda i: 1), LEAK_JOBS),
    ("processes", 10000, lambda n: leaks(n, lambda i: i + 1), LEAK_JOBS),
    ("frames", 50, lambda n: leaks(200, lambda i: 1, n), LEAK_JOBS),
]


def compare(bench: Bench, job: str, commands: list[list[object]]) -> None:
    """Ten times the input may take twenty times as long, for caches and sorting; a quadratic would take a hundred."""
    small, large = (bench.ours(*command, budget=0.5) for command in commands)
    times, memory = large.processor_seconds / small.processor_seconds, large.megabytes / small.megabytes
    bench.report(f"growth, {job}", f"{times:.1f}x the time, {memory:.1f}x the memory", times <= 20 and memory <= 11)


def command_for(job: str, path: Path) -> list[object]:
    ends = {"diff": [path], "import": ["--db", path.with_suffix(".db")], "report": ["-o", path.with_suffix(".html")]}
    return [*job.split(), path, *ends.get(job, [])]


def growth(bench: Bench) -> None:
    folder = bench.root / "growth"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    paths = [folder / "small.txt", folder / "large.txt"]
    for name, usual, text, jobs in DIMENSIONS:
        for path, size in zip(paths, (usual, 10 * usual)):
            path.write_text("\n".join(text(size)) + "\n")
        for job in jobs:
            compare(bench, f"{name}, {job}", [command_for(job, path) for path in paths])
    for job, sample in [("flat", "words/callgrind.out"), ("build", "kotlin/build.log"), ("size", "kotlin/Shapes.kt")]:
        compare(bench, f"input files, {job}", [[job, *[SAMPLES / sample] * count] for count in (300, 3000)])
