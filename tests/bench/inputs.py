"""The benchmark's large inputs. Each is made once, in the benchmark's directory, and is the same every time."""

import os
import random
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SAMPLES = Path(__file__).resolve().parents[2] / "samples"
MEGABYTE = 10**6


def made(root: Path, maker: Callable[[Path], None]) -> Path:
    """The directory that `maker` fills."""
    folder = root / maker.__name__
    if not (folder / ".made").exists():
        print(f"making {folder}", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        maker(folder)
        (folder / ".made").touch()
    return folder


def write_until(path: Path, size: int, piece: Callable[[int], str]) -> None:
    with path.open("w") as file:
        number = 0
        while file.tell() < size:
            file.write(piece(number))
            number += 1


def callgrind(folder: Path) -> None:
    """A real profile of GCC's C++ compiler, with addresses, jumps and three callers of context; and ten of it."""
    (folder / "unit.cpp").write_text(
        "#include <algorithm>\n#include <set>\n#include <vector>\n"
        "long middle(std::vector<long> all) { std::sort(all.begin(), all.end());\n"
        "  std::set<long> distinct(all.begin(), all.end()); return all[distinct.size() / 2]; }\n"
    )
    compiler = subprocess.check_output(["g++", "-print-prog-name=cc1plus"], text=True).strip()
    subprocess.run(["g++", "-std=c++11", "-E", "unit.cpp", "-o", "unit.ii"], cwd=folder, check=True)
    recorder = "valgrind -q --tool=callgrind --dump-instr=yes --collect-jumps=yes --separate-callers=3".split()
    compile_it = [compiler, "-quiet", "-std=c++11", "-O2", "-fpreprocessed", "unit.ii"]
    subprocess.run([*recorder, "--callgrind-out-file=one.out", *compile_it], cwd=folder, check=True)
    profile = (folder / "one.out").read_bytes()
    with (folder / "ten.out").open("wb") as file:
        for _ in range(10):
            file.write(profile)


def gmon(folder: Path) -> None:
    """A real -pg run of 40,000 functions, each of which calls six later ones."""
    count, per_file, dice = 40000, 1000, random.Random(7)
    sources = []
    for first in range(0, count, per_file):
        lines = ["extern volatile int work;"]
        for i in range(first, first + per_file):
            callees = [dice.randrange(i, min(i + 5000, count)) for _ in range(6)]
            calls = " ".join(f"void stage_{j}_of_pipeline(int); stage_{j}_of_pipeline(depth - 1);" for j in callees)
            # glibc sizes its table of arcs by the length of the code, hence the padding.
            lines.append(
                f"void stage_{i}_of_pipeline(int depth) {{ for (int k = {dice.randrange(200)}; k--;) work++;"
                f' if (depth) {{ {calls} }} }} __asm__(".skip 150");'
            )
        sources.append(folder / f"stages{first}.c")
        sources[-1].write_text("\n".join(lines) + "\n")
    starts = "".join(f"void stage_{i}_of_pipeline(int); stage_{i}_of_pipeline(2);\n" for i in range(count))
    sources.append(folder / "main.c")
    sources[-1].write_text(f"volatile int work;\nint main(void) {{\n{starts}}}\n")

    def gcc(*arguments: str) -> None:
        subprocess.run(["gcc", "-g", "-pg", *arguments], cwd=folder, check=True)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda source: gcc("-c", source.name), sources))
    objects = [source.with_suffix(".o").name for source in sources]
    gcc(*objects, "-o", "program")
    gcc(*objects, "-Wl,--strip-debug", "-o", "program-no-dwarf")
    subprocess.run(["./program"], cwd=folder, check=True)


def phases(folder: Path) -> None:
    """An assembled log of 100 MB: links of 800 source files, each of which goes through 48 lowerings."""
    dice = random.Random(7)
    words = "Inline Lambda Default Enum Bridge Vararg Coroutine Delegate".split()
    titles = [f"{word} {kind} lowering" for word in words for kind in "call class field property function value".split()]

    def link(number: int) -> str:
        lines, total = [f"> Task :module{number}:linkRelease"], 0
        for _ in range(800):
            times = [int(dice.expovariate(1.5)) for _ in titles]
            lines += [f"{title}: {time} msec" for title, time in zip(titles, times)]
            lines.append(f"w: Source{dice.randrange(800)}.kt: Parameter 'unused' is never used")
            total += sum(times)
        return "\n".join([*lines, f"The whole compilation process: {total + 500} msec", ""])

    write_until(folder / "build.log", 100 * MEGABYTE, link)


