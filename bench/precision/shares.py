#!/usr/bin/env python3
"""Prints the table of docs/analysis.md: the share of the sites in never_outliving.tsv that are proved NoEscape."""

import argparse
import csv
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

JARS = Path("/usr/share/java")
# The jar, then its class path.
LIBRARIES = {
    "guava": ["guava"],
    "h2": ["h2"],
    "jackson-databind": ["jackson-databind", "jackson-core", "jackson-annotations"],
    "ecj": ["eclipse-jdt-core"],
}
Site = tuple[str, str, str, int]


def observed_sites() -> dict[str, set[Site]]:
    sites: dict[str, set[Site]] = defaultdict(set)
    with Path(__file__).with_name("never_outliving.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            sites[row["library"]].add((row["class"], row["method"], row["descriptor"], int(row["bci"])))
    return sites


def reasons(jescape: str, library: str, world: str) -> dict[Site, str | None]:
    jar, *classpath = (str(JARS / f"{name}.jar") for name in LIBRARIES[library])
    command = [jescape, "scan", jar, world, "--no-config", "--format", "json"]
    command += [word for entry in classpath for word in ("--classpath", entry)]
    report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return {(it["class"], it["method"], it["descriptor"], it["bci"]): it["reason"] for it in report["sites"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jescape")
    jescape = parser.parse_args().jescape
    observed = observed_sites()
    totals = [0, 0]
    print("| library | never-outliving sites | proved, open world | proved, closed world | all sites with `budget` |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for library in LIBRARIES:
        sites = observed[library]
        worlds = [reasons(jescape, library, world) for world in ("--open-world", "--closed-world")]
        if not sites <= worlds[0].keys():
            sys.exit(f"{library} is not the version that was observed")
        proved = [sum(world[site] is None for site in sites) for world in worlds]
        totals = [total + count for total, count in zip(totals, proved)]
        budget = sum(reason == "budget" for reason in worlds[0].values()) / len(worlds[0])
        shares = " | ".join(f"{count / len(sites):.1%}" for count in proved)
        print(f"| {library} | {len(sites)} | {shares} | {budget:.2%} |")
    count = sum(map(len, observed.values()))
    print(f"| all | {count:,} | {totals[0] / count:.1%} | {totals[1] / count:.1%} | |")


if __name__ == "__main__":
    main()
