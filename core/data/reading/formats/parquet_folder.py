"""Folders of Parquet files, with Hive partitions such as site=B as columns."""

import os
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.reading.formats import parquet
from core.data.reading.formats.grid import Grid, check_bytes, check_size, check_unpacked, trimmed
from core.errors import InputError
from core.files import folder_entries, folder_parts, is_part, legible
from core.progress import Job, Progress, stage

_MISSING = "__HIVE_DEFAULT_PARTITION__"
_LOGS = {"_delta_log": "Delta Lake", ".hoodie": "Hudi"}


@dataclass(frozen=True)
class _Part:
    path: Path
    name: str
    """Its path from the folder's parent, for messages."""
    rows: int
    keys: dict[str, str]
    """The values of its partitions, for the columns that the file does not hold."""
    columns: list[str]
    """The file's columns, and then the keys."""


def read(folder: Path, limit: int) -> Job[Grid]:
    """The parts as one table. The limits hold for their total, and are checked before loading."""
    paths = yield from _listed(folder, limit)
    parts = yield from stage(_described(folder, paths), 0, 0.1)
    yield from stage(_check_unpacked(folder, parts), 0.1, 0.1)
    with parquet.opened(parts[0].path, parts[0].name) as (_, file):
        names = _as_written(parts[0], file.schema_arrow)
    chunks: list[list[pa.Array]] = [[] for _ in names]
    kinds: dict[int, tuple[str, _Part]] = {}
    for done, part in enumerate(parts):
        start, end = (0.1 + 0.9 * count / len(parts) for count in (done, done + 1))
        columns = yield from stage(_loaded(folder, part), start, end)
        for place, own in zip(_by_name(names), _by_name(part.columns), strict=True):
            cells, kind = columns[own]
            chunks[place] += cells.chunks
            first_kind, first = kinds.setdefault(place, (kind, part)) if kind else (kind, part)
            if kind != first_kind:
                raise InputError(
                    f"The parts of {folder.name} disagree: column “{names[place]}” holds "
                    f"{first_kind} in {first.name}, but {kind} in {part.name}."
                )
    whole = [pa.chunked_array(each, pa.string()) for each in chunks]
    return Grid(whole, np.arange(1, sum(part.rows for part in parts) + 1), names=tuple(names))


def _listed(folder: Path, limit: int) -> Job[list[Path]]:
    """The parts in natural order."""
    for log, product in _LOGS.items():
        if os.path.lexists(folder / log):
            raise InputError(
                f"{folder.name} is a {product} table, whose files may hold deleted rows. "
                "Export it as plain Parquet."
            )
    paths, size, real = [], 0, folder.resolve()
    for entry in folder_entries(folder):
        yield Progress(f"Reading {folder.name}", 0.0)
        path = Path(entry.path)
        if is_part(entry):
            # A link is never resolved: see core/links.py. The second test finds junctions.
            if entry.is_symlink() or not path.resolve().is_relative_to(real):
                raise InputError(
                    f"{_name(folder, path)} is a link, which could lead outside the folder. "
                    "Put a copy in its place."
                )
            if entry.stat().st_size == 0:
                raise InputError(f"{_name(folder, path)} is empty.")
            paths.append(path)
            size += entry.stat().st_size
        elif entry.is_dir(follow_symlinks=False):
            yield from _refuse_other_parts(folder, path)
    check_bytes(folder, size, limit, "folder")
    if not paths:
        raise InputError(f"{folder.name} changed while it was read.")
    return sorted(paths, key=lambda path: [_natural(name) for name in path.parts])


def _refuse_other_parts(folder: Path, subfolder: Path) -> Job[None]:
    """Parts outside the partitions may be more rows or another table, so neither is assumed."""
    for inner, others, _ in os.walk(subfolder):
        others[:] = [name for name in others if not name.startswith((".", "_"))]
        yield Progress(f"Reading {folder.name}", 0.0)
        if any(folder_parts(inner)):
            raise InputError(
                f"{_name(folder, subfolder)} holds Parquet files, but is not a partition such as "
                "site=B. Rename it, or move it out."
            )


