"""Excel and OpenDocument spreadsheets."""

import zlib
from contextlib import nullcontext
from datetime import datetime, time
from pathlib import Path
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile, is_zipfile

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from core.data.reading.formats import ods, xlsx
from core.data.reading.formats.grid import (
    Cell,
    Grid,
    Merge,
    SheetExtras,
    check_size,
    check_unpacked,
    transposed,
)
from core.data.reading.spelling import NO_RESULT
from core.errors import InputError
from core.progress import Job, Progress, stage

_CELLS_A_STEP = 50_000
_DAMAGE = (CalamineError, BadZipFile, zlib.error, EOFError, OSError, RuntimeError)
_BAD_XML = (ParseError, ExpatError, LookupError, ValueError)


def read(path: Path, wanted: str) -> Job[Grid]:
    with path.open("rb") as file:
        try:
            with ZipFile(file) if is_zipfile(file) else nullcontext() as archive:
                shown, sheet, extras = yield from stage(_opened(path, archive, wanted), 0, 0.3)
        except InputError:
            raise
        except (*_DAMAGE, *_BAD_XML):
            raise InputError(
                f"{path.name} cannot be read: it is damaged, protected by a password, or not a "
                "workbook."
            ) from None
    rows = yield from stage(_rows(path, sheet, extras.uncomputed), 0.3, 0.9)
    wide = yield from stage(_fill_down(path, rows, extras.merged), 0.9, 1)
    columns = [pa.chunked_array([cells]) for cells in transposed(rows, len(rows[0]))]
    numbers = np.arange(1, len(rows) + 1)
    return Grid(columns, numbers, sheets=tuple(shown), sheet=sheet.name, merged=tuple(wide))


def _opened(
    path: Path, archive: ZipFile | None, wanted: str
) -> Job[tuple[list[str], CalamineSheet, SheetExtras]]:
    """The visible sheets' names, the sheet to read, and its merges and uncomputed formulas."""
    members = archive.namelist() if archive else []
    surveyed = None
    if archive:
        check_unpacked(path, sum(member.file_size for member in archive.infolist()))
        if ods.CONTENT in members:
            surveyed = yield from ods.survey(path, archive)
    excel = archive if xlsx.WORKBOOK in members else None
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if wanted and wanted not in book.sheet_names:
            raise InputError(f"{path.name} has no sheet “{wanted}”, only {', '.join(shown)}.")
        if not (names := [wanted] if wanted else shown):
            raise InputError(f"{path.name} has no sheet that is not hidden.")
        if excel:
            yield from xlsx.check_sheets(path, excel, names)
        sheets = (book.get_sheet_by_name(n, load_merged_cells=surveyed is None) for n in names)
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    if surveyed is not None:
        return shown, sheet, surveyed[sheet.name]
    uncomputed = (yield from xlsx.uncomputed(path, excel, sheet.name)) if excel else []
    return shown, sheet, SheetExtras(sheet.merged_cell_ranges, uncomputed)


def _rows(path: Path, sheet: CalamineSheet, uncomputed: list[Cell]) -> Job[list[list[str]]]:
    """The cells as text, from A1 on."""
    if not (ends := [*uncomputed, sheet.end] if sheet.end else uncomputed):
        raise InputError(f"{path.name} is empty.")
    height, width = (max(end[axis] for end in ends) + 1 for axis in (0, 1))
    check_size(path, height, width)
    left, rows = sheet.start[1] if sheet.start else 0, []
    margins = [""] * left, [""] * (width - left - sheet.width)
    for cells in sheet.iter_rows() if sheet.end else ():
        rows.append([*margins[0], *map(_spelled, cells), *margins[1]])
        if len(rows) * width % _CELLS_A_STEP < width:
            yield Progress(f"Reading {path.name}", len(rows) / height)
    rows += [[""] * width for _ in range(height - len(rows))]
    for row, column in uncomputed:
        rows[row][column] = NO_RESULT
    return rows


def _fill_down(path: Path, rows: list[list[str]], merged: list[Merge]) -> Job[list[Merge]]:
    """Fills vertical merges in `rows` in place. Returns the merges that span several columns."""
    # Where all the cells of two rows are merged, they are one record, and the second stays empty.
    wide, copied = [], 0
    for done, ((top, left), (bottom, right)) in enumerate(merged):
        if top >= len(rows) or left >= len(rows[0]) or not (text := rows[top][left]):
            continue
        bottom, right = min(bottom, len(rows) - 1), min(right, len(rows[0]) - 1)
        check_unpacked(path, copied := copied + len(text) * (bottom - top + 1) * (right - left + 1))
        if right > left:
            wide.append(((top, left), (bottom, right)))
        else:
            for row in map(rows.__getitem__, range(top + 1, bottom + 1)):
                if row[left]:  # pandas writes OpenDocument merges too long.
                    break
                row[left] = text if len(row) == 1 or any(row) else ""
        if done % 5000 == 0:
            yield Progress(f"Reading {path.name}", done / len(merged))
    return wide


def _spelled(cell: object) -> str:
    """A workbook's cell as it would be typed."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return cell.isoformat(timespec="seconds") if isinstance(cell, datetime | time) else str(cell)
