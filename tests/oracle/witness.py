#!/usr/bin/env python3
"""Compares jescape's verdicts on real code with the objects that survive their method. Exits with 1 on a fault."""

import re
import shutil
import sys
from pathlib import Path
from typing import Callable, NamedTuple

import recording
from toolchain import HERE, Argument, Oracle, class_path, debian_jar, run

SOURCES = HERE / "workloads"


class Workload(NamedTuple):
    watched: list[Path]
    command: list[Argument]
    unwatched: list[Path] = []
    is_whole_program: bool = False


def java_program(main_class: str) -> Callable[[Path], Workload]:
    def prepare(classes: Path) -> Workload:
        run("javac", "-J-XX:TieredStopAtLevel=1", "-Xlint:all", "-Werror", "-d", classes,
            SOURCES / f"{main_class}.java")
        return Workload([classes], [main_class], is_whole_program=True)
    return prepare


def exercised(jar: str, package: str, classes_to_call: str) -> Callable[[Path], Workload]:
    def prepare(_: Path) -> Workload:
        path = debian_jar(jar, package)
        return Workload([path], ["oracle.witness.Exerciser", path, classes_to_call])
    return prepare


def kotlin(classes: Path) -> Workload:
    library = debian_jar("kotlin-stdlib.jar", "kotlin")
    run("kotlinc", "-d", classes, SOURCES / "Ledger.kt")
    return Workload([classes, library], ["LedgerKt"], is_whole_program=True)


def scala(classes: Path) -> Workload:
    library = debian_jar("scala-library.jar", "scala")
    run("scalac", "-nobootcp", "-d", classes, SOURCES / "Ledger.scala")
    return Workload([classes, library], ["Ledger"], is_whole_program=True)


def clojure(classes: Path) -> Workload:
    library, *specs = (debian_jar(f"{name}.jar", "clojure") for name in ("clojure", "spec.alpha", "core.specs.alpha"))
    run("java", f"-Dclojure.compile.path={classes}", "-cp", class_path([library, *specs, SOURCES, classes]),
        "clojure.lang.Compile", "ledger")
    return Workload([classes, library], ["ledger"], specs)


WORKLOADS = {
    "known": java_program("Known"),
    "traps": java_program("Traps"),
    "commons-lang3": exercised(
        "commons-lang3.jar", "libcommons-lang3-java",
        r"(?!.*(concurrent|reflect|event|Reflection|Random|System|Thread|Duration(?!Format))).*"),
    "commons-collections4": exercised(
        "commons-collections4.jar", "libcommons-collections4-java",
        r"(?!.*(properties|Invoker|Instantiate|Prototype|While|ClosureUtils)).*"),
    "kotlin": kotlin,
    "scala": scala,
    "clojure": clojure,
}
# Nearly all their calls are open.
LEAST_PROVED = {"scala": 0.3, "clojure": 0.3}


def record(name: str, work: Path, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    classes = folder / "classes"
    classes.mkdir(parents=True)
    workload = WORKLOADS[name](classes)
    watched = [path.resolve() for path in workload.watched]
    oracle = Oracle(work)
    run(*oracle.java([*watched, *workload.unwatched], "-Xint", "-Xms128m", "-Xmx128m", f"-javaagent:{oracle.jar}",
                     f"-Dwitness.input={class_path(watched)}", f"-Dwitness.table={folder / 'observed.tsv'}",
                     *workload.command))
    scan: list[Argument] = [*watched, *(f"--classpath={jar}" for jar in workload.unwatched)]
    recording.describe_scans(folder, {"open": scan} | ({"closed": [*scan, "--closed-world"]}
                                                       if workload.is_whole_program else {}))


def agent_is_right(folder: Path) -> bool:
    """Compares the recording of Known.java with what the names of its methods promise."""
    expected = {name: name.startswith("kept")
                for name in re.findall(r"\b(?:kept|dropped)[A-Z]\w+", (SOURCES / "Known.java").read_text())}
    seen: dict[str, bool] = {}
    for site in recording.observations(folder):
        seen[site.place.method] = seen.get(site.place.method, False) or site.fate != "NoEscape"
    wrong = [name for name in expected if seen.get(name) != expected[name]]
    print(f"the agent is right on {len(expected) - len(wrong)} of {len(expected)} known cases", *wrong)
    return not wrong


def main() -> int:
    parser = recording.argument_parser(__doc__)
    parser.add_argument("--only", action="append", choices=WORKLOADS, help="default: all")
    parser.add_argument("--again", action="store_true", help="record even if there is a recording")
    args = parser.parse_args()

    scores = {}
    for name in args.only or WORKLOADS:
        folder = args.work / "witness" / name
        if args.again or not recording.is_complete(folder):
            record(name, args.work, folder)
        if name == "known" and not agent_is_right(folder):
            return 1
        by_world: dict[str, recording.Score] = {}
        recording.judge(args.jescape, folder, args.worlds, by_world)
        for score in by_world.values():
            score.least_proved = LEAST_PROVED.get(name, score.least_proved)
        scores.update({f"{name}, {world}": score for world, score in by_world.items()})
    return 0 if recording.report(scores) else 1


if __name__ == "__main__":
    sys.exit(main())
