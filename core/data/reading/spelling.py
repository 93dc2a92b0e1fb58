"""Parses and normalises cell text: missing values, numbers, names and categories."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

NO_RESULT, NESTED = "#NO RESULT", "#NESTED"
UNREADABLE = {
    NO_RESULT: "a formula with no stored result. Recalculate and save the file in a spreadsheet "
    "program, or leave the column out.",
    NESTED: "a list or a record, not one value. Leave the column out.",
}
"""The placeholders for cells with no readable value, each with its explanation for the user."""

_MISSING = frozenset(
    {"", "?", "-", "--", "–", "—", ".", "na", "n/a", "n.a.", "nan", "nat", "null", "<na>", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
    | set(map(str.lower, UNREADABLE))
)
_NO_NUMBER = frozenset(
    {"none", "missing", "unknown", "inf", "-inf", "+inf", "infinity", "-infinity", "∞", "-∞"}
)
"""These can be categories, but among numbers they mean "missing"."""

_GROUPS = {"point": (".", ","), "comma": (",", ".")}
"""The decimal mark, and the mark between thousands."""
_SIGNS = "$€£¥%"
_BOOLEANS = {"false": "0", "true": "1"}


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def name_key(name: str) -> str:
    """A column's name in canonical form: case-folded, without spaces, underscores or hyphens."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name).casefold())


def name_words(name: str) -> list[str]:
    """The words of a name such as "patientId" or "created_at", in lower case."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def category_key(cell: str, cased: bool = False) -> str:
    """A category in canonical form: "North " gives "north"; "1.0" and "TRUE" give "1"."""
    text = " ".join(unicodedata.normalize("NFKC", cell).split())
    text = text if cased else text.casefold()
    return _BOOLEANS.get(text) or re.sub(r"(?<=\d)[.,]0+$|(?<=[^\W\d])\.$", "", text)


def missing_numbers(cells: pa.Array, codes: Sequence[str]) -> np.ndarray:
    """A mask of the cells that count as missing in a numeric column."""
    words = pa.array([*_MISSING, *_NO_NUMBER, *map(str.lower, codes)])
    return pc.is_in(pc.utf8_lower(cells), words).to_numpy(zero_copy_only=False)


def booleans_as_digits(cells: pa.Array) -> pa.Array:
    places = pc.index_in(pc.utf8_lower(cells), pa.array(_BOOLEANS.keys()))
    return pc.coalesce(pa.array(_BOOLEANS.values()).take(places), cells)


def plain_numbers(cells: pa.Array) -> np.ndarray | None:
    """The cells as floats by Arrow's fast cast, or None if any is not a plain number."""
    try:
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def numbers(cells: pa.Array, decimal: str) -> np.ndarray:
    """Floats from text such as "1,234.5", "−2", "(3)", "4 %" or "$5". NaN where it is no number."""
    mark, group = _GROUPS[decimal]
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        cells = pc.replace_substring_regex(pc.utf8_normalize(cells, "NFKC"), "[−–]", "-")
    if pc.any(pc.match_substring_regex(cells, rf"[{_SIGNS})]|-$")).as_py():
        cells = pc.replace_substring_regex(cells, f" ?[{_SIGNS}] ?", "")
        cells = pc.replace_substring_regex(cells, r"^\((.+)\)$|^(.+)-$", r"-\1\2")
    whole = rf"(\d+|[1-9]\d{{0,2}}([{group} '’]\d{{3}})+)"
    pattern = rf"^[-+]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?$"
    cells = pc.if_else(pc.match_substring_regex(cells, pattern), cells, None)
    if pc.any(pc.match_substring_regex(cells, f"[{group} '’]")).as_py():
        cells = pc.replace_substring_regex(cells, f"[{group} '’]", "")
    return pc.replace_substring(cells, mark, ".").cast(pa.float64()).to_numpy(zero_copy_only=False)


def without_unit(cells: pa.Array) -> tuple[pa.Array, str]:
    """The cells without a unit that they all end in, as in "3 kg", and that unit or ""."""
    units = pc.extract_regex(cells, r"^[^\pL]*\d ?(?P<unit>[\pL°µ][\pL°/²³]{0,7})$")
    if units.null_count or len(pc.unique(units.field("unit"))) != 1:
        return cells, ""
    unit = units.field("unit")[0].as_py()
    return pc.utf8_rtrim(cells, f"{unit} "), unit


def signs(cells: pa.Array) -> np.ndarray:
    """Each cell's percent or currency sign, or ""."""
    found = np.full(len(cells), "")
    if pc.any(pc.match_substring_regex(cells, f"[{_SIGNS}]")).as_py():
        for sign in _SIGNS:
            found[pc.match_substring(cells, sign).to_numpy(zero_copy_only=False)] = sign
    return found
