"""The one way in for users' tables: file -> grid of text -> header and rows -> typed columns."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from core.caching import cached_job
from core.files import legible
from core.progress import Job, Progress, stage
from core.tables.columns import typed
from core.tables.context import Context, decimal_mark
from core.tables.formats import read_grid
from core.tables.layout import Sheet, lay_out
from core.tables.matching import checked_renames
from core.tables.settings import Source, Spelling
from core.tables.spelling import name_key
from core.tables.table import Table
from core.tables.versions import Version, version_of


def read_table(source: Source, spelling: Spelling | None = None) -> Job[Table]:
    """Cached until the file changes, or for as long as it is pinned."""
    spelling = spelling or Spelling()
    typed_as = tuple(pair for pair in spelling.kinds if pair[1] != "ignored")
    version = version_of(source.path)
    return (yield from _table(source, version, spelling.changed({"kinds": typed_as})))


def read_as(source: Source, spelling: Spelling, kinds: Mapping[str, str]) -> Job[Table]:
    """A table that must go with a reference: its columns take the reference's names and kinds.

    `kinds` has each of the reference's columns, with "" for one that holds no values.
    """
    table = yield from read_table(source.changed({"renames": ()}), spelling)
    source = source.changed({"renames": checked_renames(source.renames, kinds, table)})
    table = yield from read_table(source, spelling)
    twins = ((table.find(name), kind) for name, kind in kinds.items() if kind)
    unlike = [(twin.name, kind) for twin, kind in twins if twin and twin.kind != kind]
    if not unlike:
        return table
    return (yield from read_table(source, spelling.changed({"kinds": (*spelling.kinds, *unlike)})))


@cached_job(3)
def _sheet(source: Source, version: Version) -> Job[Sheet]:
    path, how = Path(source.path), (source.sheet,)
    grid = yield from stage(version.read(how, partial(read_grid, path, *how)), 0, 0.9)
    return (yield from stage(lay_out(grid, legible(path.name), source.header_row), 0.9, 1))


@cached_job(3)
def _table(source: Source, version: Version, spelling: Spelling) -> Job[Table]:
    sheet = yield from stage(_sheet(source.changed({"renames": ()}), version), 0, 0.6)
    was = {new: old for old, new in source.renames}
    sheet = replace(sheet, names=tuple(was.get(name, name) for name in sheet.names))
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
