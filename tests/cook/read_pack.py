"""Reads a pack by the tables in docs/pack-format.md, and compares it with the output folder.

usage: read_pack.py MANUAL PACK FOLDER
"""
import io
import json
import pathlib
import re
import struct
import sys

manual = pathlib.Path(sys.argv[1]).read_text()
pack = pathlib.Path(sys.argv[2]).read_bytes()
folder = pathlib.Path(sys.argv[3])
rows = {name: words.split() for name, words in re.findall(r"^\| (\w+) \| `(.*)` \|$", manual, re.M)}


def fnv(data):
    value = 0xCBF29CE484222325
    for byte in data:
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return value


def read(stream, kind):
    if kind.endswith("[]"):
        return [read(stream, kind[:-2]) for _ in range(read(stream, "int"))]
    if kind.endswith("?"):
        return read(stream, kind[:-1]) if read(stream, "bool") else None
    if kind == "int":
        byte = stream.read(1)[0]
        return byte if byte < 128 else byte - 128 + (read(stream, "int") << 7)
    if kind == "text":
        return stream.read(read(stream, "int")).decode()
    if kind == "value":
        return read(stream, ["bool", "double", "text"][stream.read(1)[0]])
    if kind in ("bool", "hash", "double"):
        form = {"bool": "?", "hash": "<Q", "double": "<d"}[kind]
        value = struct.unpack(form, stream.read(struct.calcsize(form)))[0]
        return f"{value:016x}" if kind == "hash" else value
    if ":" not in rows[kind][0]:
        return rows[kind][stream.read(1)[0]]
    assert stream.read(1)[0] == len(rows[kind]), kind
    fields = {}
    for name, field_kind in (word.split(":") for word in rows[kind]):
        value = read(stream, field_kind)
        fields.update({name: value} if name else value)
    return fields


def piece(offset, size, checksum):
    data = pack[4 * offset:4 * offset + size]
    assert fnv(data) == checksum
    return data


def piece_at(place):
    return piece(place["wordOffset"], place["size"], int(place["hash"], 16))


def agrees(stored, written):
    """JSON leaves defaults out."""
    if isinstance(written, dict):
        return all(agrees(stored[key], value) for key, value in written.items() if key not in ("version", "file"))
    if isinstance(written, list):
        return len(stored) == len(written) and all(map(agrees, stored, written))
    return stored == written


magic, version, stages, programs, zero, size, body, head = struct.unpack_from("<8s4I3Q", pack)
assert (magic, version, zero, size, body, head) == (b"SCOOKPAK", 1, 0, len(pack), fnv(pack[48:]), fnv(pack[:40]))
assert stages == len(list(folder.rglob("*.spv"))) and programs == len(list(folder.rglob("*.program.json")))
for row in range(2 * (stages + programs)):
    offset, length, checksum = struct.unpack_from("<2IQ", pack, 48 + 16 * row)
    entry = read(io.BytesIO(piece(offset, length, checksum ^ row)), "Entry")
    is_stage = row < 2 * stages
    description = read(io.BytesIO(piece_at(entry["description"])), "Sidecar" if is_stage else "Program")
    if is_stage:
        assert piece_at(entry["module"]) == (folder / entry["file"]).read_bytes()
        description["spirvHash"] = entry["module"]["hash"]
    written = json.loads((folder / (entry["file"] + (".reflection.json" if is_stage else ""))).read_text())
    assert agrees(description, written), entry["file"]
