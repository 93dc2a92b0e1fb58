"""Lesson files: the shipped ones, teachers' own, and adding a step to one."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from core.documents import Format, opening, read_bytes
from core.errors import InputError
from core.files import ASSETS, legible, write_atomically
from core.lessons.lesson import Lesson, LessonFields, build_lesson, staged
from core.scenario import Scenario

FORMAT = Format("lesson")
SUFFIX = ".toml"


@cache
def shipped_files() -> dict[str, Path]:
    """By id, in teaching order. A file is named by its number and its id."""
    files = sorted((ASSETS / "lessons").glob(f"*{SUFFIX}"))
    return {file.stem.partition("-")[2]: file for file in files}


def outline(path: Path) -> LessonFields:
    """A lesson's title and steps, unchecked."""
    return LessonFields.parse(_fields(_text(path)))


def open_lesson(path: Path) -> Lesson:
    name = next((name for name, file in shipped_files().items() if file == path), path.stem)
    with opening(path):
        return build_lesson(name, _fields(_text(path)))


def find_lesson(source: str) -> Lesson:
    """By a shipped lesson's id, or a file's path."""
    if source not in shipped_files() and not Path(source).exists():
        raise InputError(f'"{source}" is not a file or one of: {", ".join(shipped_files())}.')
    return open_lesson(shipped_files().get(source, Path(source)))


def add_step(path: Path, scenario: Scenario, title: str, text: str) -> int:
    """Append a view to a lesson file, new or not, and return the step's number.

    The rest of the file, with its comments, stays as it is.
    """
    import tomlkit

    header = {"format": FORMAT.name, "version": FORMAT.version, "title": legible(path.stem)}
    with opening(path):
        written = _text(path) if path.exists() else tomlkit.dumps(header)
        base = staged(Scenario(), LessonFields.parse(_fields(written) | {"step": [{}]}))
        now, was = (each.get(scenario.page).model_dump(mode="json") for each in (scenario, base))
        step = {
            "title": title,
            "text": text,
            "page": scenario.page,
            "reveal": scenario.reveal_truth,
        }
        added = tomlkit.dumps({"step": [step | {"set": dict(_differences(was, now))}]})
        written = f"{written.rstrip()}\n\n{added}"
        lesson = build_lesson(path.stem, _fields(written))
    write_atomically(path, written.encode())
    return len(lesson.steps)


def _text(path: Path) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("It is not UTF-8 text. Save it as UTF-8.") from None


def _fields(text: str) -> dict[str, Any]:
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"It is not valid TOML: {error}.") from None
    return FORMAT.fields(document)


def _differences(was: Any, now: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(was, dict) and isinstance(now, dict):
        for name, value in now.items():
            yield from _differences(was.get(name), value, f"{path}.{name}".lstrip("."))
    elif was != now:
        yield path, _without_nothing(now)


def _without_nothing(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nothing(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_without_nothing, value))
    return {} if value is None else value
