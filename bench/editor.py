#!/usr/bin/env python3
"""Prints the tables of docs/editors.md: how soon `jescape lsp` gives hints, and its memory over many rebuilds.

A rebuild writes a source's class again, as a compiler does, so the project is left as it was but for those times.
"""

import argparse
import os
import random
import re
import sys
import time
from pathlib import Path
from typing import Iterator, NamedTuple

from measure import ROOT, print_table, seconds

sys.path.insert(0, str(ROOT / "tests" / "lsp"))
from client import Client  # noqa: E402

# Enough for the server to have checked the promises and to have come to rest.
PAUSE = 1.0


class Unit(NamedTuple):
    source: Path
    compiled: Path


class Times(NamedTuple):
    wall: float
    cpu: float


def units_of(project: Path) -> list[Unit]:
    classes = {path.parts[-2:]: path for path in sorted(project.rglob("*.class"))}
    pairs = ((path, classes.get(path.with_suffix(".class").parts[-2:])) for path in sorted(project.rglob("*.java")))
    return [Unit(source, compiled) for source, compiled in pairs if compiled]


def cpu_of(client: Client) -> float:
    threads = Path(f"/proc/{client.process.pid}/task").glob("*/schedstat")
    return sum(int(path.read_text().split()[0]) for path in threads) / 1e9


def megabytes_of(client: Client) -> str:
    status = Path(f"/proc/{client.process.pid}/status").read_text()
    return f"{int(re.findall(r'VmRSS:(.*) kB', status)[0]) / 1024:.0f}"


def start(jescape: Path, project: Path, unit: Unit) -> tuple[Client, Times]:
    began = time.perf_counter()
    client = Client([jescape, "lsp"], project)
    client.initialize(project)
    client.open(unit.source)
    client.hints(unit.source)
    return client, Times(time.perf_counter() - began, cpu_of(client))


def rebuild(client: Client, unit: Unit) -> Times:
    content, hints = unit.compiled.read_bytes(), client.hints(unit.source)
    told, cpu, began = client.refreshes(), cpu_of(client), time.perf_counter()
    unit.compiled.write_bytes(content)
    client.wait_for(lambda: client.refreshes() > told)
    if client.hints(unit.source) != hints:
        raise SystemExit(f"{unit.source}: the same class gave other hints")
    return Times(time.perf_counter() - began, cpu_of(client) - cpu)


def spread(times: list[Times]) -> list[str]:
    walls, cpus = sorted(each.wall for each in times), sorted(each.cpu for each in times)
    return [f"{seconds(walls[rank])} / {seconds(cpus[rank])}" for rank in (len(times) // 2, len(times) * 9 // 10, -1)]


def latency(jescape: Path, project: Path, units: list[Unit]) -> Iterator[list[str]]:
    first, again = [], []
    for unit in units:
        client, times = start(jescape, project, unit)
        if client.hints(unit.source):
            first.append(times)
            time.sleep(PAUSE)
            again.append(rebuild(client, unit))
        client.close()
    yield [f"first hints, from the start of the process; {len(first)} files", *spread(first)]
    yield ["hints after a rebuilt class", *spread(again)]


def memory(jescape: Path, project: Path, unit: Unit, rebuilds: int) -> Iterator[list[str]]:
    client, _ = start(jescape, project, unit)
    for count in range(1, rebuilds + 1):
        rebuild(client, unit)
        if count % 10 == 0:
            time.sleep(PAUSE)
        if count in (10, 100) or count % 250 == 0:
            yield [f"after {count:,} rebuilds", megabytes_of(client)]
    time.sleep(30)
    cpu = cpu_of(client)
    time.sleep(10)
    yield [f"at rest, where it takes {(cpu_of(client) - cpu) / 10:.1%} of a core", megabytes_of(client)]
    client.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jescape", type=Path)
    parser.add_argument("project", type=Path, help="one that is built")
    parser.add_argument("--files", type=int, default=100, help="how many to draw; those with no hint do not count")
    parser.add_argument("--rebuilds", type=int, default=1000)
    args = parser.parse_args()
    jescape, project = args.jescape.resolve(), args.project.resolve()
    units = units_of(project)
    if args.files:
        drawn = random.Random(1).sample(units, min(args.files, len(units)))
        print_table("Latency", ["wall s / CPU s", "median", "nine in ten", "slowest"], latency(jescape, project, drawn))
    if args.rebuilds:
        typical = sorted(units, key=lambda unit: unit.compiled.stat().st_size)[len(units) * 9 // 10]
        print_table(f"Memory, for {typical.source.name}", ["", "resident MB"],
                    memory(jescape, project, typical, args.rebuilds))
    print(f"\nThe load was {os.getloadavg()[1]:.1f}.")


if __name__ == "__main__":
    main()
