"""Parquet files."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from core.errors import InputError
from core.progress import Job, Progress
from core.tables.formats.grid import Grid, check_size, transposed, trimmed


def read(path: Path) -> Job[Grid]:
    from pyarrow import parquet

    with path.open("rb") as stream:
        file = parquet.ParquetFile(stream)
        count, fields = file.metadata.num_rows, file.schema_arrow
        check_size(path, count, len(fields))
        for field in fields:
            if pa.types.is_nested(field.type):
                raise InputError(f"Column “{field.name}” of {path.name} holds lists or records.")
        parts = [transposed([], len(fields))]
        batch_size = max(1, 500_000 // max(1, len(fields)))
        for batch in file.iter_batches(batch_size, use_threads=False):
            parts.append([trimmed(c.cast(pa.string()).fill_null("")) for c in batch.columns])
            yield Progress(f"Reading {path.name}", min(1, len(parts) * batch_size / count))
    columns = [pa.chunked_array(chunks) for chunks in zip(*parts, strict=True)]
    if any(len(column) != count for column in columns):
        raise InputError(
            f"{path.name} is damaged: it does not hold the {count:,} rows it declares."
        )
    return Grid(columns, np.arange(1, count + 1), names=tuple(fields.names))
