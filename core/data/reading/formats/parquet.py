"""Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from json import JSONDecodeError
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from core.data.reading.formats.arrow_text import as_text, is_nested
from core.data.reading.formats.grid import (
    Grid,
    check_size,
    check_unpacked,
    reporting_damage,
    trimmed,
)
from core.data.reading.spelling import NESTED
from core.errors import InputError
from core.progress import Job, Progress

_BATCH_CELLS = 500_000
_BATCH_ROWS = 50_000
_EXPANDED_ROWS = 64
_DAMAGED = "it is damaged, encrypted, or not a Parquet file."


def read(path: Path) -> Job[Grid]:
    with opened(path, path.name) as (stream, file):
        check_size(path, file.metadata.num_rows, len(file.schema_arrow))
        yield from unpacked_size(path, stream, file.metadata)
        return (yield from loaded(path, file, path.name))


@contextmanager
def opened(path: Path, name: str) -> Iterator[tuple[IO[bytes], parquet.ParquetFile]]:
    """The open file. Damage that is met while it is open is reported under `name`."""
    with reporting_damage(name, _DAMAGED), path.open("rb") as stream:
        try:
            file = parquet.ParquetFile(stream)
        except (JSONDecodeError, KeyError):  # From pandas, which reads its own types' details.
            raise InputError(f"{name} is damaged: a column's type cannot be read.") from None
        yield stream, file


def loaded(path: Path, file: parquet.ParquetFile, name: str) -> Job[Grid]:
    """The cells of the file called `name`, which is the table at `path` or a part of it."""
    count, fields = file.metadata.num_rows, file.schema_arrow
    nested = [place for place, field in enumerate(fields) if is_nested(field)]
    flat = dict.fromkeys(field.name for field in fields if not is_nested(field))
    parts: list[list[pa.Array]] = [[] for _ in range(len(fields) - len(nested))]
    names = [field.name for field in fields if not is_nested(field)]
    size, done = min(_BATCH_ROWS, _BATCH_CELLS // max(1, len(fields))), 0
    wanted = list(flat) if nested else None
    for batch in file.iter_batches(size, columns=wanted, use_threads=False):
        check_size(path, done := done + len(batch), len(fields))
        names = batch.schema.names
        for part, field, cells in zip(parts, batch.schema, batch.columns, strict=False):
            part.append(trimmed(as_text(cells, field).fill_null("")))
            yield Progress(f"Reading {path.name}", done / max(done, count, 1))
    columns = [pa.chunked_array(chunks, pa.string()) for chunks in parts]
    if any(len(column) != count for column in columns):
        raise InputError(f"{name} is damaged: it does not hold the {count:,} rows it declares.")
    for place in nested:
        columns.insert(place, pa.chunked_array([pa.repeat(NESTED, max(0, count))]))
        names.insert(place, fields.names[place])
    return Grid(columns, np.arange(1, count + 1), names=tuple(names))


def unpacked_size(
    path: Path, stream: IO[bytes], metadata: parquet.FileMetaData, before: int = 0
) -> Job[int]:
    """The unpacked bytes of the file and of the parts `before` it. Raises beyond the limit.

    The metadata count a repeated string only once, so string columns are measured from their data.
    """
    leaves = [metadata.schema.column(place) for place in range(metadata.num_columns)]
    sizes, prefixed = [0] * len(leaves), set()
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        yield Progress(f"Reading {path.name}", 0.0)
        for place, leaf in enumerate(leaves[: group.num_columns]):
            if not leaf.max_repetition_level:  # Lists are never read.
                chunk = group.column(place)
                sizes[place] += max(chunk.total_uncompressed_size, chunk.num_values * leaf.length)
                if any(encoding.startswith("DELTA") for encoding in chunk.encodings):
                    prefixed.add(place)
    check_unpacked(path, before + sum(sizes))
    strings = [
        place
        for place, leaf in enumerate(leaves)
        if leaf.physical_type == "BYTE_ARRAY"
        and leaf.path == leaf.name
        and not leaf.max_repetition_level
    ]
    total = before + sum(size for place, size in enumerate(sizes) if place not in strings)
    coded = [leaves[place].name for place in strings if place not in prefixed]
    file = parquet.ParquetFile(stream, read_dictionary=coded)
    # What Arrow cannot keep as a dictionary, such as delta encodings, is expanded bit by bit.
    compact = {f.name for f in file.schema_arrow if pa.types.is_dictionary(f.type)}
    for name in dict.fromkeys(leaves[place].name for place in strings):
        size = _BATCH_ROWS if name in compact else _EXPANDED_ROWS
        for batch in file.iter_batches(size, columns=[name], use_threads=False):
            check_unpacked(path, total := total + sum(map(_expanded_bytes, batch.columns)))
            yield Progress(f"Reading {path.name}", 0.0)
    return total


def _expanded_bytes(cells: pa.Array) -> int:
    if not pa.types.is_dictionary(cells.type):
        return cells.nbytes
    return pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0
