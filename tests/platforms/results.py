"""Holds an executable's results on the samples against those of the native build, byte for byte.

    results.py prepare FOLDER BUILD      puts the samples, a JDK's classes and BUILD/jescape's results into FOLDER
    results.py check FOLDER COMMAND...   needs only that folder and Python, so it runs on any system

Each path that a command is given is relative, as results name their inputs.
"""

import difflib
import itertools
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
# By default, the heap model sizes the heap and the collector by the machine.
JVM = "--jvm '-XX:+UseG1GC -Xms256m -Xmx256m -XX:ActiveProcessorCount=2'"
SHOP = "shop.jar --source shop"
PROFILED = f"{SHOP} --profile shop.jfr {JVM}"
# The exit status that each command must have, so that two equal errors do not pass.
COMMANDS = {
    "scan textbook.jar": 0,
    "scan textbook.jar --format json --jobs 1": 0,
    "scan textbook.jar shop.jar gate.jar --closed-world --format json --jobs 4": 0,
    f"scan {SHOP} --format sarif": 0,
    f"scan {SHOP} --hot Checkout#total --color always": 0,
    f"explain {SHOP} Checkout.java:7": 0,
    "explain textbook.jar --source textbook Cases": 0,
    "forecast textbook.jar shop.jar --format json": 0,
    f"forecast {SHOP} --method Checkout#total": 0,
    f"heap shop.jar {JVM} --format json": 0,
    f"heap {PROFILED}": 0,
    f"heap {PROFILED} --format json": 0,
    "heap --workload workloads/web-service.toml --timeline --log": 0,
    "heap --workload workloads/web-service.toml --format json": 0,
    "hot shop.jar --profile shop.jfr": 0,
    "compare shop.jar --before shop.jfr --profile shop.jfr --format json": 0,
    f"annotate {SHOP} --diff": 0,
    f"report {PROFILED} --out -": 0,
    "baseline textbook.jar shop.jar gate.jar": 0,
    "diff gate.baseline project": 1,
    "diff gate.jar project --format sarif": 1,
    "diff gate.jar project --format json": 1,
    "scan missing.jar": 2,
    "--help": 0,
}


def run(executable, arguments, folder):
    """The exit status, and all that the command writes."""
    words = [*executable, *shlex.split(arguments), "--jdk", "jdk", "--no-config"]
    done = subprocess.run(words, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL, timeout=900)
    return done.returncode, done.stdout + b"\n-- standard error\n" + done.stderr


def add_regressed_project(folder):
    """The Maven sample, built after a change that lets an object escape."""
    project = folder / "project"
    shutil.copytree(CHECKOUT / "jars/gate", project)
    checkout = project / "src/main/java/shop/Checkout.java"
    text = checkout.read_text().replace("  private Checkout", "  static Line last;\n  private Checkout")
    checkout.write_text(text.replace("    return", "    last = line;\n    return"))
    subprocess.run(["javac", "-g", "--release", "17", "-d", project / "target/classes", *project.rglob("*.java")],
                   check=True)


def prepare(folder, build):
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "expected").mkdir(parents=True)
    for sample in ("textbook", "shop", "gate"):
        shutil.copy(build / "jars" / f"{sample}.jar", folder)
        shutil.copytree(CHECKOUT / "jars" / sample, folder / sample)
    shutil.copytree(CHECKOUT / "workloads", folder / "workloads")
    # Paths in results start from the repository that holds the file.
    (folder / ".git").touch()
    home = Path(shutil.which("java")).resolve().parents[1]
    (folder / "jdk/lib").mkdir(parents=True)
    for file in ("release", "lib/modules"):
        shutil.copy(home / file, folder / "jdk" / file)
    add_regressed_project(folder)
    native = [build / "jescape"]
    subprocess.run([*native, "baseline", "gate.jar", "--jdk", "jdk", "--out", "gate.baseline"], cwd=folder, check=True)
    subprocess.run([*native, "record", "--out", "shop.jfr", "--", "java", "-cp", "shop.jar", "com.acme.Main"],
                   cwd=folder, check=True)
    for index, (arguments, expected_status) in enumerate(COMMANDS.items()):
        status, output = run(native, arguments, folder)
        if status != expected_status:
            sys.exit(f"the native build ended with {status} on: {arguments}\n{output.decode()}")
        (folder / "expected" / str(index)).write_bytes(output)


def first_differences(expected, found):
    """Split at commas too, as JSON has long lines."""
    sides = ([repr(piece[:200]) for piece in text.replace(b",", b",\n").split(b"\n")] for text in (expected, found))
    return "\n".join(itertools.islice(difflib.unified_diff(*sides, "native", "this", n=1, lineterm=""), 20))


def check(folder, executable):
    failures = 0
    for index, (arguments, expected_status) in enumerate(COMMANDS.items()):
        status, output = run(executable, arguments, folder)
        expected = (folder / "expected" / str(index)).read_bytes()
        if (status, output) != (expected_status, expected):
            failures += 1
            print(f"differs, with status {status}: {arguments}\n{first_differences(expected, output)}")
    print(f"{len(COMMANDS) - failures} of {len(COMMANDS)} commands give the native build's bytes")
    return 1 if failures else 0


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["prepare", samples, native_build]:
            prepare(Path(samples).resolve(), Path(native_build).resolve())
        case ["check", samples, *command] if command:
            sys.exit(check(Path(samples), command))
        case _:
            sys.exit(__doc__)
