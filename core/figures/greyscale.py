"""Makes series differ without their colours: by dash, marker or hatching."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import get_args

from core.figures.palette import LIGHT, Ink, tinted
from core.figures.plot import (
    PIN_KEY,
    PINNED,
    Box,
    Dash,
    Fill,
    Mark,
    Plot,
    Points,
    Rule,
    Shape,
    Stroke,
)

CLEARLY = 0.2
"""The least difference in grey, from 0 to 1, that tells two series apart."""
# Plain dashes come last, because they stand for the truth.
_DASHES: list[Dash] = sorted(get_args(Dash), key=lambda dash: dash == "dashed")
_HATCHES = ("/////", "\\\\\\\\\\", ".....", "xxxx", "|||||", "-----")


def told_apart(plots: Sequence[Plot]) -> list[Plot]:
    """The plots with each series that looks like an earlier one in grey restyled, alike in all."""
    series: dict[tuple[str, Ink], list[Mark]] = {}
    for plot in plots:
        for label, marks in plot.legend().items():
            if not label.endswith(PIN_KEY):
                series.setdefault((label, marks[0].ink), []).extend(marks)
    restyled: dict[Mark, Mark] = {}
    settled: list[list[Mark]] = []
    for marks in sorted(series.values(), key=_turn):
        free = (new for new in _styles(marks) if not any(_alike(new, old) for old in settled))
        settled.append(next(free, marks))
        restyled |= dict(zip(marks, settled[-1], strict=True))
    return [replace(plot, marks=_restyled(plot, restyled)) for plot in plots]


def _turn(marks: list[Mark]) -> tuple[bool, bool]:
    """The truth keeps its style first, since its dashes cannot change, and guide lines last."""
    return marks[0].ink is not Ink.TRUTH, isinstance(marks[0], Rule)


def _restyled(plot: Plot, restyled: dict[Mark, Mark]) -> list[Mark]:
    """The plot's marks. A pinned line takes the dashes of its present self."""
    dashes = {new.label + PINNED: new.dash for new in restyled.values() if isinstance(new, Stroke)}
    return [
        replace(mark, dash=dashes[mark.label])
        if isinstance(mark, Stroke) and mark.label in dashes
        else restyled.get(mark, mark)
        for mark in plot.marks
    ]


def _styles(marks: list[Mark]) -> Iterator[list[Mark]]:
    """The series as it is, and then in each other style."""
    yield marks
    if any(map(_is_line, marks)):
        for dash in _DASHES:
            yield [replace(m, dash=dash) if isinstance(m, Stroke) else m for m in marks]
    # A shape may stand for a class, so a series with several keeps them, and changes only its fill.
    yield [replace(m, hollow=not m.hollow) if isinstance(m, Points) else m for m in marks]
    if len({mark.shape for mark in marks if isinstance(mark, Points)}) == 1:
        for shape, hollow in product(get_args(Shape), (False, True)):
            yield [
                replace(m, shape=shape, hollow=hollow) if isinstance(m, Points) else m
                for m in marks
            ]
    for hatch in _HATCHES:
        yield [replace(m, hatch=hatch) if isinstance(m, Fill) else m for m in marks]


def _is_line(mark: Mark) -> bool:
    return isinstance(mark, Stroke) and not isinstance(mark, Box)


def _alike(one: list[Mark], other: list[Mark]) -> bool:
    return any(
        _form(a) == _form(b) and abs(_grey(a) - _grey(b)) < CLEARLY
        for a, b in product(_leading(one), _leading(other))
    )


def _leading(marks: list[Mark]) -> list[Mark]:
    """The marks by which a series is known: its lines, or else its points, or else its fills."""
    lines = [mark for mark in marks if _is_line(mark)]
    return lines or [mark for mark in marks if isinstance(mark, Points)] or marks


def _form(mark: Mark) -> object:
    if isinstance(mark, Points):
        return ("circle", True) if mark.shape == "ring" else (mark.shape, mark.hollow)
    if isinstance(mark, Stroke) and _is_line(mark):
        return mark.pattern
    return mark.hatch if isinstance(mark, Fill) else type(mark)


def _grey(mark: Mark) -> float:
    red, green, blue = bytes.fromhex(tinted(LIGHT, mark.ink, mark.opacity)[1:])
    return (0.299 * red + 0.587 * green + 0.114 * blue) / 255
