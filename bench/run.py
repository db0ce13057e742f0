#!/usr/bin/env python3
"""Prints the tables of docs/performance.md. Exits with 1 if a run crashed, hung or gave another output."""

import argparse
import sys
import tempfile
from pathlib import Path

import commands
import corpus
import peers
import scaling
from measure import Bench

SECTIONS = {
    "peers": peers.compare,
    "threads": corpus.threads,
    "inputs": commands.other_libraries,
    "commands": commands.every_command,
    "scaling": scaling.grow,
    "determinism": corpus.sameness,
    "jars": corpus.every_jar,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jescape", type=Path)
    parser.add_argument("--only", action="append", choices=SECTIONS, help="default: all")
    parser.add_argument("--patience", type=float, default=120, metavar="SECONDS",
                        help="a run that takes longer counts as a hang (default: %(default)s)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the generated inputs here")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as temporary:
        scratch = (args.keep or Path(temporary)).resolve()
        scratch.mkdir(parents=True, exist_ok=True)
        bench = Bench(args.jescape.resolve(), scratch, args.patience)
        for name in args.only or SECTIONS:
            SECTIONS[name](bench)
    for failure in bench.failures:
        print(f"FAILED {failure}", file=sys.stderr)
    return 1 if bench.failures else 0


if __name__ == "__main__":
    sys.exit(main())
