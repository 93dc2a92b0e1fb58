"""The answers to many practice mysteries, for a teacher."""

import re
from pathlib import Path
from typing import NamedTuple

from core.errors import InputError
from core.files import write_atomically
from core.lessons.mysteries import MYSTERIES
from core.progress import Job, Progress, stage
from core.settings import MAX_SEED

MAX_NUMBERS = 1000


class Row(NamedTuple):
    number: int
    page: str
    shifted: str
    harmful: str
    where: str
    truth: str


def parse_numbers(text: str) -> list[int]:
    """Numbers and ranges, as in "1-30, 4711" or a column pasted from a spreadsheet."""
    numbers: list[int] = []
    for item in re.sub(r"\s*[-–]\s*", "-", re.sub("[,;]", " ", text)).split():
        found = re.fullmatch(r"([0-9]{1,10})(?:-([0-9]{1,10}))?", item)
        first, last = map(int, (found[1], found[2] or found[1])) if found else (1, 0)
        if not first <= last <= MAX_SEED:
            raise InputError(
                f'"{item}" is not a number up to {MAX_SEED:,}, or a range such as 1-30.'
            )
        if len(numbers) + last - first >= MAX_NUMBERS:
            raise InputError(f"An answer key holds at most {MAX_NUMBERS:,} numbers.")
        numbers += range(first, last + 1)
    if not numbers:
        raise InputError("Give the mysteries' numbers, such as 1-30.")
    return list(dict.fromkeys(numbers))


def rows(listed: str) -> Job[list[Row]]:
    numbers, found = parse_numbers(listed), []
    for done, number in enumerate(numbers):
        yield Progress(f"Solving mystery {number}", share := done / len(numbers))
        for page, pose in MYSTERIES.items():
            mystery = yield from stage(pose(number), share, share)
            shifted, harmful, where = (question.answer for question in mystery.questions)
            found.append(Row(number, page.title(), shifted, harmful, where, mystery.solution))
    return found


def write_answer_key(numbers: str, path: Path) -> Job[Path]:
    from core.figures.document import render_page

    write_atomically(path, render_page("answer-key.html", rows=(yield from rows(numbers))))
    return path
