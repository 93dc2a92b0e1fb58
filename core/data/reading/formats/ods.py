"""Finds merged cells and uncomputed formulas in OpenDocument files, which calamine omits."""

from collections import defaultdict
from itertools import product
from pathlib import Path
from xml.parsers import expat
from zipfile import ZipFile

from core.data.reading.formats.grid import SheetExtras, check_size, check_unpacked
from core.progress import Job, Progress

CONTENT = "content.xml"
_BLOCK_BYTES = 1 << 18


def survey(path: Path, archive: ZipFile) -> Job[dict[str, SheetExtras]]:
    """Merged ranges and uncomputed formulas, by sheet. Refuses repeats beyond the size limits."""
    walk, parser = _CellTracker(path), expat.ParserCreate()
    parser.StartElementHandler, parser.CharacterDataHandler = walk.start, walk.text
    parser.buffer_text = True
    size = archive.getinfo(CONTENT).file_size
    with archive.open(CONTENT) as stream:
        while block := stream.read(_BLOCK_BYTES):
            parser.Parse(block)
            yield Progress(f"Reading {path.name}", stream.tell() / size)
    return walk.sheets


class _CellTracker:
    """Expat handlers that track the current row and column; one element may repeat many times."""

    def __init__(self, path: Path) -> None:
        self.sheets: dict[str, SheetExtras] = defaultdict(SheetExtras)
        self._path, self._extras = path, SheetExtras()
        self._rows = self._columns = range(0)
        self._width = self._unpacked = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self._columns = _after(self._columns, attributes.get("table:number-columns-repeated"))
            self._cell(attributes)
        elif tag == "table:table-row":
            self._rows = _after(self._rows, attributes.get("table:number-rows-repeated"))
            self._columns = range(0)
        elif tag == "table:table":
            self._extras = self.sheets[attributes.get("table:name", "")]
            self._rows, self._width = range(0), 0

    def text(self, text: str) -> None:
        if (copies := len(self._rows) * len(self._columns)) > 1 and text.strip():
            self._unpacked += copies * len(text)
            check_unpacked(self._path, self._unpacked)

    def _cell(self, attributes: dict[str, str]) -> None:
        stored = "office:value-type" in attributes
        if not stored and "table:formula" not in attributes:
            return
        self._width = max(self._width, self._columns.stop)
        check_size(self._path, self._rows.stop, self._width)
        if not stored:
            self._extras.uncomputed += product(self._rows, self._columns)
        down = max(1, int(attributes.get("table:number-rows-spanned", 1)))
        across = max(1, int(attributes.get("table:number-columns-spanned", 1)))
        if down * across > 1:
            left = self._columns.start
            for top in self._rows if down == 1 else self._rows[:1]:
                self._extras.merged.append(((top, left), (top + down - 1, left + across - 1)))


def _after(span: range, count: str | None) -> range:
    return range(span.stop, span.stop + int(count or 1))
