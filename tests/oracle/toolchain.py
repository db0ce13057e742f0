"""Finds Debian's jars, builds the oracle's Java and starts JVMs in which its probes work."""

import os
import subprocess
from pathlib import Path
from typing import Iterable, Union

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
Argument = Union[str, Path]

_EXPORT_UNSAFE = "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED"
# See Instrumenter.java for the verifier, and Moment.java for the collector and the pointers.
_PROBE_FLAGS = [_EXPORT_UNSAFE, "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote",
                "-XX:+UseSerialGC", "-XX:-UseCompressedOops", "-XX:-UsePerfData"]


def debian_jar(name: str, package: str) -> Path:
    path = Path("/usr/share/java", name)
    if not path.exists():
        raise SystemExit(f"{path} is missing: apt-get install {package}")
    return path


def class_path(entries: Iterable[Argument]) -> str:
    return os.pathsep.join(map(str, entries))


def run(*command: Argument) -> None:
    status = subprocess.run(command).returncode
    if status:
        raise SystemExit(f"{command[0]} ended with status {status}")


class Oracle:
    """The oracle's classes, in a jar that is also the witness's agent."""

    def __init__(self, work: Path) -> None:
        self.jar = work / "oracle.jar"
        self._asm = debian_jar("asm-all.jar", "libasm-java")
        sources = sorted(HERE.glob("java/**/*.java"))
        if self.jar.exists() and all(source.stat().st_mtime < self.jar.stat().st_mtime for source in sources):
            return
        classes = work / "oracle-classes"
        # Debian's jars name others that may be absent, which the `path` lint reports.
        run("javac", "-J-XX:TieredStopAtLevel=1", "-Xlint:all,-path", "-Werror", _EXPORT_UNSAFE, "-cp", self._asm,
            "-d", classes, *sources)
        manifest = work / "oracle.mf"
        manifest.write_text("Premain-Class: oracle.witness.Agent\n")
        run("jar", "--create", "--file", self.jar, "--manifest", manifest, "-C", classes, ".")

    def java(self, classes: Iterable[Argument], *arguments: Argument) -> list[Argument]:
        return ["java", *_PROBE_FLAGS, "-cp", class_path([self.jar, self._asm, *classes]), *arguments]
