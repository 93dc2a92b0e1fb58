"""A file's bytes as text. No character is ever replaced."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

import chardet

from core.errors import InputError

NAME_THE_ENCODING = "name its encoding with --encoding or in Your data's Encoding box"

_SAVED_BY_SPREADSHEETS = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "cp1252",
)
_SURE = 0.5
"""chardet's confidence exceeds this only for ASCII and Unicode, which it can verify."""
_ESCAPES = {"idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape"}
"""Python counts these among its text encodings, but no file is saved in them."""


@contextmanager
def decoded(content: bytes, file: str, remedy: str, named: str = "") -> Iterator[TextIO]:
    """The content as a text stream, with its line endings unchanged.

    `named` is the encoding to use unless the content is plainly ASCII or Unicode. If decoding
    fails, the message of the `InputError` starts with `file` and ends with `remedy`.
    """
    if named := named.strip():
        _require_known(named)
    found = chardet.detect(
        content, max_bytes=len(content), include_encodings=_SAVED_BY_SPREADSHEETS
    )
    detected = found["encoding"] or ""
    plain = found["confidence"] > _SURE and detected.lower().startswith(("ascii", "utf"))
    if not (encoding := detected if plain else named or detected):
        raise InputError(f"{file} is a binary file, or text in a rare encoding. {remedy}")
    try:
        with io.TextIOWrapper(io.BytesIO(content), encoding, newline="") as text:
            yield text
    except UnicodeError:
        raise InputError(
            f"{file} is not {encoding} text{_where(content, encoding)}. {remedy}"
        ) from None


def assumed_encoding_note(file: str) -> str:
    return (
        f"{file} is not Unicode and was read as Windows-1252; if its letters look wrong, "
        f"{NAME_THE_ENCODING}."
    )


def _require_known(encoding: str) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
        known = codecs.lookup(encoding).name not in _ESCAPES
    except (LookupError, ValueError):
        known = False
    if not known:
        raise InputError(
            f"“{encoding}” is not a text encoding. Name one such as windows-1251, shift-jis or "
            "mac-roman."
        )


def _where(content: bytes, encoding: str) -> str:
    """A clause that names the first line that cannot be decoded, or ""."""
    try:
        content.decode(encoding)
    except UnicodeDecodeError as error:
        before = content[: error.start].decode(encoding, "ignore")
        line = max(before.count("\n"), before.count("\r")) + 1
        return f": line {line:,} has bytes that stand for no character"
    return ""
