#!/usr/bin/env python3
"""Tests on the JVM that objects die in the frame of their stack that `heap` names. Exits with 1 on a fault."""

import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterator, NamedTuple

import generated
import recording
import witness
from toolchain import Argument, Oracle, run

# Eden is small, so that the agent can fill it.
JVM_FLAGS = ["-Xint", "-XX:-UseTLAB", "-Xmn1200k", "-Xms64m", "-Xmx1g"]
JDK_PACKAGES = ("java/", "jdk/", "sun/")
# So that "everything escapes" does not pass. Most stacks are of the JVM's start, or are written to escape.
LEAST_TESTED = 0.08


class Program(NamedTuple):
    name: str
    classes: list[Path]
    command: list[Argument]
    inputs_by_world: dict[str, list[Path]]


@dataclass
class Tally:
    stacks: int = 0
    tested: int = 0
    in_jdk: int = 0
    objects: int = 0
    faults: list[str] = field(default_factory=list)


class Trial:
    def __init__(self, build: Path, work: Path, program: Program) -> None:
        self._tools = build / "tests/oracle"
        self._oracle = Oracle(work)
        self._program = program
        self._folder = work / "stacks"
        self._folder.mkdir(exist_ok=True)
        self._stacks = self._run_with_agent("stacks.tsv")

    def _run_with_agent(self, output: str, *claims: Path) -> Path:
        options = ",".join(map(str, [self._folder / output, *claims]))
        run(*self._oracle.java(self._program.classes, *JVM_FLAGS,
                               f"-agentpath:{self._tools / 'stack-agent.so'}={options}", *self._program.command))
        return self._folder / output

    def claims(self, world: str) -> dict[str, int]:
        """For each stack whose objects are proven to die, the index of that frame."""
        command: list[Argument] = [self._tools / "stack-claims", self._stacks, world,
                                   *self._program.inputs_by_world[world]]
        lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
        return {stack: int(frame) for frame, stack in (line.split("\t", 1) for line in lines)}

    def test(self, claims: dict[str, int], tally: Tally) -> None:
        listed = self._folder / "claims.tsv"
        listed.write_text("".join(f"{frame}\t{stack}\n" for stack, frame in claims.items()))
        for line in self._run_with_agent("tested.tsv", listed).read_text().splitlines():
            tested, alive, stack = line.split("\t", 2)
            made, *frames = stack.split("\t")
            tally.stacks += 1
            tally.objects += int(tested)
            tally.tested += int(tested) > 0
            tally.in_jdk += int(tested) > 0 and frames[0].startswith(JDK_PACKAGES)
            if int(alive):
                tally.faults.append(f"UNSOUND: {alive} of {tested} {made} outlived the last of\n    "
                                    + "\n    ".join(frames[:claims[stack] + 1]))


def generated_programs(work: Path, first: int, count: int) -> Iterator[Program]:
    for folder in generated.recordings(work, "javac", first, count):
        library, client = folder / "library", folder / "client"
        yield Program("generated", [library, client], ["oracle.generator.PlainRunner", folder],
                      {"open": [library], "closed": [library, client]})


def witnessed_program(work: Path, name: str) -> Program:
    classes = work / "stack-classes"
    shutil.rmtree(classes, ignore_errors=True)
    classes.mkdir(parents=True)
    workload = witness.WORKLOADS[name](classes)
    inputs = [*workload.watched, *workload.unwatched]
    return Program(name, inputs, workload.command,
                   {"open": inputs} | ({"closed": inputs} if workload.is_whole_program else {}))


def agent_sees_survivors(trial: Trial, claims: dict[str, int]) -> bool:
    """Most objects that die in a caller are alive as the frame below it ends, so that claim has to be refuted."""
    control = Tally()
    trial.test({stack: frame - 1 for stack, frame in claims.items() if frame > 0}, control)
    print(f"control: {len(control.faults):,} of {control.tested:,} claims that are one frame too low were refuted")
    return 2 * len(control.faults) > control.tested


def report(tallies: dict[str, Tally]) -> bool:
    for name, tally in tallies.items():
        if tally.tested < LEAST_TESTED * tally.stacks:
            tally.faults.append(f"IMPRECISE: {tally.tested} of {tally.stacks} stacks proved")
        for fault in tally.faults:
            print(f"{name}: {fault}")
    print("\n| | stacks | proved and tested | of them, made in the JDK | objects tested | faults |\n|" + " --- |" * 6)
    for name, tally in tallies.items():
        print(f"| {name} | {tally.stacks:,} | {tally.tested:,} | {tally.in_jdk:,} | {tally.objects:,} "
              f"| {len(tally.faults)} |")
    return bool(tallies) and not any(tally.faults for tally in tallies.values())


def main() -> int:
    parser = recording.argument_parser(__doc__)
    parser.add_argument("--programs", type=int, default=0, help="how many generated programs to run")
    parser.add_argument("--first", type=int, default=0, help="the number of the first of them")
    parser.add_argument("--workload", action="append", default=[], choices=witness.WORKLOADS)
    parser.add_argument("--control", action="store_true", help="also check that false claims are refuted")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)

    def programs() -> Iterator[Program]:
        yield from generated_programs(args.work, args.first, args.programs)
        yield from (witnessed_program(args.work, name) for name in args.workload)

    tallies: dict[str, Tally] = {}
    for program in programs():
        trial = Trial(args.jescape.parent, args.work, program)
        for world in (world for world in args.worlds if world in program.inputs_by_world):
            claims = trial.claims(world)
            if args.control and not tallies and not agent_sees_survivors(trial, claims):
                return 1
            trial.test(claims, tallies.setdefault(f"{program.name}, {world}", Tally()))
    return 0 if report(tallies) else 1


if __name__ == "__main__":
    sys.exit(main())
