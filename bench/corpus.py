"""Checks on much real code: no jar crashes or hangs the scan, and nothing but the inputs decides its output."""

import hashlib
from typing import Iterator

from commands import SCAN_HEADER, scan_row
from measure import DEBIAN_JARS, Argument, Bench, Run, cell, library, print_table, seconds

_SLOWEST_SHOWN = 3


def every_jar(bench: Bench) -> None:
    jars = sorted({jar.resolve() for jar in DEBIAN_JARS.rglob("*.jar") if jar.exists()})
    runs = {jar: bench.once(bench.scan_command(jar)) for jar in jars}
    # Status 2 is a refusal with a message, as for a jar that holds no class.
    refused = [jar for jar, run in runs.items() if run.status == 2]
    failed = [f"{jar}: {run.failure()}" for jar, run in runs.items() if run.status not in (0, 2)]
    bench.failures += failed
    total = Run(sum(run.wall for run in runs.values()), sum(run.cpu for run in runs.values()),
                max(run.megabytes for run in runs.values()), 0, "")
    together = scan_row(bench, "all in one scan", [jar for jar in jars if jar not in refused])
    print_table(f"Every jar under {DEBIAN_JARS}", SCAN_HEADER,
                [[f"{len(jars)} scans of one jar", cell(total), "", "", ""], together])
    slowest = sorted(jars, key=lambda jar: -runs[jar].wall)[:_SLOWEST_SHOWN]
    print(f"\n{len(failed)} crashed or hung, and {len(refused)} were refused. Slowest: "
          + ", ".join(f"{jar.name} ({seconds(runs[jar].wall)} s)" for jar in slowest) + ".")
    for jar in refused:
        print(f"- {runs[jar].complaint}")


def _sameness_rows(bench: Bench) -> Iterator[list[str]]:
    inputs = [*library("guava"), *library("h2"), *library("lucene-core")]
    variants: list[list[Argument]] = [[*inputs, "--jobs", "1"], [*inputs[::-1], "--jobs", "2"],
                                      [*inputs[1:], inputs[0], "--jobs", "7"]]
    output = bench.scratch / "output"
    for command in ("scan --paths --format json", "scan --closed-world --format json", "scan", "forecast", "baseline"):
        digests = set()
        for variant in variants:
            run = bench.once([bench.jescape, *command.split(), *variant], output)
            if run.status:
                bench.failures.append(f"{command}: {run.failure()}")
            digests.add(hashlib.sha256(output.read_bytes()).digest())
        if len(digests) > 1:
            bench.failures.append(f"the output of `{command}` depends on --jobs or on the order of the inputs")
        yield [f"`{command}`", "identical" if len(digests) == 1 else "DIFFERENT"]


def sameness(bench: Bench) -> None:
    print_table("Determinism", ["guava, h2 and lucene-core", "1, 2 and 7 jobs, in three orders"], _sameness_rows(bench))


def threads(bench: Bench) -> None:
    one, two = (bench.time(bench.scan_command(*library("java.base"), "--jobs", jobs)) for jobs in ("1", "2"))
    print_table("Threads", ["wall s / CPU s / MB", "`--jobs 1`", "`--jobs 2`", "speed-up"],
                [["java.base", cell(one), cell(two), f"{one.wall / two.wall:.2f}x"]])
