"""Timing a command."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Figures:
    seconds: float
    processor_seconds: float
    megabytes: float


@dataclass
class Bench:
    profkit: Path
    root: Path
    misses: int = 0

    @property
    def output(self) -> Path:
        """What the last command wrote."""
        return self.root / "output"

    def once(self, *command: object) -> Figures:
        # A child of Python would start with Python's own peak memory, so GNU time takes that figure.
        memory = self.root / "memory"
        with self.output.open("wb") as output, (self.root / "errors").open("wb") as errors:
            start = time.perf_counter()
            timed = ["time", "-f", "%M", "-o", memory, *map(str, command)]
            child = subprocess.Popen(timed, stdin=subprocess.DEVNULL, stdout=output, stderr=errors)
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - start
        if status:
            sys.exit(f"{command} failed: {(self.root / 'errors').read_text()[-500:]}")
        return Figures(seconds, usage.ru_utime + usage.ru_stime, int(memory.read_text()) / 1024)

    def best(self, *command: object, budget: float = 3) -> Figures:
        """The fastest of up to ten runs within the budget of seconds."""
        runs = [self.once(*command)]
        while len(runs) < 10 and sum(run.seconds for run in runs) < budget:
            runs.append(self.once(*command))
        return min(runs, key=lambda run: run.seconds)

    def ours(self, *arguments: object, budget: float = 3) -> Figures:
        return self.best(self.profkit, *arguments, budget=budget)

    def report(self, job: str, result: str, holds: bool) -> None:
        self.misses += not holds
        print(f"{'ok  ' if holds else 'MISS'} {job}: {result}", flush=True)
