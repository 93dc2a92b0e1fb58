"""The one way in for users' tables: file -> grid of text -> header and rows -> typed columns."""

from pathlib import Path

from core.progress import Job, Progress, cached_job, stage
from core.tables.cells import read_grid
from core.tables.columns import Context, decimal_mark, typed
from core.tables.layout import Sheet, lay_out
from core.tables.settings import Source, Spelling
from core.tables.spelling import name_key
from core.tables.table import Table

Stamp = tuple[int, int]


def read_table(source: Source, spelling: Spelling | None = None) -> Job[Table]:
    """Cached until the file changes."""
    status = Path(source.path).stat()
    return (yield from _table(source, (status.st_mtime_ns, status.st_size), spelling or Spelling()))


@cached_job(3)
def _sheet(source: Source, _: Stamp) -> Job[Sheet]:
    path = Path(source.path)
    grid = yield from stage(read_grid(path, source.sheet), 0, 0.9)
    return (yield from stage(lay_out(grid, path.name, source.header_row), 0.9, 1))


@cached_job(3)
def _table(source: Source, stamp: Stamp, spelling: Spelling) -> Job[Table]:
    sheet = yield from stage(_sheet(source, stamp), 0, 0.6)
    file = Path(source.path).name
    decimal = decimal_mark(sheet) if spelling.decimal == "auto" else spelling.decimal
    context = Context(file, sheet.rows, spelling, decimal)
    kinds = {name_key(name): kind for name, kind in spelling.kinds if kind != "ignored"}
    columns = []
    for name, cells in zip(sheet.names, sheet.columns, strict=True):
        columns.append(typed(name, cells.combine_chunks(), kinds.get(name_key(name)), context))
        yield Progress(f"Reading {file}", 0.6 + 0.4 * len(columns) / len(sheet.names))
    return Table(
        file,
        tuple(columns),
        sheet.rows,
        tuple(sheet.columns),
        sheet.notes,
        sheet.header_row,
        sheet.sheets,
    )