def passes(folder: Path) -> None:
    """100 MB of clang's real tables, as make would log them."""
    tables = (SAMPLES / "compile" / "llvm.txt").read_text()
    write_until(folder / "build.log", 100 * MEGABYTE, lambda number: f"clang++ -c unit{number}.cpp\n{tables}")


def kotlin(folder: Path) -> None:
    """A million lines, in files of about 200."""
    source = (SAMPLES / "kotlin" / "Shapes.kt").read_text()
    source *= -(-200 // source.count("\n"))
    for number in range(-(-1000000 // source.count("\n"))):
        (folder / f"File{number}.kt").write_text(source)


def memcheck(folder: Path) -> None:
    """100 MB each of a real run's text and XML, repeated under new PIDs, so that every record is distinct."""
    text, xml = ((SAMPLES / "words" / name).read_text() for name in ("memcheck.log", "memcheck.xml"))
    write_until(folder / "memcheck.log", 100 * MEGABYTE, lambda n: re.sub(r"==\d+==", f"=={n + 1}==", text))
    write_until(folder / "memcheck.xml", 100 * MEGABYTE, lambda n: re.sub(r"<pid>\d+", f"<pid>{n + 1}", xml))


def sanitizer(folder: Path) -> None:
    """100 MB of real reports of five sanitizers, repeated under new PIDs and at new addresses."""
    cases = "asan-recover asan-use-after-free hwasan lsan tsan-race ubsan-stacks".split()
    text = "".join((SAMPLES.parent / "tests/data/sanitizers" / case / "report.txt").read_text() for case in cases)

    def piece(n: int) -> str:
        moved = text.replace("0x55", f"0x{n + 16:x}").replace("0x603", f"0x{n + 256:x}")
        return re.sub(r"(==|pid=)(\d+)", lambda match: f"{match[1]}{int(match[2]) + 100000 * n}", moved)

    write_until(folder / "reports.log", 100 * MEGABYTE, piece)


def memcheck_of_python(folder: Path) -> None:
    """100 MB of a real run with thousands of deep stacks: every block of a Python that exits without freeing them."""
    recorder = "valgrind --leak-check=full --show-leak-kinds=all --num-callers=30 --log-file=one.log".split()
    program = [sys.executable, "-c", "import asyncio, decimal, email, json, os, unittest; os._exit(0)"]
    subprocess.run([*recorder, *program], cwd=folder, env={**os.environ, "PYTHONMALLOC": "malloc"}, check=True)
    text = (folder / "one.log").read_text()
    write_until(folder / "memcheck.log", 100 * MEGABYTE, lambda n: re.sub(r"==\d+==", f"=={n + 1}==", text))


def memcheck_checks(folder: Path) -> None:
    """10 and 100 MB of one process that keeps checking for leaks, and finds the same two, grown each time."""
    for suffix, at_exit, records in (
        ("log", "==20885== HEAP SUMMARY", r"==20885== 8 bytes.*(?===20885== For lists)"),
        ("xml", "<status>\n  <state>FINISHED", r"<error>.*</error>\n"),
    ):
        before, _, after = (SAMPLES / "words" / f"memcheck.{suffix}").read_text().partition(at_exit)
        (check,) = re.findall(records, after, re.DOTALL)
        for megabytes in (10, 100):
            checks = (check.replace("11,298 bytes", f"{n:,} bytes") for n in range(megabytes * MEGABYTE // len(check)))
            (folder / f"{megabytes}.{suffix}").write_text(before + "".join(checks) + at_exit + after)


def timings(folder: Path) -> None:
    """80 real timings of one compile, in the order in which they ran."""
    for number in range(80):
        with (folder / f"{number:02}.txt").open("w") as report:
            command = ["clang++", "-O2", "-ftime-report", "-c", str(SAMPLES / "words" / "words.cpp"), "-o", os.devnull]
            subprocess.run(command, stderr=report, check=True)
