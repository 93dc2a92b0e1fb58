"""Finds an Excel sheet's unpacked size and uncomputed formulas, which calamine omits.

The XML is searched as bytes: a parser would take several times as long as reading the sheet.
"""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from defusedxml import ElementTree

from core.data.reading.formats.grid import Cell, check_size, check_unpacked, fits
from core.errors import InputError
from core.progress import Job, Progress

WORKBOOK = "xl/workbook.xml"
_STRINGS = "xl/sharedStrings.xml"
_BLOCK_BYTES = 1 << 20
_SMALLEST_CELL = len('<c t="s"><v>0</v></c>')

_CELL = rb"<(?:\w+:)?c\b([^>]*+)>\s*+"
_FORMULA = rb"<(?:\w+:)?f\b[^<]*+(?:</(?:\w+:)?f>\s*+)?+"
_FORMULAS = re.compile(_CELL + _FORMULA + rb"(?:<(?:\w+:)?v\b[^>]*+>([^<]*+)|(<(?:\w+:)?is>))?")
_ANY_FORMULA = re.compile(rb"f[ >/]")
_FILLED = re.compile(_CELL + rb"(?:%b)?<(?:\w+:)?(?:v>[^<]|is>)" % _FORMULA)
_SHARED = re.compile(rb"""t=["']s["'][^>]*+>\s*+<(?:\w+:)?v>(\d{1,9})<""")
_PLACE = re.compile(rb"""\br=["']([A-Z]{1,3})(\d{1,7})""")
_DIMENSION = re.compile(rb"""dimension ref=["']\w+:([A-Z]{1,3})(\d{1,7})""")
_STRING_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")


def check_sheets(path: Path, archive: ZipFile, names: list[str]) -> Job[None]:
    """Raises `InputError` if a sheet is too large: calamine copies a shared string to each cell."""
    lengths: list[int] = []
    for block in _blocks(archive, _STRINGS, b"si>") if _STRINGS in archive.namelist() else ():
        lengths += map(len, _STRING_END.split(block)[:-1])
        yield Progress(f"Reading {path.name}", 0.0)
    longest = max(lengths, default=0)
    for part in (_part(archive, name) for name in names):
        yield from _check_extent(path, archive, part)
        if fits(unpacked=longest * archive.getinfo(part).file_size // _SMALLEST_CELL):
            continue
        total = 0
        for block in _blocks(archive, part):
            used = map(int, _SHARED.findall(block))
            check_unpacked(path, total := total + sum(lengths[i] for i in used if i < len(lengths)))
            yield Progress(f"Reading {path.name}", 0.0)


def _check_extent(path: Path, archive: ZipFile, part: str) -> Job[None]:
    """Raises `InputError` if the filled cells span too many rows and columns.

    The declared dimension may include cells that are only formatted, so a large one is recounted.
    """
    declared = _DIMENSION.search(next(_blocks(archive, part), b""))
    if declared and fits(int(declared[2]), _column_number(declared[1])):
        return
    rows = columns = 0
    for block in _blocks(archive, part):
        if places := _PLACE.findall(b" ".join(_FILLED.findall(block))):
            rows = max(rows, int(places[-1][1]))
            columns = max(columns, *map(_column_number, {letters for letters, _ in places}))
        check_size(path, rows, columns)
        yield Progress(f"Reading {path.name}", 0.0)


def uncomputed(path: Path, archive: ZipFile, name: str) -> Job[list[Cell]]:
    """The cells of a sheet that hold a formula and no result."""
    # XlsxWriter stores 0 for every formula, and asks the spreadsheet to compute them on opening.
    all_zero = re.search(rb"""fullCalcOnLoad=["'](1|true)""", archive.read(WORKBOOK)) is not None
    blank: list[Cell] = []
    zeros: list[Cell] = []
    for block in _blocks(archive, _part(archive, name)):
        for attributes, value, inline in (
            _FORMULAS.findall(block) if _ANY_FORMULA.search(block) else ()
        ):
            if not (value or inline or b'"str"' in attributes):
                blank.append(_place(path, attributes))
            elif all_zero := all_zero and value == b"0":
                zeros.append(_place(path, attributes))
        yield Progress(f"Reading {path.name}", 0.0)
    return blank + zeros if all_zero else blank


def _place(path: Path, attributes: bytes) -> Cell:
    if not (found := _PLACE.search(attributes)):
        raise InputError(
            f"{path.name} has formulas with no stored result. Recalculate and save it in a "
            "spreadsheet program."
        )
    return max(0, int(found[2]) - 1), _column_number(found[1]) - 1


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters[::-1]))


def _part(archive: ZipFile, name: str) -> str:
    """The archive's member that holds this sheet."""
    sheets = ElementTree.fromstring(archive.read(WORKBOOK)).iterfind(".//{*}sheet")
    attributes = {sheet.get("name"): sheet.attrib for sheet in sheets}[name]
    link = {key.rpartition("}")[2]: value for key, value in attributes.items()}["id"]
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {each.get("Id"): each.get("Target", "") for each in links}[link]
    part = str(PurePosixPath("" if target.startswith("xl/") else "xl", target)).lstrip("/")
    return {member.lower(): member for member in archive.namelist()}[part.lower()]


def _blocks(archive: ZipFile, part: str, ending: bytes = b"row>") -> Iterator[bytes]:
    """The member's bytes, in blocks that end at `ending` so that no element is cut in two."""
    with archive.open(part) as stream:
        held: list[bytes] = []
        while block := stream.read(_BLOCK_BYTES):
            whole, found, rest = block.rpartition(ending)
            if found:
                yield b"".join([*held, whole, found])
                held = []
            held.append(rest)
        yield b"".join(held)
