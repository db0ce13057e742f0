#!/usr/bin/env python3
"""Writes the first inputs of a fuzzer, from the project's own samples: seeds.py TARGET BUILD_FOLDER OUT."""

import io
import os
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


SEEDS: dict[str, Callable[[Path], Iterator[bytes]]] = {
    "archive": archives,
    "jdk_image": jdk_images,
}


def main(target: str, build: str, out: str) -> None:
    os.makedirs(out, exist_ok=True)
    for number, seed in enumerate(SEEDS[target](Path(build))):
        Path(out, f"seed-{number}").write_bytes(seed)


if __name__ == "__main__":
    main(*sys.argv[1:])
