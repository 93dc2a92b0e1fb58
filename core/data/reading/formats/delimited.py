"""Reads text files delimited by commas, semicolons, tabs, bars or spaces."""

import codecs
import csv
import io
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TextIO

import numpy as np
import pyarrow as pa
from clevercsv import Detector
from pyarrow import csv as arrow_csv

from core.data.reading.decoding import NAME_THE_ENCODING, decoded
from core.data.reading.formats.grid import HEAD_ROWS, Grid, check_size, transposed, trimmed
from core.data.reading.formats.quotes import refuse_stray_quotes
from core.data.reading.headers import is_word
from core.errors import InputError
from core.progress import Job, Progress

_HEAD_CHARACTERS = 200_000
_BLOCK_BYTES = 1 << 23
_DECIMAL_COMMA = re.compile(r"-?\d+(,\d+)?")
_INTERVAL = re.compile(r"[(\[]-?([\d.]+|inf), ?[-+]?([\d.]+|inf)[)\]]", re.IGNORECASE)
_REMEDY = f"Save it as UTF-8 text, Excel or Parquet, or {NAME_THE_ENCODING}."


def read(path: Path, raw: bytes, encoding: str) -> Job[Grid]:
    with decoded(raw, path.name, _REMEDY, encoding) as text:
        content, line_count, separator, width = yield from _recoded(path, text)
        assumed = not encoding.strip() and codecs.lookup(text.encoding).name == "cp1252"
    del raw  # Up to 600 MB, which the parser has no use for.
    stray = refuse_stray_quotes(path, content, separator, width)
    try:
        grid = yield from _parsed(path, content, separator, width)
    except (pa.ArrowInvalid, csv.Error):  # A quote that swallows megabytes stops the parsers.
        yield from stray
        raise
    last_line = content[-_HEAD_CHARACTERS:].splitlines()[-1]
    if len(grid.rows) < line_count or last_line.count(b'"') % 2:
        yield from stray
    return replace(grid, encoding_assumed=assumed)


def _recoded(path: Path, text: TextIO) -> Job[tuple[bytearray, int, str, int]]:
    """The text in UTF-8, its number of lines, its separator, and the usual width of a row."""
    head = text.readlines(_HEAD_CHARACTERS)
    lines = [line.rstrip("\r\n") for line in head if line.strip(" \t,;|\r\n")][:HEAD_ROWS]
    if not lines:
        raise InputError(f"{path.name} is empty.")
    delimiter = _delimiter(lines)
    separator = delimiter or "\x1f"
    sample = (_tidied(line, delimiter) for line in lines)
    widths = Counter(map(len, csv.reader(sample, delimiter=separator)))
    width = max(widths, key=lambda cells: (cells > 1, widths[cells], cells))
    # In blocks: one call on the whole text would hold the GIL and freeze the window.
    content, line_count, block = bytearray(), 0, head
    while block:
        check_size(path, line_count := line_count + len(block), width)
        content += _tidied("".join(block), delimiter).encode()
        yield Progress(f"Reading {path.name}", 0.0)
        block = text.readlines(_BLOCK_BYTES)
    return content, line_count, separator, width


def _delimiter(lines: list[str]) -> str:
    """The detected delimiter, or "" for a file of one column."""
    lines = [_INTERVAL.sub("interval", line) for line in lines]  # Its comma is no delimiter.
    sample = "\n".join(lines[-20:]).replace("\0", "")
    dialect = Detector().detect(sample, delimiters=[",", ";", "\t", "|"])
    found = dialect.delimiter if dialect else ""
    if found == "," and "," not in lines[0] and all(map(_DECIMAL_COMMA.fullmatch, lines[1:])):
        return ""
    if found in {",", ";", "\t", "|"}:
        return found
    if len(lines[0].split()) == 1 and all(map(is_word, sample.split())) and "  " not in sample:
        return ""  # One name above values such as "very high".
    aligned = {len(re.findall(r'"[^"]*"|\S+', line)) for line in lines[-20:]}
    return " " if len(aligned) == 1 and aligned != {1} else ""


def _tidied(text: str, delimiter: str) -> str:
    """The text without alignment spaces or a space before a quote, which Arrow would keep."""
    if delimiter == " ":
        return re.sub(r"(?m)^ +| +(?=[ \r\n]|\Z)", "", text)
    return text.replace(f'{delimiter} "', f'{delimiter}"') if delimiter and '"' in text else text


def _parsed(path: Path, content: bytearray, separator: str, width: int) -> Job[Grid]:
    """The content as a grid. Arrow parses rows of `width` cells, and `csv` the few others."""
    odd: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd[row.number] = row.text
        return "skip"

    names = list(map(str, range(width)))
    reader = arrow_csv.open_csv(
        pa.BufferReader(pa.py_buffer(content)),
        arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES),
        arrow_csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    parts: list[list[pa.Array]] = []
    for batch in reader:
        parts.append([trimmed(cells) for cells in batch.columns])
        yield Progress(f"Reading {path.name}", min(1, len(parts) * _BLOCK_BYTES / len(content)))
    others = [next(csv.reader(io.StringIO(row), delimiter=separator), []) for row in odd.values()]
    usual = sum(len(part[0]) for part in parts)
    rows = np.r_[np.setdiff1d(np.arange(1, usual + len(odd) + 1), list(odd)), list(odd)]
    ragged = tuple(
        (number, len(cells))
        for number, cells in zip(odd, others, strict=True)
        if len(cells) < width or any(map(str.strip, cells[width:]))
    )
    parts.append(transposed(others, width))
    columns = [pa.chunked_array(chunks, pa.string()) for chunks in zip(*parts, strict=True)]
    return Grid(columns, rows.astype(int), delimiter=separator, ragged=ragged)
