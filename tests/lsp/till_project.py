"""A copy of the Maven project in till/, which a test edits and builds."""

import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ANNOTATIONS = sorted((ROOT / "integrations/annotations").rglob("*.java"))
# In Journal.java, this makes the object of `Till.quote` escape.
LEAK = ("if (sale.cents < 0) throw new IllegalArgumentException();", "last = sale;")
JAVAC = ["javac", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-g", "-encoding", "UTF-8"]


def line_with(text: str, code: str) -> int:
    """From 0."""
    (line,) = [number for number, each in enumerate(text.splitlines()) if code in each]
    return line


class TillProject:
    def __init__(self, root: Path) -> None:
        self.root = root
        shutil.copytree(Path(__file__).parent / "till", root, copy_function=shutil.copyfile)
        (root / ".git").mkdir()
        self.sources = root / "src/main/java/till"
        self.classes = root / "target/classes"
        self.till, self.journal = self.sources / "Till.java", self.sources / "Journal.java"

    def build(self, into: Path | None = None) -> None:
        subprocess.run([*JAVAC, "-d", into or self.classes, *ANNOTATIONS, *self.sources.glob("*.java")], check=True)

    def edit(self, path: Path, old: str, new: str) -> str:
        text = path.read_text()
        assert old in text
        path.write_text(text.replace(old, new))
        return path.read_text()

    def line(self, code: str) -> int:
        return line_with(self.till.read_text(), code)
