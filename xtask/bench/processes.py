"""Runs each contender in a process of its own, which gives its peak memory."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
THREAD_LIMITS = [f"{name}_NUM" for name in ["RAYON", "OMP", "OPENBLAS", "MKL", "NUMBA"]] + [
    "POLARS_MAX"
]
MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def run(*command: object, threads: int = 1, stdin: object = os.devnull) -> tuple[Cost, str]:
    limits = {f"{name}_THREADS": str(threads) for name in THREAD_LIMITS}
    words, start = [str(word) for word in command], time.perf_counter()
    with open(str(stdin)) as source:
        child = subprocess.Popen(
            words, stdin=source, stdout=subprocess.PIPE, env=os.environ | limits, text=True
        )
    assert child.stdout
    printed = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"error: {' '.join(words)} failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / MAXRSS_PER_MB), printed


@dataclass(frozen=True)
class Bench:
    xtask: Path
    binary: Path
    folder: Path

    def input(self, kind: str, size: int) -> Path:
        """Made in another process, since a child inherits its parent's peak memory."""
        path = self.folder / f"{size}-{kind}"
        if not path.exists():
            run(sys.executable, HERE / "inputs.py", kind, size, path)
        return path

    def library(self, stage: str, path: Path) -> Cost:
        return self_timed(self.xtask, "time-library", stage, path)

    def package(self, name: str, stage: str, path: Path) -> Cost:
        return self_timed(sys.executable, "-Wignore", HERE / "contenders.py", name, stage, path)

    def command(self, *words: object, threads: int = 1, stdin: object = os.devnull) -> Cost:
        """The whole process, at its best."""
        costs: list[Cost] = []
        while len(costs) < 7 and sum(cost.seconds for cost in costs) < 5:
            costs.append(run(self.binary, "-q", *words, threads=threads, stdin=stdin)[0])
        return min(costs, key=lambda cost: cost.seconds)


def self_timed(*command: object) -> Cost:
    cost, printed = run(*command)
    return Cost(float(printed), cost.megabytes)
