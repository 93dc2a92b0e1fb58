"""Plots as JSON values, so that a file can carry a picture without what produced it."""

from base64 import b64decode, b64encode
from dataclasses import fields, is_dataclass, replace
from typing import Any

import numpy as np

from core.figures import plot as vocabulary
from core.figures.palette import Ink
from core.figures.plot import Plot

_KINDS = {
    name: kind
    for name, kind in vars(vocabulary).items()
    if isinstance(kind, type) and is_dataclass(kind)
}
_CELL = "<f4"


def stored(plot: Plot) -> Any:
    """What is drawn of the plot, as a JSON value. Its table for export is left out."""
    return _packed(replace(plot, data=None))


def restored(value: Any) -> Plot:
    """The plot that was `stored`. Raises ValueError if the value is not one."""
    try:
        plot = _unpacked(value)
    except (KeyError, TypeError, ValueError):
        plot = None
    if not isinstance(plot, Plot):
        raise ValueError("this Shift Lab cannot draw it")
    return plot


def _packed(value: Any) -> Any:
    if isinstance(value, Ink):
        return {"is": "ink", "name": value.name}
    if isinstance(value, np.ndarray):
        cells = b64encode(value.astype(_CELL).tobytes()).decode()
        return {"is": "array", "shape": list(value.shape), "cells": cells}
    if is_dataclass(value):
        own = ((field, getattr(value, field.name)) for field in fields(value))
        chosen = {field.name: _packed(each) for field, each in own if each is not field.default}
        return {"is": type(value).__name__, **chosen}
    if isinstance(value, list | tuple):
        return [_packed(each) for each in value]
    return value.item() if isinstance(value, np.generic) else value


def _unpacked(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_unpacked, value))
    if not isinstance(value, dict):
        return value
    if value["is"] == "ink":
        return Ink[value["name"]]
    if value["is"] == "array":
        return np.frombuffer(b64decode(value["cells"]), _CELL).astype(float).reshape(value["shape"])
    return _KINDS[value["is"]](**{k: _unpacked(each) for k, each in value.items() if k != "is"})
