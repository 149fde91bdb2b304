"""A C++ build's directory of traces, and the release that profkit is timed beside on it."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from inputs import MEGABYTE, SAMPLES

GOOGLETEST = Path("/usr/src/googletest/googletest")
FIRST_RELEASE = "b6b7c6a"


def googletest(folder: Path) -> None:
    """clang's traces of googletest's library and samples, repeated to 500 MB as hard links."""
    sources = [*GOOGLETEST.glob("src/gtest-*.cc"), GOOGLETEST / "src/gtest.cc", *GOOGLETEST.glob("samples/*.cc")]
    first = folder / "0"
    first.mkdir()

    def trace(source: Path) -> None:
        flags = ["-O2", "-ftime-trace", "-I", GOOGLETEST, "-I", GOOGLETEST / "include"]
        subprocess.run(["clang++", *flags, "-c", source], cwd=first, check=True)
        (first / source.with_suffix(".o").name).unlink()

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(trace, (source for source in sources if source.name != "gtest-all.cc")))
    traces = list(first.iterdir())
    for number in range(1, round(500 * MEGABYTE / sum(path.stat().st_size for path in traces))):
        (folder / str(number)).mkdir()
        for path in traces:
            os.link(path, folder / str(number) / path.name)


def first_release(folder: Path) -> None:
    """Builds it in build/, from this repository's history."""
    source = subprocess.check_output(["git", "-C", SAMPLES.parent, "archive", FIRST_RELEASE])
    subprocess.run(["tar", "-x"], input=source, cwd=folder, check=True)
    for arguments in (["-B", "build", "-DPROFKIT_TESTS=OFF"], ["--build", "build", "--target", "profkit_program"]):
        subprocess.run(["cmake", *arguments], cwd=folder, stdout=subprocess.DEVNULL, check=True)
