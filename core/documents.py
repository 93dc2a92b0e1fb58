"""Our own JSON files. Each names its format and carries a version."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.errors import InputError

LARGEST_FILE = 50_000_000
DEEPEST = 32
_JSON_CAUSES = {
    "escape": "a backslash in a path must be doubled, or written as /",
    "property name": "a name in double quotes should stand here, and no comma may end a list",
    "',' delimiter": "a comma or a closing bracket is missing",
    "Unterminated": "a text has no closing quote",
}
"""Our wording of a JSON error, keyed by a phrase in the parser's message."""
_NOT_JSON = "this is not valid JSON"

Fields = dict[str, Any]


@dataclass(frozen=True)
class Format:
    noun: str
    migrations: tuple[Callable[[Fields], Fields], ...] = ()
    """Migration i turns the unvalidated fields of version i + 1 into those of version i + 2."""

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    @property
    def name(self) -> str:
        return f"shift-lab-{self.noun}"

    def dump(self, fields: dict[str, Any], *, indent: int | None = 2) -> bytes:
        document = {"format": self.name, "version": self.version, **fields}
        text = json.dumps(document, indent=indent, ensure_ascii=False, allow_nan=False)
        # A path's undecodable bytes are lone surrogates, which this writes as JSON escapes.
        return f"{text}\n".encode(errors="backslashreplace")

    def load(self, content: bytes | str) -> dict[str, Any]:
        """The fields, migrated to the latest version, without "format" and "version"."""
        try:
            document = json.loads(content)
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, column {error.colno}"
            cause = next((c for key, c in _JSON_CAUSES.items() if key in error.msg), _NOT_JSON)
            raise InputError(f"It is damaged at {where}: {cause}.") from None
        except (ValueError, RecursionError):
            raise InputError(f"It is not a {self.noun} file.") from None
        return self.fields(document)

    def fields(self, document: object) -> dict[str, Any]:
        if not isinstance(document, dict) or document.get("format") != self.name:
            raise InputError(f'format: should be "{self.name}". It is not a {self.noun} file.')
        _refuse_depth(document)
        version = document.get("version")
        if type(version) is not int or version < 1:
            raise InputError(f"version: should be a whole number from 1, not {version!r:.40}.")
        if version > self.version:
            raise InputError(
                f"version: it is {version}, from a newer Shift Lab. This one reads up to "
                f"{self.version}; upgrade to open the file."
            )
        fields = {key: value for key, value in document.items() if key not in ("format", "version")}
        for migrate in self.migrations[version - 1 :]:
            fields = migrate(fields)
        return fields


def _refuse_depth(document: Fields) -> None:
    """Raise if the document is nested too deeply for recursive code to read safely."""
    level: list[Any] = [document]
    for _ in range(DEEPEST):
        inner = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
    if level:
        raise InputError(f"It is nested more than {DEEPEST} levels deep.")


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        content = file.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise InputError(f"It is larger than the limit of {LARGEST_FILE // 10**6} MB.")
    return content


@contextmanager
def opening(path: Path) -> Iterator[None]:
    """Prefix any `InputError` raised inside with "Cannot open <file name>."."""
    try:
        yield
    except InputError as error:
        error.args = (f"Cannot open {path.name}. {error}",)
        raise
