"""Runs commands for the benchmarks, finds their inputs and prints their tables."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Iterable, NamedTuple, Sequence, Union

ROOT = Path(__file__).resolve().parent.parent
DEBIAN_JARS = Path("/usr/share/java")
JDK = Path(os.environ.get("JAVA_HOME") or Path(shutil.which("javac") or "javac").resolve().parent.parent)
Argument = Union[str, Path]

_TIMED_OUT = 124
_MOST_RUNS = 5
_SECONDS_FOR_REPEATS = 2.0

# For each name: the Debian package, and a pattern under DEBIAN_JARS.
_LIBRARIES = {
    "guava": ("libguava-java", "guava.jar"),
    "h2": ("libh2-java", "h2.jar"),
    "ecj": ("ecj", "eclipse-jdt-core.jar"),
    "lucene-core": ("liblucene8-java", "lucene-core-8*.jar"),
    "netty": ("libnetty-java", "netty-*.Final.jar"),
    "clojure": ("clojure", "clojure.jar"),
    "scala-compiler": ("scala", "scala-*-2.11.jar"),
    "kotlin-compiler": ("kotlin", "kotlin-compiler.jar"),
    "asm": ("libasm-java", "asm-all.jar"),
    "proguard": ("libproguard-java", "proguard.jar"),
}


class Run(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    status: int
    complaint: str

    def failure(self) -> str:
        return "no end in time" if self.status == _TIMED_OUT else f"status {self.status}: {self.complaint}"


class Bench:
    """What every benchmark is given. `failures` collects all that crashed, hung or differed."""

    def __init__(self, jescape: Path, scratch: Path, patience: float) -> None:
        self.jescape = jescape
        self.scratch = scratch
        self.patience = patience
        self.failures: list[str] = []

    def once(self, command: Sequence[Argument], output: Path = Path(os.devnull)) -> Run:
        # GNU time reads the peak, since a child of this process would inherit this one's.
        with tempfile.NamedTemporaryFile("r") as peak, tempfile.TemporaryFile() as errors, output.open("wb") as out:
            began = time.perf_counter()
            child = subprocess.Popen(["timeout", str(self.patience), "time", "-qf%M", "-o", peak.name, *command],
                                     stdout=out, stderr=errors, cwd=self.scratch)
            _, status, usage = os.wait4(child.pid, 0)
            wall = time.perf_counter() - began
            child.returncode = os.waitstatus_to_exitcode(status)
            errors.seek(0)
            last_words = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            megabytes = int(peak.read() or 0) / 1024
            return Run(wall, usage.ru_utime + usage.ru_stime, megabytes, child.returncode, last_words)

    def time(self, command: Sequence[Argument], output: Path = Path(os.devnull)) -> Run:
        """The run of median wall time. A slow command runs once; one that fails is recorded."""
        runs = [self.once(command, output)]
        if runs[0].status:
            self.failures.append(f"{' '.join(map(str, command))[:300]}: {runs[0].failure()}")
            return runs[0]
        while len(runs) < _MOST_RUNS and sum(run.wall for run in runs) < _SECONDS_FOR_REPEATS:
            runs.append(self.once(command, output))
        return sorted(runs)[len(runs) // 2]

    def scan_command(self, *arguments: Argument) -> list[Argument]:
        return [self.jescape, "scan", *arguments, "--format", "json"]


def library(name: str) -> list[Path]:
    if name == "java.base":
        return [JDK / "jmods/java.base.jmod"]
    package, pattern = _LIBRARIES[name]
    jars = sorted(DEBIAN_JARS.glob(pattern))
    if not jars:
        raise SystemExit(f"{DEBIAN_JARS / pattern} is missing: apt-get install {package}")
    return jars


def seconds(value: float) -> str:
    return f"{value:.3f}" if value < 0.1 else f"{value:.2f}" if value < 10 else f"{value:.0f}"


def cell(run: Run) -> str:
    return "failed" if run.status else f"{seconds(run.wall)} / {seconds(run.cpu)} / {run.megabytes:.0f}"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Each row is printed as soon as it is measured."""
    print(f"\n## {title}\n\n| {' | '.join(header)} |\n|{' --- |' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
