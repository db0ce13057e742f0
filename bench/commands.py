"""Every command and format on three sizes of input, and the costly ones on libraries that nothing was tuned to."""

import itertools
import json
import os
import zipfile
from pathlib import Path
from typing import Iterator, NamedTuple

from class_writer import one_more_class
from measure import JDK, Argument, Bench, cell, library, print_table

_UNTUNED = ("lucene-core", "netty", "clojure", "scala-compiler", "kotlin-compiler")
_WHOLE_INPUT_COMMANDS = ("scan", "scan --closed-world", "forecast", "heap", "baseline --out library.baseline",
                         "report --out library.html")
_GATE_FORMATS = ("text", "json", "markdown", "github", "sarif")


class Subject(NamedTuple):
    name: str
    path: Path
    method: str
    sources: Path | None


def _jdk_module(bench: Bench, module: str, method: str) -> Subject:
    """A JDK has the sources of its own modules, which Debian's libraries lack."""
    archive = JDK / "lib/src.zip"
    sources = None
    if archive.exists():
        with zipfile.ZipFile(archive) as all_sources:
            all_sources.extractall(bench.scratch, [name for name in all_sources.namelist()
                                                   if name.startswith(module + "/")])
        sources = bench.scratch / module
    return Subject(module, JDK / f"jmods/{module}.jmod", method, sources)


def _commands(subject: Subject, added: Path) -> Iterator[tuple[str, list[Argument] | None]]:
    path, baseline = subject.path, f"{subject.name}.baseline"
    for form in ("text", "json", "sarif"):
        yield f"scan --format {form}", ["scan", path, "--format", form]
    yield "scan --list", ["scan", path, "--list"]
    yield "scan --closed-world", ["scan", path, "--closed-world"]
    for form in ("text", "json", "ssa", "dot"):
        yield f"explain METHOD --format {form}", ["explain", path, subject.method, "--format", form]
    yield "forecast --method METHOD", ["forecast", path, "--method", subject.method]
    for form in ("text", "json"):
        yield f"forecast --format {form}", ["forecast", path, "--format", form]
        yield f"heap --format {form}", ["heap", path, "--format", form]
    yield "baseline", ["baseline", path, "--out", baseline]
    yield "diff INPUT INPUT", ["diff", path, path]
    yield "diff INPUT CHANGED", ["diff", path, path, added]
    for form in _GATE_FORMATS:
        yield f"diff BASELINE INPUT --format {form}", ["diff", baseline, path, "--format", form]
    for command, out in (("annotate", "annotated"), ("report", "report.html")):
        yield command, [command, path, "--source", subject.sources, "--out", out] if subject.sources else None


def every_command(bench: Bench) -> None:
    subjects = [_jdk_module(bench, "java.prefs", "java.util.prefs.AbstractPreferences#absolutePath"),
                _jdk_module(bench, "java.net.http", "java.net.http.HttpHeaders#toString"),
                _jdk_module(bench, "java.base", "java.util.ArrayList#sort")]
    rows = ([f"`{row[0][0]}`", *(cell(bench.time([bench.jescape, *words])) if words else "no sources"
                                 for _, words in row)]
            for row in zip(*(_commands(subject, one_more_class(bench.scratch)) for subject in subjects)))
    print_table("Commands", ["wall s / CPU s / MB", *(subject.name for subject in subjects)], rows)


def scan_row(bench: Bench, name: str, inputs: list[Path]) -> list[str]:
    output = bench.scratch / "scan.json"
    run = bench.time(bench.scan_command(*inputs), output)
    if run.status:
        return [name, cell(run), "", "", ""]
    with output.open(encoding="utf-8") as report:
        # Keeps one word of each site, or the largest reports would take gigabytes.
        fates = json.load(report, object_hook=lambda entry: entry["reason"] if "verdict" in entry else entry)["sites"]
    return [name, cell(run), f"{len(fates):,}", f"{1e6 * run.cpu / len(fates):.0f}",
            f"{fates.count('budget') / len(fates):.2%}"]


SCAN_HEADER = ["`scan --format json`", "wall s / CPU s / MB", "sites", "CPU µs a site", "`budget` sites"]


def _diff_rows(bench: Bench, programs: list[list[Path]]) -> Iterator[list[str]]:
    heads: dict[str, list[Path]] = {"INPUT": [], "CHANGED": [one_more_class(bench.scratch)]}
    for head, added in heads.items():
        yield [f"`diff INPUT {head}`",
               *(cell(bench.time([bench.jescape, "diff", os.pathsep.join(map(str, jars)), *jars, *added]))
                 for jars in programs)]


def other_libraries(bench: Bench) -> None:
    inputs = {name: library(name) for name in ("guava", "java.base", *_UNTUNED)}
    inputs["all modules of the JDK"] = sorted(JDK.glob("jmods/*.jmod"))
    print_table("Inputs", SCAN_HEADER, (scan_row(bench, name, paths) for name, paths in inputs.items()))
    rows = ([f"`{command.split(' --out')[0]}`",
             *(cell(bench.time([bench.jescape, *command.split(), *inputs[name]])) for name in _UNTUNED)]
            for command in _WHOLE_INPUT_COMMANDS)
    print_table("Other commands on those inputs", ["wall s / CPU s / MB", *_UNTUNED],
                itertools.chain(rows, _diff_rows(bench, [inputs[name] for name in _UNTUNED])))
