"""Lesson files: opening one, and adding a step to it."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from core.documents import DEEPEST, Fields, Format, opening, read_bytes
from core.errors import InputError
from core.files import legible, write_atomically
from core.lessons.lesson import Lesson, LessonFields, build_lesson
from core.lessons.maths import check_maths, formulas_in
from core.lessons.shipped import shipped_files
from core.links import Trust, trust_nothing
from core.scenario import VERSION_1_EVENTS, Scenario
from core.settings import KIND

_PROSE = "text", "question", "explain", "say"


def _from_version_1(fields: Fields) -> Fields:
    """Version 1 has no maths, so dollar signs are escaped; and it opens Adapt on fewer events."""

    def escaped(table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        prose = {k: v for k, v in table.items() if k in _PROSE and isinstance(v, str)}
        move = {"move": escaped(table["move"])} if "move" in table else {}
        return table | move | {key: text.replace("$", r"\$") for key, text in prose.items()}

    def with_events(staging: Any) -> Any:
        on_adapt = isinstance(staging, dict) and staging.get("page") == "adapt"
        if on_adapt and isinstance(own := staging.get("set", {}), dict):
            return staging | {"set": {"events": VERSION_1_EVENTS} | own}
        return staging

    if isinstance(fields.get("step"), list):
        fields = fields | {"step": list(map(escaped, fields["step"]))}
    if fields.get("page") == "adapt" or not isinstance(fields.get("step"), list):
        return with_events(fields)
    return fields | {"step": list(map(with_events, fields["step"]))}


FORMAT = Format("lesson", (_from_version_1,))


def outline(path: Path) -> LessonFields:
    """A lesson's top-level fields, without validating its steps."""
    return LessonFields.parse(_fields(_text(path)))


def open_lesson(path: Path, trusted: Trust = trust_nothing) -> Lesson:
    name = next((name for name, file in shipped_files().items() if file == path), path.stem)
    with opening(path):
        return build_lesson(name, _fields(_text(path))).linked(path, trusted)


def lesson_file(source: str) -> Path:
    """The path of the lesson that `source` names: a shipped lesson's id, or a path."""
    if source not in shipped_files() and not Path(source).exists():
        raise InputError(f'"{source}" is not a file or one of: {", ".join(shipped_files())}.')
    return shipped_files().get(source, Path(source))


def find_lesson(source: str, trusted: Trust = trust_nothing) -> Lesson:
    return open_lesson(lesson_file(source), trusted)


def add_step(path: Path, scenario: Scenario, title: str, text: str, **asked: Any) -> int:
    """Append a view to a lesson file, new or not, and return the step's number.

    `asked` holds more of the step's fields, such as its question. The rest of the file,
    with its comments, stays as it is.
    """
    import tomlkit

    header = {"format": FORMAT.name, "version": FORMAT.version, "title": legible(path.stem)}
    with opening(path):
        written = _text(path) if path.exists() else tomlkit.dumps(header)
        _fields(written)  # Report an error in the existing file before the new step is added.
        words = "\n".join([text, *(asked.get(name, "") for name in _PROSE)])
        check_maths(words)
        if formulas_in(words) and tomllib.loads(written)["version"] == 1:
            raise InputError("A lesson of version 1 has no maths. Add this step to a new file.")
        step = {
            "title": title,
            "text": "",
            "page": scenario.page,
            "reveal": scenario.reveal_truth,
        }

        def extended(more: dict[str, Any]) -> tuple[str, Lesson]:
            whole = f"{written.rstrip()}\n\n{tomlkit.dumps({'step': [step | more]})}"
            return whole, build_lesson(path.stem, _fields(whole))

        views = extended({})[1].steps[-1].scene.before, scenario.portable(path)
        was, now = (view.get(scenario.page).model_dump(mode="json") for view in views)
        whole, lesson = extended({"set": dict(_differences(was, now)), "text": text, **asked})
    write_atomically(path, whole.encode())
    return len(lesson.steps)


def _text(path: Path) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("It is not UTF-8 text. Save it as UTF-8.") from None


def _fields(text: str) -> dict[str, Any]:
    try:
        document = tomllib.loads(text)
    except RecursionError:
        raise InputError(f"It is nested more than {DEEPEST} levels deep.") from None
    except ValueError as error:
        raise InputError(f"It is not valid TOML: {error}.") from None
    if isinstance(document.get("step"), dict):
        raise InputError("Each step should begin with [[step]], in double brackets.")
    return FORMAT.fields(document)


def _differences(was: Any, now: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(was, dict) and isinstance(now, dict):
        if was.keys() != now.keys() or was.get(KIND) != now.get(KIND):
            was = {}  # Another kind starts from its own defaults.
        for name, value in now.items():
            yield from _differences(was.get(name), value, f"{path}.{name}".lstrip("."))
    elif was != now:
        yield path, _none_to_empty(now)


def _none_to_empty(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _none_to_empty(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_none_to_empty, value))
    return {} if value is None else value
