"""The one way in for users' tables: file -> grid of text -> header and rows -> typed columns."""

from collections.abc import Mapping
from pathlib import Path

from core.caching import cached_job
from core.files import legible
from core.progress import Job, Progress, stage
from core.tables.columns import typed
from core.tables.context import Context, decimal_mark
from core.tables.formats import read_grid
from core.tables.layout import Sheet, lay_out
from core.tables.settings import Source, Spelling
from core.tables.spelling import name_key
from core.tables.table import Table

Stamp = tuple[int, int]


def read_table(source: Source, spelling: Spelling | None = None) -> Job[Table]:
    """Cached until the file changes."""
    spelling = spelling or Spelling()
    typed_as = tuple(pair for pair in spelling.kinds if pair[1] != "ignored")
    return (yield from _table(source, stamp(source.path), spelling.changed({"kinds": typed_as})))


def read_as(source: Source, spelling: Spelling, kinds: Mapping[str, str]) -> Job[Table]:
    """A table that must go with another: its columns take the other's kinds."""
    table = yield from read_table(source, spelling)
    unlike = [
        (c.name, kind) for n, kind in kinds.items() if (c := table.find(n)) and c.kind != kind
    ]
    if not unlike:
        return table
    return (yield from read_table(source, spelling.changed({"kinds": (*spelling.kinds, *unlike)})))


def stamp(path: str) -> Stamp:
    """Changes when the file does, so that it can be part of a cache's key."""
    if not path:
        return (0, 0)
    status = Path(path).stat()
    return (status.st_mtime_ns, status.st_size)


@cached_job(3)
def _sheet(source: Source, _: Stamp) -> Job[Sheet]:
    path = Path(source.path)
    grid = yield from stage(read_grid(path, source.sheet), 0, 0.9)
    return (yield from stage(lay_out(grid, legible(path.name), source.header_row), 0.9, 1))


@cached_job(3)
def _table(source: Source, version: Stamp, spelling: Spelling) -> Job[Table]:
    sheet = yield from stage(_sheet(source, version), 0, 0.6)
    name = legible(Path(source.path).name)
    return (yield from stage(typed_table(sheet, name, spelling), 0.6, 1))


def typed_table(sheet: Sheet, file: str, spelling: Spelling) -> Job[Table]:
    decimal = decimal_mark(sheet) if spelling.decimal == "auto" else spelling.decimal
    kinds = {name_key(name): kind for name, kind in spelling.kinds if kind != "ignored"}
    columns = []
    for name, cells in zip(sheet.names, sheet.columns, strict=True):
        context = Context(file, sheet.rows, _for_column(spelling, name), decimal, sheet.delimiter)
        columns.append(typed(name, cells.combine_chunks(), kinds.get(name_key(name)), context))
        yield Progress(f"Reading {file}", len(columns) / len(sheet.names))
    cells = tuple(sheet.columns)
    return Table(
        file, tuple(columns), sheet.rows, cells, sheet.notes, sheet.header_row, sheet.sheets
    )


def _for_column(spelling: Spelling, name: str) -> Spelling:
    """A missing-value code such as "chol=0" holds for that column alone."""
    parts = (code.rpartition("=") for code in spelling.missing)
    codes = (code.strip() for owner, _, code in parts if name_key(owner) in ("", name_key(name)))
    return spelling.model_copy(update={"missing": tuple(codes)})
