"""From files to the two sets of rows that are compared."""

from dataclasses import dataclass, replace

import numpy as np

from core.caching import cached_job
from core.data.encoding import Feature, learn_features
from core.data.examples import example
from core.data.labels import Classes, find_classes, label_column
from core.data.matching import require_features
from core.data.predictions import OwnColumns, own_columns
from core.data.reading.source import read_as, read_table
from core.data.reading.spelling import name_key
from core.data.reading.table import Column, Table
from core.data.reading.versions import Version, version_of
from core.data.roles import INDEX, left_out
from core.data.settings import Inputs
from core.data.splits import split
from core.errors import InputError
from core.phrases import counted
from core.progress import Job, Progress, stage

MIN_REFERENCE = 20
MIN_CURRENT = 5
_USUAL_CODES = (-99, -200, -999, -9999, -99999)


@dataclass(frozen=True, eq=False)
class Rows:
    """A subset of a table's rows: those at the indices `places`. Values are copied on demand."""

    table: Table
    places: np.ndarray
    description: str
    ignored: tuple[str, ...] = ()
    """Columns that the user has left out. Reports must not name them."""

    @classmethod
    def whole(cls, table: Table, ignored: tuple[str, ...] = ()) -> "Rows":
        return cls(table, np.arange(len(table)), table.name, ignored)

    def ignores(self, name: str) -> bool:
        return name_key(name) in map(name_key, self.ignored)

    def __len__(self) -> int:
        return len(self.places)

    def column(self, name: str) -> Column:
        return self.table.column(name).take(self.places)

    def take(self, rows: np.ndarray) -> Table:
        return self.table.take(self.places[rows])

    def require(self, least: int, role: str) -> None:
        if len(self) < least:
            count = counted(len(self), "row")
            raise InputError(f"The {role} ({self.description}) has {count}; it needs {least}.")


@dataclass(frozen=True, eq=False)
class Opened:
    """The tables as read, before the checks that `Pair` needs, so that a preview can show them."""

    reference: Table
    current: Table | None
    label: str
    left_out: dict[str, str]
    """The reason that each unused column is not a feature, by name."""

    def absent_features(self) -> tuple[Feature, ...]:
        """The reference's features that the current table lacks."""
        current = self.current or self.reference
        used = (name for name in self.reference.names if name not in self.left_out)
        return learn_features(self.reference, [name for name in used if not current.find(name)])


@dataclass(frozen=True, eq=False)
class Pair:
    """The reference and current rows, checked to be comparable."""

    reference: Rows
    current: Rows
    labelling: Classes | None
    """None if only the data are compared."""
    features: tuple[str, ...]
    """Sorted, so that the order of a file's columns changes nothing."""
    left_out: dict[str, str]
    notes: tuple[str, ...]
    missing: tuple[str, ...]
    """The user's codes for missing values."""
    own: OwnColumns | None = None
    as_number: bool = False
    """Whether the label is monitored as a regression. Only D-PDDM then uses its classes."""

    @property
    def classes(self) -> Classes:
        """`labelling`, asserted not to be None."""
        assert self.labelling is not None
        return self.labelling


def open_tables(inputs: Inputs) -> Job[Opened]:
    return (yield from _opened(inputs, _versions(inputs)))


def load_pair(inputs: Inputs) -> Job[Pair]:
    return (yield from _pair(inputs, _versions(inputs)))


def _versions(inputs: Inputs) -> tuple[Version, Version]:
    return version_of(inputs.reference.path), version_of(inputs.current.path)


@cached_job(2)
def _opened(inputs: Inputs, _: tuple[Version, Version]) -> Job[Opened]:
    middle = 0.5 if inputs.current.path else 1.0
    if inputs.reference.path:
        table = yield from stage(read_table(inputs.reference, inputs.spelling), 0, middle)
    else:
        table = yield from example(inputs.example, inputs.spelling)
    current = None
    if inputs.current.path:
        # A column with no values says nothing about its kind.
        kinds = {c.name: "" if np.isnan(c.values).all() else c.kind for c in table.columns}
        codings = {column.name: column.coding for column in table.columns}
        job = read_as(inputs.current, inputs.spelling, kinds, codings)
        current = yield from stage(job, middle, 1)
    known = not inputs.label.column or table.find(inputs.label.column)
    label = label_column(table, inputs.label).name if known else inputs.label.column
    label = "" if inputs.label.use == "none" else label
    yield Progress("Choosing the columns", 1.0)
    return Opened(table, current, label, left_out(table, current, label, inputs))


