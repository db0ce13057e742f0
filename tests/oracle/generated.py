#!/usr/bin/env python3
"""Compares jescape's verdicts on random Java programs with what happens when they run. Exits with 1 on a fault."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Iterator

import recording
from toolchain import HERE, Argument, Oracle, debian_jar

GRAMMAR = HERE / "programs.grammar"
BATCH = 100
# Sites that never escaped, of some 25 programs. In fewer, the share that is proved is a matter of luck.
FEWEST_FOR_A_SHARE = 1000
SCANS: dict[str, list[Argument]] = {"open": ["library"], "closed": ["library", "client", "--closed-world"]}


def generator_version() -> str:
    sources = [GRAMMAR, *sorted(HERE.glob("java/oracle/generator/*")), *sorted(HERE.glob("java/oracle/probe/*"))]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:12]


def recordings(work: Path, compiler: str, first: int, count: int) -> Iterator[Path]:
    """Yields each batch as soon as it is there. Those of an earlier run are used again."""
    root = work / "generated" / generator_version()
    wanted: list[Argument] = []
    for start in range(first, first + count, BATCH):
        size = min(BATCH, first + count - start)
        folder = root / f"{compiler}-{start}-{start + size - 1}"
        if recording.is_complete(folder):
            yield folder
        else:
            shutil.rmtree(folder, ignore_errors=True)
            wanted += [folder, str(start), str(size)]
    if not wanted:
        return
    ecj = [debian_jar("eclipse-jdt-core.jar", "ecj")] if compiler == "ecj" else []
    command = Oracle(work).java(ecj, "-XX:TieredStopAtLevel=1", "-Xms1g", "-Xmx2g", "oracle.generator.Batch", GRAMMAR,
                                compiler, *wanted)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as generator:
        assert generator.stdout
        try:
            for line in generator.stdout:
                folder = Path(line.rstrip("\n"))
                recording.describe_scans(folder, SCANS)
                yield folder
        except GeneratorExit:
            generator.kill()
            raise
    if generator.returncode:
        raise SystemExit(f"the generator ended with status {generator.returncode}")


def main() -> int:
    parser = recording.argument_parser(__doc__)
    parser.add_argument("--programs", type=int, default=10_000, help="how many (default: %(default)s)")
    parser.add_argument("--first", type=int, default=0, help="the number of the first program, which is its seed")
    parser.add_argument("--compiler", choices=["javac", "ecj"], default="javac")
    args = parser.parse_args()

    scores = {world: recording.Score(fewest_for_a_share=FEWEST_FOR_A_SHARE) for world in args.worlds}
    for folder in recordings(args.work, args.compiler, args.first, args.programs):
        faults = sum(len(score.faults) + len(score.claims.faults) for score in scores.values())
        recording.judge(args.jescape, folder, args.worlds, scores)
        if sum(len(score.faults) + len(score.claims.faults) for score in scores.values()) > faults:
            print(f"faults in {folder}/sources", flush=True)
    return 0 if recording.report(scores) else 1


if __name__ == "__main__":
    sys.exit(main())
