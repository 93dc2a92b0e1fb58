"""Parses dates and times, written as text or as numbers, into seconds."""

import re
import warnings
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.reading.spelling import name_words
from core.data.reading.table import DAY

_DATE_LIKE = re.compile(r"\d[-/.]\d+[-/.]\d|\d:\d\d|^\d{4}-\d\d$|\d.*\b\d{4}\b|\d-[^\W\d]{3}-\d")
_CLOCK = re.compile(r"(\d\d?)(?::(\d\d)(?::(\d\d)(?:\.\d+)?)?|\.([0-5]\d)\.(00))")
_ZONED = (
    r"(\d[T ,:]+\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AP]M)?|\dT\d{4,6}) ?"
    r"(?:Z|(?:UTC|GMT)?[-+]\d\d?(?::?\d\d)?|UTC|[A-Z]{2,3}T)(?:\[.*\])?( |$)"
)
"""A time of day that follows a date, then its offset or zone."""
_SECOND = np.timedelta64(1, "s")
_DATE_WORDS = {"date", "datetime", "timestamp", "unixtime", "epoch", "ts", "datum"}
_LAST_WORDS = {"at", "on", "day", "time", "created", "updated", "admitted"}
_SPREADSHEET_1970 = 25_569

# pandas warns of each guess against the order asked for, and we ask for both.
warnings.filterwarnings("ignore", "Parsing dates in", UserWarning)


def seconds_from_numbers(values: np.ndarray) -> np.ndarray | None:
    """Seconds since 1970 from numbers like 20240131, Excel serial days or Unix times; or None."""
    present = values[~np.isnan(values)]
    low, high = (present.min(), present.max()) if len(present) else (0, 0)
    if low >= 19_000_101 and high <= 21_001_231:
        distinct, places = np.unique(present, return_inverse=True)
        result = values.copy()
        texts = [f"{n // 10_000:.0f}-{n // 100 % 100:02.0f}-{n % 100:02g}" for n in distinct]
        result[~np.isnan(values)] = dates = seconds(texts, day_first=False)[places]
        return None if np.isnan(dates).any() else result
    if low > _SPREADSHEET_1970 and high < 55_000:
        return np.round((values - _SPREADSHEET_1970) * DAY)
    units = (unit for unit in (1, 1e3, 1e6, 1e9) if low > 6e8 * unit and high < 3e9 * unit)
    return next((values / unit for unit in units), None)


def names_a_date(name: str) -> bool:
    words = name_words(name)
    dated = _DATE_WORDS.intersection(words) or _LAST_WORDS.intersection(words[-1:])
    return bool(dated) and "per" not in words


def look_like_times(cells: Sequence[str]) -> bool:
    return sum(bool(_DATE_LIKE.search(cell)) for cell in cells) >= 0.9 * len(cells)


def seconds(cells: Sequence[str], day_first: bool) -> np.ndarray:
    """Seconds since 1970, or since midnight for times of day. NaN for what is neither.

    An offset from UTC is dropped, so that the date and the hour are those that are written.
    """
    import pandas as pd
    from pandas.tseries.api import guess_datetime_format

    clocks = [_CLOCK.fullmatch(cell) for cell in cells[:100]]
    if all(clocks):
        spans = [(cell.replace(".", ":") + ":00:00").split(":")[:3] for cell in cells]
        return pd.to_timedelta(list(map(":".join, spans)), errors="coerce").total_seconds().values
    written = pa.array(cells, pa.string())
    if pc.any(pc.match_substring_regex(written, _ZONED)).as_py():
        cells = pc.replace_substring_regex(written, _ZONED, r"\1\2").to_pylist()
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
    """Whether a strptime format has day and month in the order asked. Year-first is Y-M-D."""
    if "%d" not in form or "%m" not in form:
        return True
    return (form.index("%d") < form.index("%m")) == (day_first and not form.startswith("%Y"))
