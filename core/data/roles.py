"""Which columns are features. Ids and dates are not: they would always look shifted."""

import re

import numpy as np

from core.data.reading.categories import names_postcodes
from core.data.reading.spelling import name_key, name_words
from core.data.reading.table import Column, Table
from core.data.settings import Inputs

INDEX = "a row index"
OUTPUT = "your model's output"

_ID_WORDS = {"id", "uuid", "guid", "identifier", "rowid", "unnamed"}
_TIME_WORDS = {"timestamp", "date", "datetime", "unixtime"}
_COUNTER_WORDS = {"time", "index", "row", "epoch", "ts", "day"}
_NUMBERED = re.compile(r".*((?<!pa)id|number|mrn|key)|.* (no|nr|num)")
_FEW = 20


def left_out(table: Table, current: Table | None, label: str, inputs: Inputs) -> dict[str, str]:
    """The name of each column that is no feature, and why."""
    asked = {name_key(name): kind for name, kind in inputs.spelling.kinds}
    splitter = (
        table.find(inputs.split.column) if not current and inputs.split.by != "rows" else None
    )

    own = set(map(table.find, filter(None, (inputs.own.prediction, *inputs.own.probabilities))))

    def reason(column: Column) -> str:
        kind = asked.get(name_key(column.name))
        if column.name == label:
            return "the label"
        if column in own:
            return OUTPUT
        if kind == "ignored":
            return "left out by you"
        if column.kind == "time":
            return "a date or time"
        if kind:
            return ""
        if column.is_index:
            return INDEX
        return "the split is made on it" if column is splitter else id_or_date(column)

    return {column.name: why for column in table.columns if (why := reason(column))}


def id_or_date(column: Column) -> str:
    """A phrase such as "an id" if the column looks like an id, a date or free text; else ""."""
    in_order = name_words(column.name)
    words = set(in_order)
    present = column.values[~np.isnan(column.values)]
    if column.kind == "categorical":
        many = len(column.levels) > _FEW
        if many and words & _ID_WORDS and not names_postcodes(column.name):
            return "an id"
        return "an id or free text" if many and len(column.levels) > len(present) / 2 else ""
    if len(present) == 0 or _is_flag(present):
        return ""
    rising = len(present) > _FEW and (np.diff(present) >= 0).all() and present[-1] > present[0]
    if words & _TIME_WORDS or (rising and words and words <= _COUNTER_WORDS):
        return "a date or time"
    if (present % 1).any():
        return ""
    numbered = _NUMBERED.fullmatch(" ".join(in_order)) and _never_repeats(present)
    return "an id" if words & _ID_WORDS or numbered or _counts_rows(present) else ""


def _is_flag(values: np.ndarray) -> bool:
    """Whether the values are 0 and 1. Then a name such as "id_verified" does not mean an id."""
    return (values.min(), values.max()) == (0, 1) and not (values % 1).any()


def _never_repeats(values: np.ndarray) -> bool:
    return len(values) > _FEW and len(np.unique(values)) == len(values)


def _counts_rows(values: np.ndarray) -> bool:
    """Whether whole numbers look like a row counter: all different, and increasing or dense."""
    dense = np.ptp(values) < 3 * len(values)
    return bool(dense or (np.diff(values) > 0).all()) and _never_repeats(values)
