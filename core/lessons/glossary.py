"""One glossary for lessons, tooltips and "Explain this"."""

import re
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache

from core.errors import InputError
from core.files import ASSETS
from core.settings import Settings

_LINK = re.compile(r"\[\[([^\[\]|]+)(?:\|([^\[\]]+))?\]\]")


class GlossaryEntry(Settings):
    term: str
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
    """The text as (words, glossary key) pairs. The key is "" outside `[[key|words]]` links."""
    start = 0
    for link in _LINK.finditer(text):
        key = link[1].strip().lower().replace(" ", "-")
        if key not in glossary():
            raise InputError(f'"{link[1]}" is not in the glossary.')
        yield text[start : link.start()], ""
        yield link[2] or link[1], key
        start = link.end()
    yield text[start:], ""
