"""Cells as values: the spellings of "missing", of numbers, of dates and of one category."""

import re
import unicodedata
import warnings
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_MISSING = frozenset(
    {"", "?", "-", "--", "–", "—", ".", "na", "n/a", "n.a.", "nan", "nat", "null", "<na>", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)
_NO_NUMBER = frozenset(
    {"none", "missing", "unknown", "inf", "-inf", "+inf", "infinity", "-infinity", "∞", "-∞"}
)
"""These can be categories, but among numbers they mean "missing"."""

_GROUPS = {"point": (".", ","), "comma": (",", ".")}
"""The decimal mark, and the mark between thousands."""
_DATE_LIKE = re.compile(r"\d[-/.]\d+[-/.]\d|\d:\d\d|^\d{4}-\d\d$|\d.*\b\d{4}\b|\d-[^\W\d]{3}-\d")
_CLOCK = re.compile(r"(\d\d?)(?::(\d\d)(?::(\d\d)(?:\.\d+)?)?|\.([0-5]\d)\.(00))")
_SECOND = np.timedelta64(1, "s")


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def is_no_number(cell: str) -> bool:
    return is_missing(cell) or cell.lower() in _NO_NUMBER


def name_key(name: str) -> str:
    """What stays of a column's name whatever its letter case and word breaks."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name).casefold())


def category_key(cell: str) -> str:
    """What spellings of one category share: "North " and "north", or "1.0" and "1"."""
    text = " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
    return re.sub(r"(?<=\d)[.,]0+$|(?<=[^\W\d])\.$", "", text)


def among(cells: pa.Array, words: frozenset[str]) -> np.ndarray:
    return pc.is_in(pc.utf8_lower(cells), pa.array(list(words))).to_numpy(zero_copy_only=False)


def no_numbers(cells: pa.Array, codes: Sequence[str]) -> np.ndarray:
    return among(cells, _MISSING | _NO_NUMBER | {code.lower() for code in codes})


def plain_numbers(cells: pa.Array) -> np.ndarray | None:
    """The quick way, for cells that are all written as programs write numbers, or empty."""
    try:
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def numbers(cells: pa.Array, decimal: str) -> np.ndarray:
    """Numbers as people write them: "1,234.5", "−2", "(3)", "4 %", "$5". NaN for the rest."""
    mark, group = _GROUPS[decimal]
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        cells = pc.replace_substring_regex(pc.utf8_normalize(cells, "NFKC"), "[−–]", "-")
    if pc.any(pc.match_substring_regex(cells, r"[$€£¥%)]|-$")).as_py():
        cells = pc.replace_substring_regex(cells, r" ?[$€£¥%] ?", "")
        cells = pc.replace_substring_regex(cells, r"^\((.+)\)$|^(.+)-$", r"-\1\2")
    whole = rf"(\d+|[1-9]\d{{0,2}}([{group} '’]\d{{3}})+)"
    pattern = rf"^[-+]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?$"
    cells = pc.if_else(pc.match_substring_regex(cells, pattern), cells, None)
    if pc.any(pc.match_substring_regex(cells, f"[{group} '’]")).as_py():
        cells = pc.replace_substring_regex(cells, f"[{group} '’]", "")
    return pc.replace_substring(cells, mark, ".").cast(pa.float64()).to_numpy(zero_copy_only=False)


def without_unit(cells: pa.Array) -> pa.Array:
    """Drops a unit that stands after every number, as in "3 kg"."""
    units = pc.extract_regex(cells, r"^[^\pL]*\d ?(?P<unit>[\pL°µ][\pL°/²³]{0,7})$")
    if units.null_count or len(pc.unique(units.field("unit"))) != 1:
        return cells
    return pc.utf8_rtrim(cells, units.field("unit")[0].as_py() + " ")


def look_like_times(cells: Sequence[str]) -> bool:
    return sum(bool(_DATE_LIKE.search(cell)) for cell in cells) >= 0.9 * len(cells)


def seconds(cells: Sequence[str], day_first: bool) -> np.ndarray:
    """Seconds since 1970, or since midnight for times of day. NaN for what is neither."""
    import pandas as pd
    from pandas.tseries.api import guess_datetime_format

    clocks = [_CLOCK.fullmatch(cell) for cell in cells[:100]]
    if all(clocks):
        spans = [(cell.replace(".", ":") + ":00:00").split(":")[:3] for cell in cells]
        return pd.to_timedelta(list(map(":".join, spans)), errors="coerce").total_seconds().values
    with warnings.catch_warnings():  # It warns of each guess against the order asked for.
        warnings.simplefilter("ignore")
        guesses = [guess_datetime_format(cell, day_first) for cell in cells[:: len(cells) // 5 + 1]]
    formats = [form for form in dict.fromkeys(guesses) if form and _in_order(form, day_first)]
    short_years = [f"%d{m}%m{m}%y" if day_first else f"%m{m}%d{m}%y" for m in "/.-"] + ["%d-%b-%y"]
    texts, result = np.array(cells, object), np.full(len(cells), np.nan)
    for form in [
        "ISO8601",
        *formats,
        "%Y/%m/%d",
        *short_years,
        *(f"{f} %H:%M" for f in short_years),
    ]:
        left = np.isnan(result)
        if left.any():
            times = pd.to_datetime(texts[left], format=form, errors="coerce", utc=True)
            result[left] = times.tz_localize(None).to_numpy("M8[ms]").view("m8[ms]") / _SECOND
    return result


def _in_order(form: str, day_first: bool) -> bool:
    if "%d" not in form or "%m" not in form:
        return True
    return (form.index("%d") < form.index("%m")) == (day_first and not form.startswith("%Y"))
