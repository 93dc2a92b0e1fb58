"""Several current files against one reference, in the order given."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.data.criterion import Yardstick
from core.data.drift import Drift
from core.data.findings import Findings
from core.estimation.belief import Belief, Harm
from core.figures.data import harm_words
from core.figures.data.harm import change_axis
from core.figures.data.harm_words import Units
from core.figures.data.wording import changed_columns
from core.figures.palette import Ink
from core.figures.plot import (
    Axis,
    Curve,
    Mark,
    Plot,
    PlotData,
    Points,
    Rule,
    Shape,
)
from core.phrases import short

_MOST_TICK_LETTERS = 90
_VERDICTS: dict[Harm, tuple[str, Ink, Shape]] = {
    Harm.WORSE: ("Worse", Ink.ALARM, "triangle"),
    Harm.CANNOT_TELL: ("Cannot tell", Ink.SHIFT, "diamond"),
    Harm.NO_SIGN: ("No sign of harm", Ink.TRAINING, "circle"),
}


@dataclass(frozen=True)
class Period:
    """What is kept of one file's findings."""

    name: str
    cells: dict[str, str]
    """Its line of the table."""
    verdict: Harm | None = None
    belief: Belief | None = None

    @classmethod
    def of(cls, name: str, found: Drift) -> "Period":
        cells = {"file": name, "rows": f"{len(found.rows):,}"}
        columns = {"columns": changed_columns(found)} if found.changes else {}
        if not isinstance(found, Findings):
            return cls(name, cells | {"data changed": "yes" if found.changed else "no"} | columns)
        harm, belief, units = found.harm, found.harm.belief, Units(found.harm.yardstick)
        cells |= {
            "labels": f"{harm.used:,}",
            "verdict": harm_words.verdict_word(harm),
            f"{units.rise} in {units.noun}": units.signed(belief.change) if belief else "",
            "90% interval": units.interval(belief) if belief else "",
        }
        return cls(name, cells | columns, harm.verdict, belief)


def timeline_table(periods: Sequence[Period]) -> PlotData:
    return PlotData(tuple(periods[0].cells), [list(each.cells.values()) for each in periods])


def timeline_plot(periods: Sequence[Period], counts: Yardstick) -> Plot:
    units = Units(counts)
    known = [(at, each, each.belief) for at, each in enumerate(periods) if each.belief]
    rise = units.factor * counts.rise
    marks: list[Mark] = [
        Rule(0, vertical=False, ink=Ink.MUTED, width=1, dash="dotted"),
        Rule(rise, vertical=False, ink=Ink.ALARM, width=1.2, dash="dashed", label="Counts as harm"),
    ]
    for verdict, (label, ink, shape) in _VERDICTS.items():
        own = [(at, b.low, b.change, b.high) for at, each, b in known if each.verdict is verdict]
        if own:
            at, *values = np.array(own).T
            low, change, high = units.factor * np.array(values)
            ends = np.column_stack([low, high, np.full(len(at), np.nan)]).ravel()
            marks.append(Curve(at.repeat(3), ends, ink=ink, opacity=0.5, width=3))
            marks.append(Points(at, change, ink=ink, shape=shape, size=10, label=label))
    names = [short(each.name, 18) for each in periods]
    every = -(-sum(len(name) + 2 for name in names) // _MOST_TICK_LETTERS)
    ticks = tuple((float(at), name) for at, name in enumerate(names))[::every]
    return Plot(
        "data-timeline",
        "File by file",
        Axis("current file", (-0.5, len(periods) - 0.5), ticks=ticks),
        change_axis(counts, [belief for *_, belief in known]),
        marks,
        caption="The change since the reference, with its 90% interval.",
    )
