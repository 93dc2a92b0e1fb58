"""The one way in for users' tables: file -> grid of text -> header and rows -> typed columns."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from core.caching import cached_job
from core.data.matching import checked_renames
from core.data.reading.categories import Coding
from core.data.reading.columns import is_reset_index, typed
from core.data.reading.context import Context, decimal_mark
from core.data.reading.formats import read_grid
from core.data.reading.layout import RawTable, lay_out
from core.data.reading.spelling import UNREADABLE, name_key
from core.data.reading.table import Table
from core.data.reading.versions import Version, version_of
from core.data.settings import Source, Spelling
from core.files import legible
from core.progress import Job, Progress, stage

Codings = tuple[tuple[str, Coding], ...]
"""Columns whose coding is given, by their names in the file."""


def read_table(
    source: Source, spelling: Spelling | None = None, codings: Codings = ()
) -> Job[Table]:
    """The file as a table of typed columns, cached by the file's `Version`."""
    spelling = spelling or Spelling()
    typed_as = tuple(pair for pair in spelling.kinds if pair[1] != "ignored")
    version = version_of(source.path)
    return (yield from _table(source, version, spelling.changed({"kinds": typed_as}), codings))


def read_as(
    source: Source, spelling: Spelling, kinds: Mapping[str, str], codings: Mapping[str, Coding]
) -> Job[Table]:
    """The file as a table whose columns have the reference's names, kinds and codings.

    `kinds` has each of the reference's columns, with "" for one that holds no values.
    """
    table = yield from read_table(source.changed({"renames": ()}), spelling)
    source = source.changed({"renames": checked_renames(source.renames, kinds, table)})
    table = yield from read_table(source, spelling)
    twins = {name: twin for name, kind in kinds.items() if kind and (twin := table.find(name))}
    if all((twin.kind, twin.coding) == (kinds[n], codings[n]) for n, twin in twins.items()):
        return table
    unlike = [(twin.name, kinds[name]) for name, twin in twins.items() if twin.kind != kinds[name]]
    given = tuple((twin.name, codings[name]) for name, twin in twins.items())
    spelling = spelling.changed({"kinds": (*spelling.kinds, *unlike)})
    return (yield from read_table(source, spelling, given))


def _named(path: str) -> Path:
    """The path, ending in a name to show: the folders "." and ".." have none."""
    return Path(os.path.realpath(path) if Path(path).name in ("", "..") else path)


@cached_job(3)
def _sheet(source: Source, version: Version) -> Job[RawTable]:
    path, how = _named(source.path), (source.sheet, source.encoding)
    grid = yield from stage(version.read(how, partial(read_grid, path, *how)), 0, 0.9)
    return (yield from stage(lay_out(grid, legible(path.name), source.header_row), 0.9, 1))


@cached_job(3)
def _table(source: Source, version: Version, spelling: Spelling, codings: Codings) -> Job[Table]:
    sheet = yield from stage(_sheet(source.changed({"renames": ()}), version), 0, 0.6)
    was = {new: old for old, new in source.renames}
    sheet = replace(sheet, names=tuple(was.get(name, name) for name in sheet.names))
    name = legible(_named(source.path).name)
    return (yield from stage(typed_table(sheet, name, spelling, codings), 0.6, 1))


def typed_table(
    sheet: RawTable, file: str, spelling: Spelling, codings: Codings = ()
) -> Job[Table]:
    decimal = decimal_mark(sheet) if spelling.decimal == "auto" else spelling.decimal
    kinds = {name_key(name): kind for name, kind in spelling.kinds if kind != "ignored"}
    columns, given = [], dict(codings)
    for place, (name, cells) in enumerate(zip(sheet.names, sheet.columns, strict=True)):
        asked = _for_column(spelling, name)
        context = Context(file, sheet.rows, asked, decimal, sheet.delimiter, given.get(name))
        column = typed(name, cells.combine_chunks(), kinds.get(name_key(name)), context)
        problem = _unreadable(name, cells, context) or column.problem
        is_index = place in sheet.index or is_reset_index(column)
        columns.append(replace(column, problem=problem, is_index=is_index))
        yield Progress(f"Reading {file}", len(columns) / len(sheet.names))
    cells = tuple(sheet.columns)
    notes = (sheet.encoding_note, *sheet.notes) if sheet.encoding_note else sheet.notes
    return Table(
        file,
        tuple(columns),
        sheet.rows,
        cells,
        notes,
        sheet.header_row,
        sheet.sheets,
        encoding_note=sheet.encoding_note,
    )


def _unreadable(name: str, cells: pa.ChunkedArray, context: Context) -> str:
    """A sentence about a cell of a workbook or a Parquet file that has no value to read, or ""."""
    for mark, cause in {} if context.delimiter else UNREADABLE.items():
        if (first := pc.index(cells, mark).as_py()) >= 0:
            return f"In column “{name}”, row {context.rows[first]} of {context.file} has {cause}"
    return ""


def _for_column(spelling: Spelling, name: str) -> Spelling:
    """`spelling` with only the missing-value codes for this column: "chol=0" is 0 for "chol"."""
    parts = (code.rpartition("=") for code in spelling.missing)
    codes = (code.strip() for owner, _, code in parts if name_key(owner) in ("", name_key(name)))
    return spelling.model_copy(update={"missing": tuple(codes)})
