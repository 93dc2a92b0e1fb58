"""Tells a quoted cell of several lines from a stray quote that swallows the rows below it."""

import re
from pathlib import Path

from core.data.reading.headers import is_word
from core.data.reading.spelling import is_missing
from core.errors import InputError
from core.progress import Job, Progress

_QUOTED = re.compile(rb'"(?:[^"]++|"")*+("?) *')
_LINE_END = re.compile(rb"[\r\n]|\Z")
_PIECES_A_STEP = 50_000
_LINES_COMPARED = 20
_TELLING_SEPARATORS = 4


def refuse_stray_quotes(path: Path, content: bytearray, separator: str, width: int) -> Job[None]:
    """Raises `InputError`, naming the row, if an opening quote makes rows run together."""
    mark = re.escape(separator.encode())
    # Text without quotes, a quote inside a cell as in 12" pipe, or a quoted cell of one line.
    harmless = re.compile(
        rb'(?:[^"]*+(?:(?<=[^%b\r\n])"|"[^"\r\n]*+(?:""[^"\r\n]*+)*+")|[^"]++){1,%d}+'
        % (mark, _PIECES_A_STEP)
    )
    at = breaks_in_cells = 0
    while at < len(content):
        yield Progress(f"Reading {path.name}", at / len(content))
        if found := harmless.match(content, at):
            at = found.end()
            continue
        cell = _QUOTED.match(content, at)
        assert cell, "only an opening quote is not harmless"
        closed = cell[1] and content[cell.end() : cell.end() + 1] in f"{separator}\r\n".encode()
        if not closed or _are_rows(_lines(content, at, cell.end()), separator, width):
            row = len(content[: at + 1].splitlines()) - breaks_in_cells
            raise InputError(
                f'Row {row} of {path.name} has a cell that starts with a quote (") which is never '
                "closed there, so rows run together. Close it or remove it."
            )
        at, breaks_in_cells = cell.end(), breaks_in_cells + len(cell[0].splitlines()) - 1


def _lines(content: bytearray, start: int, end: int) -> list[str]:
    """The first few non-empty lines that overlap `content[start:end]`, each in full."""
    first = start
    while first and content[first - 1] not in b"\r\n":
        first -= 1
    last = next(_LINE_END.finditer(content, end)).start()
    return [line.decode() for line in content[first:last].splitlines()[:_LINES_COMPARED] if line]


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether each line would be a row like the others, if its quotes were plain characters."""
    rows = [line.split(separator) for line in lines]
    if any(len(row) != width for row in rows):
        return False
    columns = [
        [is_word(cell.strip()) for cell in cells if not is_missing(cell.strip())]
        for cells in zip(*rows, strict=True)
    ]
    if any(
        len(set(words)) > 1 and not any('"' in r[i] for r in rows)
        for i, words in enumerate(columns)
    ):
        return False
    # Prose has commas too, so a few lines of words alone prove nothing.
    numbers = any(words.count(False) > 1 for words in columns)
    many = (len(rows) - 1) * (width - 1) >= _TELLING_SEPARATORS
    return numbers or many or separator not in ",; "
