#!/usr/bin/env python3
"""Prints the stableHash of each sidecar named, computed from its JSON alone as docs/hashing.md specifies."""

import json
import struct
import sys
from collections.abc import Callable
from typing import Any

Encoder = Callable[[Any], bytes]
Row = tuple[str, Encoder, Any]  # The key, its encoding, and its value when the key is absent.


def u32(value: int) -> bytes:
    return struct.pack("<I", value)


def flag(value: bool) -> bytes:
    return struct.pack("?", value)


def text(value: str) -> bytes:
    data = value.encode()
    return struct.pack("<Q", len(data)) + data


def constant(value: bool | float | str) -> bytes:
    if isinstance(value, bool):
        return b"\0" + flag(value)
    return b"\2" + text(value) if isinstance(value, str) else b"\1" + struct.pack("<d", value)


def list_of(element: Encoder) -> Encoder:
    return lambda values: struct.pack("<Q", len(values)) + b"".join(map(element, values))


def optional(inner: Encoder) -> Encoder:
    return lambda value: b"\0" if value is None else b"\1" + inner(value)


def record(*rows: Row) -> Encoder:
    return lambda value: b"".join(encode(value.get(key, absent)) for key, encode, absent in rows)


def keys(encode: Encoder, names: str, absent: Any = None) -> list[Row]:
    return [(name, encode, absent) for name in names.split()]


def added(name: str, encode: Encoder) -> Row:
    """A key that came with format 2. It is encoded after its name, and only where it is present."""
    return name, lambda value: text(name) + encode(value) if value else b"", None


SHAPE = keys(list_of(u32), "arrayDims", []) + keys(list_of(text), "arraySpec", [])


def member(value: Any) -> bytes:
    return record(
        *keys(text, "name type"),
        *keys(u32, "offset size arrayCount arrayStride matrixStride"),
        *SHAPE,
        ("arrayStrides", list_of(u32), []),
        ("rowMajor", flag, False),
        ("access", text, "read_write"),
        ("typeName", text, ""),
        ("members", list_of(member), []),
    )(value)


BUFFER = record(*keys(text, "name"), *keys(u32, "size"), added("stride", u32), *keys(list_of(member), "members"))
IMAGE = record(
    *keys(text, "dimension"), *keys(flag, "arrayed multisampled shadow"), *keys(text, "sampledType format", "")
)
RESOURCE = record(
    *keys(text, "name"),
    *keys(u32, "set binding"),
    *keys(text, "type"),
    *keys(u32, "arrayCount"),
    *SHAPE,
    *keys(text, "access"),
    ("image", optional(IMAGE), None),
    ("inputAttachmentIndex", optional(u32), None),
    ("buffer", optional(BUFFER), None),
)
INLINE_BLOCK = record(*keys(text, "name"), *keys(u32, "offset size"), *keys(BUFFER, "buffer"))
VARIABLE = record(
    *keys(text, "name"),
    *keys(u32, "location component"),
    *keys(text, "type"),
    *keys(u32, "arrayCount"),
    *SHAPE,
    ("index", u32, 0),
    *keys(flag, "patch perPrimitive", False),
    ("interpolation", text, "smooth"),
    ("sampling", text, "center"),
    ("format", text, ""),
    added("passthrough", flag),
)
SPEC_CONSTANT = record(*keys(text, "name"), *keys(u32, "id"), *keys(text, "type"), *keys(constant, "default"))
STAGE = record(
    *keys(text, "stage entryPoint"),
    ("workgroupSize", optional(list_of(u32)), None),
    ("workgroupSizeSpec", list_of(text), []),
    *keys(list_of(RESOURCE), "resources"),
    *keys(list_of(INLINE_BLOCK), "pushConstants"),
    *keys(list_of(VARIABLE), "inputs outputs"),
    *keys(list_of(SPEC_CONSTANT), "specConstants"),
    ("pointees", list_of(BUFFER), []),
    ("shaderRecords", list_of(INLINE_BLOCK), []),
    ("payloads", list_of(lambda payload: text(payload["kind"]) + member(payload)), []),
)


def fnv1a(data: bytes) -> str:
    state = 0xCBF29CE484222325
    for byte in data:
        state = (state ^ byte) * 0x100000001B3 % 2**64
    return f"{state:016x}"


if __name__ == "__main__":
    for path in sys.argv[1:]:
        with open(path, encoding="utf-8") as file:
            print(fnv1a(STAGE(json.load(file))))
