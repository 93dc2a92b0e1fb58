"""Users' files as grids of text, by their extension."""

from pathlib import Path

from core.data.reading.formats import delimited, gzipped, workbook
from core.data.reading.formats.grid import Grid, check_bytes, reporting_damage
from core.data.settings import GZIP_SUFFIX, PARQUET_SUFFIXES, WORKBOOK_SUFFIXES, refuse_folder
from core.errors import InputError
from core.progress import Job, Progress

MAX_BYTES = 600_000_000
MAX_WORKBOOK_BYTES = 25_000_000


def read_grid(path: Path, sheet: str = "", encoding: str = "") -> Job[Grid]:
    refuse_folder(path)
    if path.is_dir():
        from core.data.reading.formats import parquet_folder

        return (yield from parquet_folder.read(path, MAX_BYTES))
    suffix, size = path.suffix.lower(), path.stat().st_size
    check_bytes(path, size, MAX_WORKBOOK_BYTES if suffix in WORKBOOK_SUFFIXES else MAX_BYTES)
    if size == 0:
        raise InputError(f"{path.name} is empty.")
    yield Progress(f"Reading {path.name}", 0.0)
    if suffix in WORKBOOK_SUFFIXES:
        return (yield from workbook.read(path, sheet))
    if suffix in PARQUET_SUFFIXES:
        from core.data.reading.formats import parquet  # Arrow's reader of it is slow to import.

        return (yield from parquet.read(path))
    with reporting_damage(path.name, "it is damaged, or one of its rows is too long."):
        return (yield from delimited.read(path, (yield from _text_bytes(path)), encoding))


def _text_bytes(path: Path) -> Job[bytes]:
    if path.suffix.lower() == GZIP_SUFFIX:
        return (yield from gzipped.unpacked(path, MAX_BYTES))
    return path.read_bytes()
