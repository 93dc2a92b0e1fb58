"""The list of students, and a safe file name for each."""

import codecs
import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path

from core.documents import opening, read_bytes
from core.errors import InputError

MAX_STUDENTS, LONGEST_LINE = 1000, 200
_LONGEST_STEM = 120
"""In bytes, well under what file systems allow."""


def read_students(path: Path) -> list[str]:
    """One name for each line that is not blank. A repeated line becomes "Name (2)"."""
    with opening(path):
        content = read_bytes(path)
        wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        try:
            text = content.decode("utf-16" if wide else "utf-8").replace("\ufeff", "")
        except UnicodeError:
            text = "\0"
        if "\0" in text:
            raise InputError("It is not Unicode text. Save it as UTF-8, with one student a line.")
        lines = list(filter(None, map(str.strip, text.splitlines())))
        if not 0 < len(lines) <= MAX_STUDENTS:
            raise InputError(f"It should list 1 to {MAX_STUDENTS:,} students, not {len(lines):,}.")
        if long := next((line for line in lines if len(line) > LONGEST_LINE), None):
            raise InputError(f'The line "{long[:20]}…" has over {LONGEST_LINE} characters.')
    return _distinct((unicodedata.normalize("NFC", line) for line in lines), str)


def file_stems(students: Iterable[str]) -> list[str]:
    """Parts of file names that differ even where case is ignored."""
    return _distinct(map(safe_stem, students), str.casefold)


def safe_stem(student: str) -> str:
    """The name, shortened, with "_" for each character that some file system refuses."""
    printable = "".join(letter if letter.isprintable() else "_" for letter in student)
    safe = re.sub(r'[<>:"/\\|?*]', "_", printable)
    return safe.encode()[:_LONGEST_STEM].decode(errors="ignore")


def _distinct(names: Iterable[str], compared: Callable[[str], str]) -> list[str]:
    found: dict[str, str] = {}
    for name in names:
        tries = (name if number == 1 else f"{name} ({number})" for number in count(1))
        free = next(each for each in tries if compared(each) not in found)
        found[compared(free)] = free
    return list(found.values())
