"""Excel and OpenDocument spreadsheets."""

from datetime import datetime, time
from pathlib import Path

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from core.errors import InputError
from core.progress import Job, Progress
from core.tables.formats.grid import Grid, check_size, transposed


def read(path: Path, wanted: str) -> Job[Grid]:
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            if wanted and wanted not in book.sheet_names:
                raise InputError(f"{path.name} has no sheet “{wanted}”, only {', '.join(shown)}.")
            if not (names := [wanted] if wanted else shown):
                raise InputError(f"{path.name} has no sheet that is not hidden.")
            sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
            sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    except CalamineError as error:
        raise InputError(f"{path.name} cannot be read as a workbook: {error}") from None
    if sheet.end is None:
        raise InputError(f"{path.name} is empty.")
    check_size(path, sheet.end[0] + 1, sheet.end[1] + 1)
    rows = []
    for cells in sheet.iter_rows():
        rows.append(list(map(_spelled, cells)))
        if len(rows) * sheet.width % 50_000 < sheet.width:
            yield Progress(f"Reading {path.name}", len(rows) / (sheet.end[0] + 1))
    columns = [pa.chunked_array([cells]) for cells in transposed(rows, max(map(len, rows)))]
    return Grid(columns, np.arange(1, len(rows) + 1), sheets=tuple(shown), sheet=sheet.name)


def _spelled(cell: object) -> str:
    """A workbook's cell as it would be typed."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return cell.isoformat(timespec="seconds") if isinstance(cell, datetime | time) else str(cell)
