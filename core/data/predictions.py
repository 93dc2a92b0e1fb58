"""Reads the outputs of the user's own model from columns of their tables."""

from typing import Literal

import numpy as np

from core.data.labels import NEW_CLASS, Classes
from core.data.reading.categories import Coding
from core.data.reading.table import Column, Table
from core.data.settings import OwnModel
from core.errors import InputError
from core.estimation.outputs import Outputs
from core.phrases import counted, first_few
from core.settings import Settings

_ROUNDING = 0.011
"""How far each probability may be from one that makes its row add up to 1."""


class OwnColumns(Settings):
    prediction: str
    kind: str
    coding: Coding
    holds: Literal["labels", "sides", "numbers"]
    """Values like the label's; 0 and 1 for the sides of its cut; or a regression's numbers."""
    probabilities: tuple[str, ...] = ()
    """The column of each class, with "" for the one that has the remaining probability."""

    @property
    def kinds(self) -> dict[str, str]:
        given = dict.fromkeys(filter(None, self.probabilities), "numeric")
        return given | {self.prediction: self.kind}

    def outputs(self, table: Table, places: np.ndarray, classes: Classes) -> Outputs:
        """The model's outputs on the rows at `places`. Any that is missing or odd is an error."""
        column = _complete(table, self.prediction, places)
        if self.holds == "numbers":
            return Outputs(column.values)
        if self.holds == "sides":
            predicted = np.where(np.isin(column.values, (0, 1)), column.values, NEW_CLASS)
        else:
            predicted = classes.index(column)
        if (predicted == NEW_CLASS).any():
            first = int(np.argmax(predicted == NEW_CLASS))
            raise InputError(
                f"In row {table.rows[places[first]]} of {table.name}, the prediction "
                f"“{column.spell(column.values[first])}” is none of the classes of "
                f"“{classes.column}”: {first_few(classes.names, 6)}. “{column.name}” must hold "
                "the predicted class, written as the label is."
                + " For a regression, choose the metric mae."
                * (classes.kind == "numeric")
            )
        if not self.probabilities:
            return Outputs(predicted.astype(int))
        given = _probabilities(table, list(filter(None, self.probabilities)), places)
        if "" in self.probabilities:
            given = np.insert(given, self.probabilities.index(""), 1 - given[:, 0], axis=1)
        return Outputs(predicted.astype(int), given)


def own_columns(
    own: OwnModel, table: Table, places: np.ndarray, classes: Classes, as_number: bool
) -> OwnColumns:
    """How to read the model's outputs, as learned from the reference rows at `places`."""
    column = _complete(table, own.prediction, places)
    names = [table.column(name).name for name in own.probabilities]
    if classes.column in (column.name, *names):
        raise InputError(f"“{classes.column}” cannot be both the label and the model's output.")
    if classes.cut is not None and column.kind != "numeric":
        raise InputError(f"The label holds numbers, but the predictions in “{column.name}” do not.")
    if as_number and names:
        raise InputError("A regression has no probabilities. Name only the predictions.")
    label = table.column(classes.column).distinct()
    two_valued = np.isin(column.values, (0, 1)).all() and not np.isin(label, (0, 1)).all()
    sides = classes.cut is not None and two_valued
    columns = OwnColumns(
        prediction=column.name,
        kind=column.kind,
        coding=column.coding,
        holds="numbers" if as_number else "sides" if sides else "labels",
    )
    predicted = columns.outputs(table, places, classes).predicted
    if not names:
        return columns
    count = len(classes.names)
    if len(set(names)) != len(names) or len(names) not in (count, 1 if count == 2 else count):
        raise InputError(
            f"“{classes.column}” has {count} classes, so it needs {count} different columns of "
            f"probabilities{', or one' * (count == 2)}, not {first_few(names, 6)}."
        )
    ordered = _by_class(names, _probabilities(table, names, places), predicted)
    return columns.changed({"probabilities": ordered})


def _by_class(names: list[str], given: np.ndarray, predicted: np.ndarray) -> list[str]:
    """The columns in class order. Each belongs to the class whose prediction it rises with."""
    from scipy.optimize import linear_sum_assignment

    if len(names) == 1:
        names, given = ["", *names], np.column_stack([1 - given, given])
    # If the model predicts one class only, that class gets the largest column.
    agreement = np.eye(len(names))[predicted].T @ (given - 0.999 * given.mean(0))
    return [names[place] for place in linear_sum_assignment(agreement, maximize=True)[1]]


def _complete(table: Table, name: str, places: np.ndarray) -> Column:
    column = table.column(name).checked().take(places)
    if (gaps := np.isnan(column.values)).any():
        raise InputError(
            f"“{column.name}” is empty in {counted(int(gaps.sum()), 'row')} of {table.name}, "
            f"first in row {table.rows[places[gaps.argmax()]]}. Every row needs the model's output."
        )
    return column


def _probabilities(table: Table, names: list[str], places: np.ndarray) -> np.ndarray:
    parts = []
    for column in (_complete(table, name, places) for name in names):
        parts.append(column.values / (100 if column.unit == "%" else 1))
        if column.kind != "numeric" or parts[-1].min() < 0 or parts[-1].max() > 1 + _ROUNDING:
            raise InputError(f"“{column.name}” in {table.name} must hold numbers from 0 to 1.")
    given = np.column_stack(parts).clip(max=1)
    odd = np.abs(given.sum(1) - 1) > _ROUNDING * len(names)
    if len(names) > 1 and odd.any():
        raise InputError(
            f"In row {table.rows[places[odd.argmax()]]} of {table.name}, the probabilities add up "
            f"to {given[odd.argmax()].sum():.2f}, not 1."
        )
    return given
