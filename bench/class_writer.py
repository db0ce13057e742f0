"""Writes just enough of the class-file format to make inputs that javac would take minutes over."""

import struct
from pathlib import Path

PUBLIC, STATIC = 0x1, 0x8
ALOAD_0, ALOAD_1, ASTORE_0 = b"\x2a", b"\x2b", b"\x4b"
POP, DUP, ARETURN, RETURN = b"\x57", b"\x59", b"\xb0", b"\xb1"
OBJECT = "java/lang/Object"
# The last version that needs no stack maps.
_VERSION = 49


def if_null_skip(code: bytes) -> bytes:
    return struct.pack(">Bh", 0xC6, 3 + len(code)) + code


class ClassWriter:
    """Every class gets a field `held` and a constructor."""

    def __init__(self, name: str, parent: str = OBJECT, access: int = PUBLIC) -> None:
        self.name = name
        self._pool: dict[bytes, int] = {}
        self._methods: list[bytes] = []
        self._head = struct.pack(">4H", access, self._class(name), self._class(parent), 0)
        self._head += struct.pack(">5H", 1, PUBLIC, self._text("held"), self._text(f"L{OBJECT};"), 0)
        self.method(PUBLIC, "<init>", "()V", ALOAD_0 + self._member(0xB7, 10, parent, "<init>", "()V") + RETURN)

    def _constant(self, entry: bytes) -> int:
        return self._pool.setdefault(entry, len(self._pool) + 1)

    def _text(self, text: str) -> int:
        return self._constant(struct.pack(">BH", 1, len(text)) + text.encode("ascii"))

    def _class(self, name: str) -> int:
        return self._constant(struct.pack(">BH", 7, self._text(name)))

    def _member(self, opcode: int, tag: int, owner: str, name: str, descriptor: str) -> bytes:
        name_and_type = self._constant(struct.pack(">B2H", 12, self._text(name), self._text(descriptor)))
        return struct.pack(">BH", opcode, self._constant(struct.pack(">B2H", tag, self._class(owner), name_and_type)))

    def new(self, owner: str) -> bytes:
        return struct.pack(">BH", 0xBB, self._class(owner)) + DUP + self._member(0xB7, 10, owner, "<init>", "()V")

    def get_held(self, owner: str) -> bytes:
        return self._member(0xB4, 9, owner, "held", f"L{OBJECT};")

    def put_held(self, owner: str) -> bytes:
        return self._member(0xB5, 9, owner, "held", f"L{OBJECT};")

    def call_virtual(self, owner: str, name: str, descriptor: str) -> bytes:
        return self._member(0xB6, 10, owner, name, descriptor)

    def call_static(self, owner: str, name: str, descriptor: str) -> bytes:
        return self._member(0xB8, 10, owner, name, descriptor)

    def method(self, access: int, name: str, descriptor: str, code: bytes) -> None:
        body = struct.pack(">2HI", 4, 2, len(code)) + code + struct.pack(">2H", 0, 0)
        self._methods.append(struct.pack(">5HI", access, self._text(name), self._text(descriptor), 1,
                                         self._text("Code"), len(body)) + body)

    def to_bytes(self) -> bytes:
        parts = [struct.pack(">I3H", 0xCAFEBABE, 0, _VERSION, len(self._pool) + 1), *self._pool,
                 self._head, struct.pack(">H", len(self._methods)), *self._methods, b"\0\0"]
        return b"".join(parts)


def one_more_class(folder: Path) -> Path:
    """Among the inputs of a head, it is a change of code, for which `diff` analyses both sides."""
    path = folder / "Added.class"
    path.write_bytes(ClassWriter("Added").to_bytes())
    return path