def _described(folder: Path, paths: list[Path]) -> Job[list[_Part]]:
    parts: list[_Part] = []
    rows = 0
    for path in paths:
        name = _name(folder, path)
        with parquet.opened(path, name) as (_, file):
            count, own = file.metadata.num_rows, file.schema_arrow.names
        pairs = (level.partition("=") for level in path.relative_to(folder).parent.parts)
        keys = {_unescaped(key): _unescaped(value) for key, _, value in pairs}
        keys = {key: "" if v == _MISSING else v for key, v in keys.items() if key not in own}
        parts.append(part := _Part(path, name, count, keys, [*own, *keys]))
        for one, other in ((parts[0], part), (part, parts[0])):
            if extra := Counter(one.columns) - Counter(other.columns):
                raise InputError(
                    f"The parts of {folder.name} disagree: column “{next(iter(extra))}” is in "
                    f"{one.name}, but not in {other.name}."
                )
        check_size(folder, rows := rows + max(0, count), len(part.columns))
        yield Progress(f"Reading {folder.name}", len(parts) / len(paths))
    return parts


def _check_unpacked(folder: Path, parts: list[_Part]) -> Job[None]:
    total = sum(max(0, part.rows) * len("".join(part.keys.values()).encode()) for part in parts)
    check_unpacked(folder, total)
    for part in parts:
        with parquet.opened(part.path, part.name) as (stream, file):
            total = yield from parquet.unpacked_size(folder, stream, file.metadata, total)


def _loaded(folder: Path, part: _Part) -> Job[list[tuple[pa.ChunkedArray, str]]]:
    """Each of the part's columns, with the kind of values that it stores; "" if it stores none."""
    with parquet.opened(part.path, part.name) as (_, file):
        fields = file.schema_arrow
        if (file.metadata.num_rows, [*fields.names, *part.keys]) != (part.rows, part.columns):
            raise InputError(f"{part.name} changed while it was read.")
        grid = yield from parquet.loaded(folder, file, part.name)
    # A writer has to guess the type of a column that is empty in one part.
    columns = [
        (cells, _kind(kind) if pc.any(pc.not_equal(cells, "")).as_py() else "")
        for cells, kind in zip(grid.columns, fields.types, strict=True)
    ]
    for value in part.keys.values():
        columns.append((pa.chunked_array([trimmed(pa.repeat(value, part.rows))]), ""))
        yield Progress(f"Reading {folder.name}", 1.0)
    return columns


def _kind(stored: pa.DataType) -> str:
    types = pa.types
    stored = getattr(stored, "storage_type", stored)
    stored = stored.value_type if types.is_dictionary(stored) else stored
    if types.is_nested(stored):
        return "lists or records"
    if types.is_temporal(stored):
        return "durations" if types.is_duration(stored) else "dates or times"
    numeric = (types.is_integer, types.is_floating, types.is_decimal, types.is_boolean)
    return "numbers" if any(test(stored) for test in numeric) else "text"


def _as_written(part: _Part, schema: pa.Schema) -> list[str]:
    """The columns, with the keys back in their places if pandas has recorded them."""
    with suppress(ValueError, KeyError, TypeError):
        recorded = [column["field_name"] for column in schema.pandas_metadata["columns"]]
        if part.keys and Counter(recorded) == Counter(part.columns):
            return recorded
    return part.columns


def _by_name(names: list[str]) -> list[int]:
    return sorted(range(len(names)), key=names.__getitem__)


def _natural(name: str) -> tuple[list[int | str], str]:
    """A sorting key that puts part.2 before part.10."""
    pieces = re.split(r"([0-9]+)", name)
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)], name


def _unescaped(text: str) -> str:
    """The text without escapes such as %20. The import rules keep urllib out."""
    raw = re.sub(rb"%([0-9A-Fa-f]{2})", lambda code: bytes([int(code[1], 16)]), os.fsencode(text))
    return raw.decode(errors="backslashreplace")


def _name(folder: Path, path: Path) -> str:
    return legible(Path(folder.name, path.relative_to(folder)).as_posix())
