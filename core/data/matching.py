"""Matches a later table's columns to the model's. A feature that has no match stops the check."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from core.data.encoding import Feature
from core.data.reading.spelling import name_key
from core.data.reading.table import Column, Table
from core.data.roles import id_or_date
from core.errors import InputError
from core.phrases import listed

_LIKELY = 0.6
"""The least `_likeness` at which a column is suggested as a feature's new name."""
_MOST_NAMED = 5


@dataclass(frozen=True)
class Unmatched:
    """A feature that the table lacks."""

    name: str
    candidates: tuple[str, ...]
    """The table's columns that the reference lacks, likeliest first."""
    likely: str
    """Its probable new name, or ""."""


def unmatched(features: Sequence[Feature], known: Collection[str], table: Table) -> list[Unmatched]:
    """The features that `table` lacks, with their likely new names.

    `known` holds the names of the reference's columns, which are never suggested.
    """
    absent = [feature for feature in features if table.find(feature.name) is None]
    taken = set(map(table.find, known))
    spare = [column for column in table.columns if column not in taken and not column.is_index]
    found = []
    suggested: set[str] = set()
    for feature in absent[:_MOST_NAMED]:
        likeness = {column.name: _likeness(feature, column) for column in spare}
        ranked = sorted(likeness, key=lambda name: -likeness[name])
        # One column gone and one new suggests a rename. But a saved monitor does not know the
        # columns that were left out, so an id looks new to it.
        least = 0 if len(absent) == len(spare) == 1 and not id_or_date(spare[0]) else _LIKELY
        plausible = {column.name for column in spare if _kind_fits(feature, column)} - suggested
        likely = next((n for n in ranked if n in plausible and likeness[n] >= least), "")
        suggested.add(likely)
        found.append(Unmatched(feature.name, tuple(ranked), likely))
    return found + [Unmatched(feature.name, (), "") for feature in absent[_MOST_NAMED:]]


class UnmatchedError(InputError):
    """A table lacks features. The window and the command each append their own advice."""

    def __init__(self, table: Table, absent: Sequence[Unmatched]) -> None:
        self.table, self.absent = table, tuple(absent)
        names = listed([f"“{each.name}”" for each in absent], most=_MOST_NAMED + 1)
        hints = [f" Is “{each.name}” now “{each.likely}”?" for each in absent if each.likely]
        if table.encoding_note:
            hints.append(f" {table.encoding_note}")
        super().__init__(
            f"The check needs {names}, which {table.name} lacks, so there is no verdict."
            + "".join(hints)
        )


def require_features(features: Sequence[Feature], known: Collection[str], table: Table) -> None:
    if absent := unmatched(features, known, table):
        raise UnmatchedError(table, absent)


def checked_renames(
    renames: Sequence[tuple[str, str]], known: Collection[str], table: Table
) -> tuple[tuple[str, str], ...]:
    """The renames that apply to `table`, as (name in the reference, name in `table`).

    The user may give each pair in either order. Ambiguous ones raise `InputError`.
    """
    keys, found = {name_key(name): name for name in known}, {}
    for pair in renames:
        old, new = pair if name_key(pair[0]) in keys else pair[::-1]
        if name_key(old) not in keys:
            raise InputError(f"The reference has no column “{pair[0]}” to rename.")
        if table.find(old) is None or table.find(new) is not None:
            found[old if old in known else keys[name_key(old)]] = table.column(new).name
    for old, new in found.items():
        if list(found.values()).count(new) > 1:
            raise InputError(f"Column “{new}” of {table.name} cannot stand for two columns.")
        if (twin := table.find(old)) and twin.name not in found.values():
            raise InputError(f"{table.name} has both “{twin.name}” and “{new}”. Remove one.")
    return tuple(found.items())


def _kind_fits(feature: Feature, column: Column) -> bool:
    """Whether the column is of the feature's kind, is empty, or holds its categories as numbers."""
    if feature.kind in (column.kind, "empty") or np.isnan(column.values).all():
        return True
    codes = (feature.coding.key(column.spell(value)) for value in column.distinct())
    return feature.kind == "categorical" and any(code in feature.levels for code in codes)


def _likeness(feature: Feature, column: Column) -> float:
    """max(a, b) + min(a, b) / 2, where a and b in [0, 1] are the similarity of names and values."""
    old, new = name_key(feature.name), name_key(column.name)
    by_name = 0.8 if old in new or new in old else SequenceMatcher(None, old, new).ratio()
    by_values = _likeness_of_values(feature, column)
    return max(by_name, by_values) + min(by_name, by_values) / 2


def _likeness_of_values(feature: Feature, column: Column) -> float:
    """The share of known categories, or exp(−|mean| − |sd − 1|) of the standardised numbers."""
    present = ~np.isnan(column.values)
    if feature.kind != column.kind or not present.any():
        return 0.0
    encoded = feature.encode(column)[present, 0]
    if feature.kind == "categorical":
        return float(1 - encoded.mean())  # The first indicator marks unknown categories.
    return float(np.exp(-abs(encoded.mean()) - abs(encoded.std() - 1)))
