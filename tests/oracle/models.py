#!/usr/bin/env python3
"""Compares jescape's verdicts on the cases of each model with what the real methods do. Exits with 1 on a fault."""

import os
import shutil
import sys
from pathlib import Path

import recording
from toolchain import HERE, Argument, Oracle, run

CASES = HERE / "models"


def record(work: Path, jdk: Path) -> Path:
    folder = work / "recording"
    shutil.rmtree(folder, ignore_errors=True)
    classes = folder / "classes"
    classes.mkdir(parents=True)
    run("javac", "-J-XX:TieredStopAtLevel=1", f"@{CASES / 'javac.options'}", "-sourcepath", HERE / "java",
        "-d", classes, *sorted(CASES.glob("*.java")))
    run(*Oracle(work).java([], "-XX:TieredStopAtLevel=1", "-Xms128m", "-Xmx128m", f"-Djava.io.tmpdir={folder}",
                           "--add-exports=java.base/jdk.internal.math=ALL-UNNAMED",
                           "-Djava.util.concurrent.ForkJoinPool.common.parallelism=0",
                           "oracle.models.CaseRunner", folder))
    scan: list[Argument] = [classes, "--jdk", jdk]
    recording.describe_scans(folder, {"open": scan, "closed": [*scan, "--closed-world"]})
    return folder


def main() -> int:
    parser = recording.argument_parser(__doc__)
    parser.add_argument("--jdk", type=Path, help="the home of a JDK from 17 on (default: that of javac)")
    args = parser.parse_args()

    javac = shutil.which("javac", path=args.jdk / "bin" if args.jdk else None)
    if not javac:
        parser.error(f"there is no javac in {args.jdk or 'PATH'}")
    jdk = Path(javac).resolve().parent.parent
    os.environ["PATH"] = f"{jdk / 'bin'}{os.pathsep}{os.environ['PATH']}"

    # The oracle is built for one JDK, whose Unsafe it uses.
    folder = record(args.work / "models" / "-".join(jdk.parts[1:]), jdk)
    scores: dict[str, recording.Score] = {}
    recording.judge(args.jescape, folder, args.worlds, scores)
    return 0 if recording.report(scores) else 1


if __name__ == "__main__":
    sys.exit(main())
