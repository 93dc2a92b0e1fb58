"""Marks a folder of hand-ins against the key."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from core.errors import InputError
from core.files import csv_bytes, legible, refuse_overwriting, write_atomically
from core.homework.papers import HandIn, HomeworkKey, Solved, fits
from core.phrases import counted
from core.progress import Job, Progress

MAX_FILES = 10_000
_QUESTIONS = ("shift", "harm", "where")


class Marked(NamedTuple):
    student: str
    status: str
    score: int
    out_of: int
    file: str
    points: tuple[int | None, ...]
    """For each question 1 or 0, or None if it was not answered."""


class SetAside(NamedTuple):
    file: str
    why: str


@dataclass(frozen=True)
class Marks:
    rows: list[Marked]
    set_aside: list[SetAside]
    path: Path

    @property
    def summary(self) -> str:
        """How many were marked, and a line for each file that was not."""
        handed_in = sum(bool(row.file) for row in self.rows)
        marked = f"Marked {handed_in} of {counted(len(self.rows), 'student')} into {self.path}."
        return "\n".join([legible(marked), *(f"Not marked: {f}. {w}" for f, w in self.set_aside)])


def mark_homework(key_file: Path, folder: Path, out: Path) -> Job[Marks]:
    """Write the marks to `out` as CSV, with a row for each student in the key, and return them."""
    key, files = HomeworkKey.read(key_file), _files_in(folder)
    if out.suffix.lower() == ".csv":  # The marks of an earlier run may lie among the hand-ins.
        files = [path for path in files if path.resolve() != out.resolve()]
    refuse_overwriting([out], [key_file, *files])
    entries = {entry.assignment: entry for entry in key.students}
    found: dict[str, list[tuple[HandIn, str]]] = {own: [] for own in entries}
    set_aside = []
    for done, path in enumerate(files):
        yield Progress("Marking", done / len(files))
        name = legible(str(path.relative_to(folder)))
        try:
            hand_in = _checked(path, entries)
            found[hand_in.assignment].append((hand_in, name))
        except InputError as error:
            set_aside.append(SetAside(name, str(error).encode(errors="replace").decode()))
        except OSError as error:
            set_aside.append(SetAside(name, f"{error.strerror}."))

    rows = []
    for own, entry in entries.items():
        newest_first = sorted(found[own], key=lambda each: each[0].saved, reverse=True)
        rows.append(_marked(entry, newest_first))
        why = f"It is a duplicate: the newest hand-in of {entry.student} is {rows[-1].file}."
        set_aside += [SetAside(name, why) for _, name in newest_first[1:]]
    numbers = range(1, len(key.students[0].answers) + 1)
    header = [*Marked._fields[:-1], *(f"{n}_{asked}" for n in numbers for asked in _QUESTIONS)]
    write_atomically(out, csv_bytes(header, ([*row[:-1], *row.points] for row in rows)))
    return Marks(rows, sorted(set_aside), out)


def _files_in(folder: Path) -> list[Path]:
    """The files in the folder and those inside it, without hidden ones."""

    def walk(inside: Path) -> Iterator[Path]:
        for root, folders, names in os.walk(inside):
            folders[:] = [name for name in folders if not name.startswith(".")]
            yield from (Path(root, name) for name in folders + names if not name.startswith("."))

    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give the folder that holds the hand-ins.")
    if len(paths := list(islice(walk(folder), MAX_FILES + 1))) > MAX_FILES:
        raise InputError(f"{folder} holds more than the limit of {MAX_FILES:,} files.")
    return sorted(path for path in paths if not path.is_dir())


def _checked(path: Path, entries: dict[str, Solved]) -> HandIn:
    if not path.is_file():
        raise InputError("It is not an ordinary file.")
    hand_in = HandIn.read(path)
    if (entry := entries.get(hand_in.assignment)) is None:
        raise InputError(f"It answers other homework than this key's, for {hand_in.student:.60}.")
    if hand_in.student != entry.student:
        raise InputError(
            f"It names {hand_in.student:.60}, but the assignment is {entry.student}'s."
        )
    if not fits(hand_in.answers, entry.answers):
        raise InputError(f"It does not have one answer for each of {entry.student}'s questions.")
    return hand_in


def _marked(entry: Solved, newest_first: list[tuple[HandIn, str]]) -> Marked:
    right = list(chain(*entry.answers))
    if not newest_first:
        return Marked(entry.student, "no hand-in", 0, len(right), "", (None,) * len(right))
    hand_in, name = newest_first[0]
    pairs = zip(chain(*hand_in.answers), right, strict=True)
    points = tuple(int(given == answer) if given else None for given, answer in pairs)
    status = "marked" if len(newest_first) == 1 else f"newest of {len(newest_first)}"
    return Marked(entry.student, status, points.count(1), len(right), name, points)
