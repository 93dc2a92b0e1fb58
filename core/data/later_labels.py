"""Labels that came after the current table: typed, or in a file of their own."""

import numpy as np

from core.data.model import About
from core.data.pairs import Rows
from core.data.reading.source import read_as
from core.data.reading.spelling import category_key
from core.data.reading.table import Column, Table
from core.data.settings import Labels, Spelling
from core.errors import InputError
from core.phrases import first_few
from core.progress import Job

ROW = "row in file"
"""The column by which a file that Shift Lab wrote names its rows."""
_CHECKED_COLUMNS = 5


def known_truth(
    about: About, rows: Rows, labels: Labels, spelling: Spelling, reveal: bool
) -> Job[np.ndarray]:
    """(rows,): labels as `About.truth` gives them. A file's come first, and typed ones last.

    The table's own are used with `reveal`, unless `spelled_otherwise`.
    """
    table, name = rows.table, about.classes.column
    truth = np.full(len(table), np.nan)
    for number, text in labels.typed:
        truth[table.rows == number] = typed_truth(about, text)
    if reveal and not spelled_otherwise(about, own := about.truth(table)):
        truth = np.where(np.isnan(own), truth, own)
    if labels.file.path:
        read_like = spelling.changed({"missing": about.missing + spelling.missing})
        given = yield from read_as(
            labels.file, read_like, {name: about.classes.kind}, about.codings
        )
        given.column(name)
        places, found = _matched(given, table, name), about.truth(given)
        used = (places >= 0) & ~np.isnan(found)
        truth[places[used]] = found[used]
        _require_known(about, given, found)
    return truth[rows.places]


def typed_truth(about: About, text: str) -> float:
    """A typed label as `About.truth` gives it: a class's name, or for a regression a number."""
    names, key = about.classes.names, about.classes.coding.key
    if not about.as_number and key(text) in (keys := list(map(key, names))):
        return keys.index(key(text))
    try:
        number = float(text)
    except ValueError:
        number = np.nan
    if np.isfinite(number) and about.classes.cut is not None:
        return number if about.as_number else float(number > about.classes.cut)
    if about.as_number:
        raise InputError(f"The label “{text}” is no number. Clear the labels to start again.")
    return len(names)


def unknown_labels(about: About, truth: np.ndarray) -> int:
    """How many are of a class that the reference lacks."""
    return 0 if about.as_number else int((truth == len(about.classes.names)).sum())


def spelled_otherwise(about: About, truth: np.ndarray) -> bool:
    """Whether there are labels and none is a known class. That is another coding, not harm."""
    return 0 < unknown_labels(about, truth) == (~np.isnan(truth)).sum()


def _require_known(about: About, given: Table, truth: np.ndarray) -> None:
    classes = about.classes
    if np.isnan(truth).all():
        raise InputError(f"{given.name} has no label in its column “{classes.column}”.")
    if spelled_otherwise(about, truth):
        raise InputError(
            f"No label in {given.name} is a class of the reference: {first_few(classes.names, 6)}."
        )


def _matched(given: Table, table: Table, label: str) -> np.ndarray:
    """For each row of `given`, the index of its row in `table`, or -1.

    Rows are matched by their numbers, else by a column that tells them apart, else by their order.
    """
    shared = [
        (column, twin)
        for column in given.columns
        if column is not given.find(label) and (twin := table.find(column.name))
    ]
    keys = [pair for pair in shared if _is_key(pair[1])]
    if (numbers := given.find(ROW)) and not table.find(ROW):
        own = Column(ROW, "numeric", table.rows.astype(float))
        places = _places(given, _keys(given, numbers), _keys(table, own), ROW)
    elif keys:
        column, twin = min(keys, key=lambda pair: pair[1].is_index)
        places = _places(given, _keys(given, column), _keys(table, twin), column.name)
    elif len(given) == len(table):
        places = np.arange(len(table))
    else:
        raise InputError(
            f"The {len(given):,} labels in {given.name} cannot be matched to the {len(table):,} "
            f"rows of {table.name}. Give both a column of ids, or give a label for every row."
        )
    found = places >= 0
    if not found.any():
        raise InputError(f"No row that {given.name} names is in {table.name}.")
    # A column that the two share shows whether the labels were meant for another table.
    for column, twin in [pair for pair in (*keys, *shared) if _comparable(*pair)][
        :_CHECKED_COLUMNS
    ]:
        ours, theirs = column.values[found], twin.values[places[found]]
        if np.isclose(ours, theirs, rtol=0.01, atol=0.005, equal_nan=True).mean() < 0.5:
            raise InputError(
                f"The labels in {given.name} are not for the rows of {table.name}: the two differ "
                f"in “{twin.name}”."
            )
    return places


def _comparable(column: Column, twin: Column) -> bool:
    return column.kind == twin.kind == "numeric" and not twin.is_index


def _is_key(column: Column) -> bool:
    return len(column.distinct()) == len(column.values)


def _keys(table: Table, column: Column) -> list[str]:
    """Each row's value as text that is equal in both files. Long ids do not fit a float."""
    exact = column.kind == "categorical" or np.nanmax(np.abs(column.values), initial=0) > 2**52
    texts = table.texts(column) if exact else map(column.spell, column.values)
    return [category_key(text, column.coding.cased) for text in texts]


def _places(given: Table, wanted: list[str], keys: list[str], name: str) -> np.ndarray:
    place = {key: index for index, key in enumerate(keys)}
    places = np.array([place.get(key, -1) for key in wanted])
    found, counts = np.unique(places[places >= 0], return_counts=True)
    if (counts > 1).any():
        twice = keys[found[counts.argmax()]]
        raise InputError(f"{given.name} has several rows for “{name}” {twice}. Keep one.")
    return places