@cached_job(2)
def _pair(inputs: Inputs, versions: tuple[Version, Version]) -> Job[Pair]:
    opened = yield from _opened(inputs, versions)
    table, omitted, notes = opened.reference, dict(opened.left_out), list(opened.reference.notes)
    label = opened.label and table.column(opened.label).name
    if opened.current:
        _require_matching(table, opened.current, label)
        require_features(opened.absent_features(), table.names, opened.current)
        reference, current = (
            Rows.whole(t, inputs.spelling.ignored) for t in (table, opened.current)
        )
        notes += opened.current.notes
        notes += [f"“{old}” and “{new}” are one column." for old, new in inputs.current.renames]
        extra = (column for column in opened.current.columns if table.find(column.name) is None)
        omitted |= {c.name: INDEX if c.is_index else "not in the reference table" for c in extra}
    else:
        reference, current = _split_rows(table, inputs)
        if unused := len(table) - len(reference) - len(current):
            notes.append(f"{unused:,} rows are in neither part of the split.")
    reference.require(MIN_REFERENCE, "reference")
    current.require(MIN_CURRENT, "current table")
    classes = find_classes(reference.column(label), inputs.label) if label else None
    as_number, own = inputs.label.use == "number", None
    if classes and inputs.own.prediction:
        own = own_columns(inputs.own, table, reference.places, classes, as_number)
        own.outputs(current.table, current.places, classes)  # Refuses bad ones before training.
    if classes and inputs.label.cut is None and classes.cut is not None and not as_number:
        notes.append(f"The label “{label}” was cut at its median, {classes.cut:g}.")
    features = tuple(sorted((n for n in table.names if n not in omitted), key=name_key))
    if not features:
        reasons = "; ".join(f"“{name}”: {why}" for name, why in list(omitted.items())[:6])
        purpose = "predict the label from" if label else "compare"
        raise InputError(f"No column is left to {purpose} ({reasons}).")
    for name in features:
        before, after = (each.column(name).checked() for each in (table, current.table))
        _require_one_unit(before, after)
        notes += _suspect_codes(before, after)
        if folded := before.folded or after.folded:
            notes.append(f"In “{name}”, “{folded[0]}” and “{folded[1]}” are one category.")
    once = tuple(dict.fromkeys(notes))
    missing = inputs.spelling.missing
    return Pair(reference, current, classes, features, omitted, once, missing, own, as_number)


def _split_rows(table: Table, inputs: Inputs) -> list[Rows]:
    how, ignored = inputs.split, inputs.spelling.ignored
    parts = [Rows(table, part.places, part.description, ignored) for part in split(table, how)]
    if how.by == "rows" or not parts[0].ignores(how.column):
        return parts
    names = (f"one part of {table.name}", "the other part")
    return [replace(part, description=name) for part, name in zip(parts, names, strict=True)]


def _require_one_unit(*sides: Column) -> None:
    """Raises `InputError` if a column has different units in the two tables.

    Numbers with no unit are taken to share the other table's, unless they look like fractions and
    the other's are percentages.
    """
    bare, marked = sorted(sides, key=lambda column: column.unit)
    if bare.unit.lower() == marked.unit.lower():
        return
    if bare.unit or (marked.unit == "%" and not _exceeds_one(bare) and _exceeds_one(marked)):
        raise InputError(
            f"Column “{bare.name}” is in {marked.unit} in one table and in "
            f"{bare.unit or 'fractions'} in the other. Write both in one unit, or leave it out."
        )


def _exceeds_one(column: Column) -> bool:
    """Whether any |value| exceeds 1, or there are no values."""
    return bool((np.abs(column.values) > 1).any() or np.isnan(column.values).all())


def _suspect_codes(*sides: Column) -> list[str]:
    """A note if the minimum looks like a missing-value code, such as an isolated −999."""
    for column in sides:
        low = np.fmin.reduce(column.values)
        if low in _USUAL_CODES and not ((column.values > low) & (column.values < low / 2)).any():
            return [f"If {low:g} stands for “missing”, name it as a missing-value code."]
    return []


def _require_matching(reference: Table, current: Table, label: str) -> None:
    if not any(
        current.find(c.name) for c in reference.columns if c.name != label and not c.is_index
    ):
        raise InputError(
            f"{reference.name} and {current.name} share no columns to predict from: one has "
            f"{', '.join(reference.names[:5])}, the other {', '.join(current.names[:5])}."
            + "".join(f" {t.encoding_note}" for t in (reference, current) if t.encoding_note)
        )
    numbered = all(t.names[-1] == f"column {len(t.names)}" for t in (reference, current))
    if numbered and current.names not in (
        reference.names,
        [n for n in reference.names if n != label],
    ):
        raise InputError(
            f"{reference.name} and {current.name} have no headers and differ in their number of "
            "columns, so the columns cannot be matched. Add a header to each."
        )
