"""How the cost grows when an input grows tenfold in one direction."""

import zipfile
from pathlib import Path
from typing import Callable, Iterator

from class_writer import (ALOAD_0, ALOAD_1, ARETURN, ASTORE_0, DUP, OBJECT, POP, PUBLIC, STATIC, ClassWriter,
                          if_null_skip, one_more_class)
from measure import Bench, cell, print_table

Shape = Callable[[int], Iterator[ClassWriter]]
_UNARY = f"(L{OBJECT};)L{OBJECT};"
_METHODS_IN_A_CLASS = 500
_LONG_METHODS = 20


def _wrapped(out: ClassWriter, argument: bytes = ALOAD_0) -> bytes:
    """Leaves a new object that holds the argument."""
    return out.new(out.name) + DUP + argument + out.put_held(out.name)


def classes(count: int) -> Iterator[ClassWriter]:
    """Each calls the class of half its number within its package, so that calls get no deeper with more classes."""
    for number in range(count):
        out = ClassWriter(f"p{number // 100}/C{number}")
        half = number - number % 100 + number % 100 // 2
        call = out.call_static(f"p{half // 100}/C{half}", "pass", _UNARY) if half != number else b""
        out.method(PUBLIC | STATIC, "pass", _UNARY, _wrapped(out) + out.get_held(out.name) + call + ARETURN)
        yield out


def _long_methods(size: int, step: Callable[[ClassWriter], bytes]) -> Iterator[ClassWriter]:
    """Several alike, since one is too quick to time."""
    for number in range(_LONG_METHODS):
        out = ClassWriter(f"Long{number}")
        code = step(out)
        out.method(PUBLIC | STATIC, "run", _UNARY, code * ((size - 2) // len(code)) + ALOAD_0 + ARETURN)
        yield out


def straight_method(size: int) -> Iterator[ClassWriter]:
    return _long_methods(size, lambda out: _wrapped(out) + ASTORE_0)


def branching_method(size: int) -> Iterator[ClassWriter]:
    """One variable may hold any of the objects made before."""
    return _long_methods(size, lambda out: ALOAD_0 + if_null_skip(_wrapped(out) + ASTORE_0))


def _calls(count: int, is_cycle: bool) -> Iterator[ClassWriter]:
    for first in range(0, count, _METHODS_IN_A_CLASS):
        out = ClassWriter(f"Calls{first // _METHODS_IN_A_CLASS}")
        for number in range(first, min(first + _METHODS_IN_A_CLASS, count)):
            callee = (number + 1) % count
            call = out.call_static(f"Calls{callee // _METHODS_IN_A_CLASS}", f"m{callee}", _UNARY)
            onward = _wrapped(out) + out.get_held(out.name) + (call if callee or is_cycle else b"") + ARETURN
            out.method(PUBLIC | STATIC, f"m{number}", _UNARY, ALOAD_0 + if_null_skip(onward) + ALOAD_0 + ARETURN)
        yield out


def call_chain(count: int) -> Iterator[ClassWriter]:
    return _calls(count, is_cycle=False)


def cycle(count: int) -> Iterator[ClassWriter]:
    return _calls(count, is_cycle=True)


def overriders(count: int) -> Iterator[ClassWriter]:
    """Package-private, so that all targets are known. Each class also calls the method."""
    for number in range(count):
        out = ClassWriter(f"Sub{number}", "Sub0", 0) if number else ClassWriter("Sub0", access=0)
        out.method(0, "visit", _UNARY, _wrapped(out, ALOAD_1) + POP + ALOAD_1 + ARETURN)
        out.method(PUBLIC | STATIC, "use", f"(LSub0;)L{OBJECT};",
                   ALOAD_0 + out.new(out.name) + out.call_virtual("Sub0", "visit", _UNARY) + ARETURN)
        yield out


# Each with the larger of its two sizes.
_SHAPES: list[tuple[str, Shape, int]] = [
    ("classes", classes, 50_000),
    ("bytes in a straight method", straight_method, 65_000),
    ("bytes in a branching method", branching_method, 65_000),
    ("calls in a chain", call_chain, 50_000),
    ("methods in a cycle", cycle, 10_000),
    ("overriders of one method", overriders, 10_000),
]


def write_jar(path: Path, contents: Iterator[ClassWriter]) -> Path:
    with zipfile.ZipFile(path, "w") as jar:
        for out in contents:
            jar.writestr(f"{out.name}.class", out.to_bytes())
    return path


def _rows(bench: Bench) -> Iterator[list[str]]:
    for title, shape, large in _SHAPES:
        jars = [write_jar(bench.scratch / f"{shape.__name__}-{size}.jar", shape(size)) for size in (large // 10, large)]
        for command in ("scan", "forecast", "diff"):
            inputs = ([jar, jar, one_more_class(bench.scratch)] if command == "diff" else [jar] for jar in jars)
            before, after = (bench.time([bench.jescape, command, *each, "--format", "json"]) for each in inputs)
            yield [f"{large:,} {title}", f"`{command}`", cell(before), cell(after), f"{after.cpu / before.cpu:.1f}x",
                   f"{after.megabytes / before.megabytes:.1f}x"]


def grow(bench: Bench) -> None:
    print_table("Scaling", ["wall s / CPU s / MB", "command", "a tenth", "all", "CPU", "memory"], _rows(bench))
