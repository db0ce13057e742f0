"""`scan` beside ASM's front end and ProGuard's escape analysis."""

import os
import subprocess
from typing import Iterator

from measure import JDK, ROOT, Argument, Bench, cell, library, print_table

_INPUTS = ("guava", "h2", "ecj", "java.base")
# A short run does best with the quick compiler and the simplest collector.
_JAVA: list[Argument] = [JDK / "bin/java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC",
                         f"-Dparallel.threads={os.cpu_count()}"]


def _rows(bench: Bench, class_path: str) -> Iterator[list[str]]:
    for name in _INPUTS:
        path = library(name)[0]
        ours = bench.time(bench.scan_command(path))
        row = [name, cell(ours)]
        for driver in ("AsmFrontEnd", "ProGuardEscapes"):
            theirs = bench.time([*_JAVA, "-cp", class_path, driver, path, *library("java.base")])
            row += [cell(theirs), f"{theirs.wall / ours.wall:.1f}x"]
        yield row


def compare(bench: Bench) -> None:
    drivers = bench.scratch / "peers"
    class_path = os.pathsep.join(map(str, [drivers, *library("asm"), *library("proguard")]))
    subprocess.run([JDK / "bin/javac", "-Xlint:all,-path", "-Werror", "-cp", class_path, "-d", drivers,
                    *sorted(ROOT.glob("bench/peers/*.java"))], check=True)
    print_table("Peers", ["wall s / CPU s / MB", "jescape", "ASM", "its wall time", "ProGuard", "its wall time"],
                _rows(bench, class_path))
