"""The three files of homework: an assignment, its hand-in, and the lecturer's key."""

import json
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AwareDatetime, Field, PlainSerializer, PlainValidator

from core.documents import Fields, Format, opening, read_bytes
from core.errors import InputError
from core.figures.plot import Plot
from core.files import write_atomically
from core.homework.stored_plots import restored, stored
from core.settings import Settings

ASSIGNMENT, HAND_IN, KEY = Format("assignment"), Format("hand-in"), Format("homework-key")
SUFFIX = ".json"
_CALLED = {ASSIGNMENT: "an assignment", HAND_IN: "a hand-in", KEY: "a lecturer's key"}

Answers = tuple[tuple[str, ...], ...]
"""By mystery and question. "" is no answer."""
_Id = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]
_Plot = Annotated[
    Any,
    PlainValidator(lambda value: value if isinstance(value, Plot) else restored(value)),
    PlainSerializer(stored),
]


class Asked(Settings):
    text: str
    options: tuple[str, ...]


class Exhibit(Settings):
    """All that a student sees of one mystery."""

    brief: str
    questions: Annotated[tuple[Asked, ...], Field(min_length=1)]
    pictures: tuple[_Plot, ...]
    details: tuple[_Plot, ...]
    """Smaller plots, under the pictures."""


class HandIn(Settings):
    assignment: _Id
    student: str
    saved: AwareDatetime
    answers: Answers

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.parse(_fields(path, HAND_IN))

    def write(self, path: Path) -> None:
        write_atomically(path, HAND_IN.dump(self.model_dump(mode="json")))


class Assignment(Settings):
    id: _Id
    """Ties a hand-in to its entry in the key. Nothing can be worked out from it."""
    title: str
    student: str
    mysteries: Annotated[tuple[Exhibit, ...], Field(min_length=1)]

    @classmethod
    def read(cls, path: Path) -> Self:
        with opening(path):
            fields = _fields(path, ASSIGNMENT)
            if fields.pop("checksum", None) != _checksum(fields):
                raise InputError("It was damaged or edited. Ask for a new copy.")
            return cls.parse(fields)

    def content(self) -> bytes:
        fields = self.model_dump(mode="json")
        return ASSIGNMENT.dump({"checksum": _checksum(fields), **fields}, indent=None)

    def hand_in(self, answers: Answers) -> HandIn:
        now = datetime.now(UTC)
        return HandIn(assignment=self.id, student=self.student, saved=now, answers=answers)


class Solved(Settings):
    """One student's entry in the key."""

    assignment: _Id
    student: str
    file: str
    answers: Answers
    truths: tuple[str, ...]


class HomeworkKey(Settings):
    title: str
    students: Annotated[tuple[Solved, ...], Field(min_length=1)]

    @classmethod
    def read(cls, path: Path) -> Self:
        with opening(path):
            return cls.parse(_fields(path, KEY))

    def write(self, path: Path) -> None:
        write_atomically(path, KEY.dump(self.model_dump(mode="json")))


def homework_format(path: Path) -> Format | None:
    """Which of the three the file says that it is, if any."""
    try:
        with path.open("rb") as file:
            start = file.read(100)
    except OSError:
        return None
    return next((each for each in _CALLED if f'"{each.name}"'.encode() in start), None)


def fits(answers: Answers, other: Answers) -> bool:
    """Whether both have the same number of answers to each mystery."""
    return list(map(len, answers)) == list(map(len, other))


def _fields(path: Path, wanted: Format) -> Fields:
    if (found := homework_format(path)) and found != wanted:
        raise InputError(f"It is {_CALLED[found]}, not {_CALLED[wanted]}.")
    return wanted.load(read_bytes(path))


def _checksum(fields: Fields) -> str:
    return sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()
