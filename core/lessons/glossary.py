"""One glossary for lessons, tooltips and "Explain this"."""

import re
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache

from core.errors import InputError
from core.files import ASSETS
from core.lessons.maths import MATHS
from core.settings import Settings

FORMULA = "$"
"""The key that `pieces` gives to maths."""
_MARKUP = re.compile(rf"{MATHS}|\[\[(?P<key>[^\[\]|]+)(?:\|(?P<words>[^\[\]]+))?\]\]")


class GlossaryEntry(Settings):
    term: str
    formerly: str = ""
    """An earlier key, by which stored lessons link to it."""
    meaning: str
    formulas: tuple[str, ...] = ()
    """In matplotlib's subset of TeX."""
    source: str
    parts: tuple[str, ...] = ()
    """The plots, numbers and controls that it explains, as "page/name". A * stands for any text."""


@cache
def glossary() -> dict[str, GlossaryEntry]:
    entries = tomllib.loads((ASSETS / "glossary.toml").read_text("utf-8"))
    return {key: GlossaryEntry.parse(entry) for key, entry in entries.items()}


def entry_for(page: str, part: str) -> GlossaryEntry | None:
    """The entry that explains a part of a page: the one whose matching pattern is longest."""
    name = f"{page}/{part.removeprefix(f'{page}.')}"
    matching = {p: e for e in glossary().values() for p in e.parts if fnmatchcase(name, p)}
    return matching[max(matching, key=len)] if matching else None


def pieces(text: str) -> Iterator[tuple[str, str]]:
    """The text as (words, key) pairs. The key is a link's in the glossary, `FORMULA`, or ""."""
    start = 0
    for found in _MARKUP.finditer(text):
        yield text[start : found.start()].replace(r"\$", "$"), ""
        if found["tex"]:
            yield found["tex"], FORMULA
        else:
            yield found["words"] or found["key"], _key_of(found["key"])
        start = found.end()
    yield text[start:].replace(r"\$", "$"), ""


def _key_of(term: str) -> str:
    wanted = term.strip().lower().replace(" ", "-")
    for key, entry in glossary().items():
        if wanted and wanted in (key, entry.formerly):
            return key
    raise InputError(f'"{term}" is not in the glossary.')
