"""Users' files as grids of text, by their extension."""

import csv
from pathlib import Path

import pyarrow as pa

from core.data.reading.formats import delimited, workbook
from core.data.reading.formats.grid import Grid
from core.data.settings import PARQUET_SUFFIXES, WORKBOOK_SUFFIXES, refuse_folder
from core.errors import InputError, explain
from core.progress import Job, Progress

MAX_BYTES = 600_000_000
MAX_WORKBOOK_BYTES = 25_000_000


def read_grid(path: Path, sheet: str = "", encoding: str = "") -> Job[Grid]:
    refuse_folder(path)
    suffix = path.suffix.lower()
    limit = MAX_WORKBOOK_BYTES if suffix in WORKBOOK_SUFFIXES else MAX_BYTES
    if (size := path.stat().st_size) > limit:
        raise InputError(
            f"{path.name} has {size / 1e6:,.0f} MB; the limit for such a file is "
            f"{limit / 1e6:,.0f} MB. Save a sample of its rows."
        )
    if size == 0:
        raise InputError(f"{path.name} is empty.")
    yield Progress(f"Reading {path.name}", 0.0)
    if suffix in WORKBOOK_SUFFIXES:
        return (yield from workbook.read(path, sheet))
    try:
        if suffix in PARQUET_SUFFIXES:
            from core.data.reading.formats import parquet  # Arrow's reader of it is slow to import.

            return (yield from parquet.read(path))
        return (yield from delimited.read(path, encoding))
    # For damage, Arrow raises OSError, and UnicodeError if it is in a name.
    except (pa.ArrowException, csv.Error, OSError, UnicodeError) as error:
        if isinstance(error, OSError) and error.filename:
            cause = explain(error)
        elif suffix in PARQUET_SUFFIXES:
            cause = "it is damaged, encrypted, or not a Parquet file."
        else:
            cause = "it is damaged, or one of its rows is too long."
        raise InputError(f"{path.name} cannot be read as a table: {cause}") from None
