#!/usr/bin/env python3
"""Writes the first inputs of a fuzzer, from the project's own samples: seeds.py TARGET BUILD_FOLDER."""

import io
import json
import shutil
import struct
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

Files = dict[str, bytes]
ROOT = Path(__file__).resolve().parent.parent


def classes_in(jar: Path) -> Files:
    with zipfile.ZipFile(jar) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name.endswith(".class")}


def sample_classes(build: Path) -> Files:
    return {name: data for jar in sorted(build.glob("jars/*.jar")) for name, data in classes_in(jar).items()}


def smallest_classes(build: Path) -> Files:
    return dict(sorted(sample_classes(build).items(), key=lambda item: len(item[1]))[:3])


def zipped(files: Files, method: int = zipfile.ZIP_STORED, under: str = "") -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(under + name, data)
    return out.getvalue()


def zip64(files: Files) -> bytes:
    limit = getattr(zipfile, "ZIP64_LIMIT")
    setattr(zipfile, "ZIP64_LIMIT", 1)
    try:
        return zipped(files)
    finally:
        setattr(zipfile, "ZIP64_LIMIT", limit)


def archives(build: Path) -> Iterator[bytes]:
    files = smallest_classes(build)
    manifest = b"Manifest-Version: 1.0\r\nMulti-Release: true\r\nClass-Path: a%20b.jar\r\n  file:///c.jar\r\n\r\n"
    versioned = {f"META-INF/versions/11/{name}": data for name, data in files.items()}
    web = {f"WEB-INF/classes/{name}": data for name, data in files.items()}
    yield zipped(files, zipfile.ZIP_DEFLATED)
    yield zipped({"META-INF/MANIFEST.MF": manifest} | files | versioned)
    yield zipped(files, under="out/")
    yield b"#!/bin/sh\n" + zip64(files)
    yield b"JM\1\0" + zipped(files, under="classes/")
    yield zipped(web | {"WEB-INF/lib/a.jar": zipped(files)})
    yield zipped({"classes.jar": zipped(files), "libs/a.jar": zipped(files)}, zipfile.ZIP_DEFLATED)


def jdk_image(files: Files, compressed: bool) -> bytes:
    strings, locations, contents, offsets = bytearray(b"\0"), bytearray(b"\0"), bytearray(), []

    def string(text: str) -> int:
        if b"\0" + text.encode() + b"\0" not in strings:
            strings.extend(text.encode() + b"\0")
        return strings.index(b"\0" + text.encode() + b"\0") + 1

    for name, data in files.items():
        stored = data
        if compressed:
            packed = zlib.compress(data)
            stored = struct.pack("<IQQIiB", 0xCAFEFAFA, len(packed), len(data), string("zip"), -1, 1) + packed
        parent, _, base = name.removesuffix(".class").rpartition("/")
        names = [string(part) for part in ("sample", parent, base, "class")]
        offsets.append(len(locations))
        for kind, value in enumerate([*names, len(contents), len(stored) * compressed, len(data)], 1):
            locations += struct.pack(">BH", kind << 3 | 1, value)
        locations += b"\0"
        contents += stored
    count = len(offsets)
    header = struct.pack("<7I", 0xCAFEDADA, 1 << 16, 0, count, count, len(locations), len(strings))
    return header + bytes(4 * count) + struct.pack(f"<{count}I", *offsets) + locations + strings + contents


def jdk_images(build: Path) -> Iterator[bytes]:
    for compressed in (False, True):
        yield jdk_image(smallest_classes(build), compressed)


def write_small_jdk(home: Path) -> None:
    """The classes that most code reaches, from the JDK on PATH, in the layout of JDK 8."""
    lang = "Object|Cloneable|Comparable|Iterable|Runnable|Number|Integer|Long|Enum|Record|System|Thread|Class"
    lang += "|String|CharSequence|Throwable|Exception|RuntimeException|Error"
    util = "Objects|Optional|Iterator|Collection|List|AbstractCollection|AbstractList|ArrayList|RandomAccess"
    wanted = rf"java/(lang/({lang})|util/({util}|ArrayList\$Itr|function/\w+)|io/Serializable)\.class"
    jdk = Path(shutil.which("javac") or "javac").resolve().parent.parent
    with tempfile.TemporaryDirectory() as out:
        subprocess.run([jdk / "bin/jimage", "extract", "--dir", out, "--include", f"regex:/java.base/{wanted}",
                        jdk / "lib/modules"], check=True)
        base = Path(out, "java.base")
        files = {path.relative_to(base).as_posix(): path.read_bytes() for path in base.rglob("*.class")}
    (home / "lib").mkdir(parents=True, exist_ok=True)
    (home / "lib/rt.jar").write_bytes(zipped(files))


def class_files(build: Path) -> Iterator[bytes]:
    write_small_jdk(build / "small-jdk")
    yield from sample_classes(build).values()
    sources = [*ROOT.glob("tests/analysis/cases/*.java"), *ROOT.glob("tests/classfile/java/*/*.java")]
    with tempfile.TemporaryDirectory() as out:
        # Debug tables would take most of the mutations, and the samples have them already.
        subprocess.run(["javac", "-g:none", "-nowarn", "-d", out, *sources], check=True)
        yield from (path.read_bytes() for path in sorted(Path(out).rglob("*.class")))


def profiles(build: Path) -> Iterator[bytes]:
    yield b"Depot.main;Depot.price:31;Depot$Box_[i] 4096\njava/lang/Thread.run;byte[]_[k] 7\n"
    with tempfile.TemporaryDirectory() as out:
        subprocess.run(["javac", "-d", out, ROOT / "workloads/Depot.java"], check=True)
        recording = Path(out, "depot.jfr")
        subprocess.run(["java", "-Xmx64m", f"-XX:StartFlightRecording=settings=profile,filename={recording}",
                        "-cp", out, "Depot", "300000"], check=True, stdout=subprocess.DEVNULL)
        yield recording.read_bytes()


def baselines(build: Path) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as out:
        for jar in sorted(build.glob("jars/*.jar")):
            subprocess.run([ROOT / "scripts/run", "baseline", jar, "--out", Path(out, "baseline")], check=True)
            yield Path(out, "baseline").read_bytes()


def messages(build: Path) -> Iterator[bytes]:
    def opening(text: str) -> bytes:
        content = json.dumps({"method": "textDocument/didOpen", "params": {"textDocument": {"text": text}}}).encode()
        return b"Content-Length: %d\r\n\r\n%s" % (len(content), content)

    for source in sorted(ROOT.glob("jars/gate/**/*.java")):
        lines = source.read_text().splitlines(keepends=True)
        yield opening("".join(lines)) + opening("".join(lines[:6] + lines[4:]))


SEEDS: dict[str, Callable[[Path], Iterator[bytes]]] = {
    "archive": archives,
    "jdk_image": jdk_images,
    "class_file": class_files,
    "profile": profiles,
    "baseline": baselines,
    "messages": messages,
}


def main(target: str, build: Path) -> None:
    corpus = build / "corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target](build)):
        (corpus / f"seed-{number}").write_bytes(seed)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
