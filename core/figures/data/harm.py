"""Pictures of the change in a model's loss: its intervals, and where it lies."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data.criterion import Yardstick
from core.data.findings import Findings
from core.estimation.belief import Belief, Harm
from core.figures.data import harm_words
from core.figures.data.harm_words import Units
from core.figures.palette import Ink
from core.figures.plot import (
    Axis,
    Band,
    Bars,
    Mark,
    Plot,
    PlotData,
    Points,
    Rule,
    Text,
)
from core.figures.stock import notice, row_axis
from core.phrases import short


def harm_plot(found: Findings, narrow: bool = False) -> Plot:
    """The estimate without labels, above the one with them, against what counts as harm.

    If `narrow`, it has few words, and the rows are named inside the plot.
    """
    harm, units = found.harm, Units(found.harm.yardstick)
    title = harm_words.headline(found)
    opening = found.rows.table.introduction, *harm_words.cautions(found)
    caption = " ".join([*opening, harm_words.evidence(found)]).strip()
    beliefs = [belief for belief in (harm.blind, harm.informed) if belief]
    x = change_axis(harm.yardstick, beliefs)
    rise, middle = units.factor * harm.yardstick.rise, sum(x.range) / 2
    zone = np.array([rise, x.range[1]]), np.full(2, -2.0), np.full(2, 1.0)
    marks: list[Mark] = [
        Band(*zone, ink=Ink.ALARM, opacity=0.09, label="Counts as harm"),
        Rule(0, ink=Ink.TRAINING, width=1.4, dash="dotted", label="No change"),
    ]
    labels = "Without labels", harm_words.basis(harm) if harm.informed else "With labels"
    absent = "No estimate", "None yet"
    rows = []
    for row, belief in enumerate((harm.blind, harm.informed)):
        if narrow:
            marks.append(Text(middle, 0.42 - row, labels[row], size=11.5))
        if belief is None:
            marks.append(Text(middle, -row, absent[row], ink=Ink.MUTED))
            continue
        ink = Ink.TRUTH if row and harm.complete else Ink.DEPLOYED if row else Ink.INFERENCE
        marks += _interval(belief, -row, ink, units, x, narrow)
        rows.append((labels[row], belief.before, belief.change, belief.low, belief.high))
    header = "basis", "loss on the reference", "change in loss", "low", "high"
    y = row_axis(labels)
    if narrow:
        title, caption, y = harm_words.verdict_word(harm), "", replace(y, ticks=())
    return Plot("data-harm", title, x, y, marks, caption=caption, data=PlotData(header, rows))


def change_axis(counts: Yardstick, beliefs: Sequence[Belief]) -> Axis:
    units = Units(counts)
    low = min([-counts.rise, *(belief.low for belief in beliefs)])
    high = max([2.5 * counts.rise, *(belief.high for belief in beliefs)])
    room = 0.08 * (high - low)
    label = f"{units.rise} in {units.noun}{', in points' * units.is_rate}"
    return Axis(label, (units.factor * (low - room), units.factor * (high + room)))


def _interval(
    belief: Belief, height: float, ink: Ink, units: Units, x: Axis, narrow: bool
) -> list[Mark]:
    low, change, high = (units.factor * v for v in (belief.low, belief.change, belief.high))
    at, across = np.array([height - 0.1]), sum(x.range) / 2 if narrow else change
    place = np.interp(across, x.range, (0, 1))
    text = f"{units.signed(belief.change)}  ({units.interval(belief)})"
    return [
        Bars(at, np.array([high - low]), 0.2, base=low, horizontal=True, ink=ink, opacity=0.35),
        Points(np.array([change]), at, ink=ink, shape="diamond", size=15),
        Text(
            across,
            height + 0.2,
            text,
            ink=ink,
            size=13,
            bold=True,
            align="left" if place < 0.25 else "right" if place > 0.75 else "center",
        ),
    ]


def where_plot(found: Findings) -> Plot:
    """The segments and columns that account for the change, each with its part in it."""
    harm, units = found.harm, Units(found.harm.yardstick)
    name, title = "data-where", f"Where the {units.rise} in {units.noun} lies"
    rows = [
        (f"{short(str(each), 70)}: {harm_words.segment_figures(harm, each)}", each.part, True)
        for each in harm.segments
    ]
    rows += [
        (f"The move in {short(c, 40)}, taken alone", part, False)
        for c, part in harm.columns.items()
    ]
    if not rows:
        if harm.verdict is Harm.NO_SIGN or not harm.belief or harm.belief.change <= 0:
            return notice(name, title, f"There is no {units.rise} to account for.")
        return notice(name, title, "No segment or column stands out from the rest.")
    parts, marks = units.factor * np.array([row[1] for row in rows]), []
    for label, ink, kind in (
        ("Segment", Ink.ALARM, True),
        ("Column; these overlap", Ink.DEPLOYED, False),
    ):
        if len(places := np.flatnonzero([row[2] == kind for row in rows])):
            bars = Bars(-1.0 * places, parts[places], 0.7, horizontal=True, ink=ink, label=label)
            marks.append(bars)
    reach = 3.6 * parts.max()
    texts = [
        Text(parts[place] + reach / 100, -place, row[0], align="left", size=11.5)
        for place, row in enumerate(rows)
    ]
    return Plot(
        name,
        title,
        Axis(f"part of the {units.rise}{', in points' * units.is_rate}", (0, reach)),
        Axis("", (0.4 - max(3, len(rows)), 0.6), ticks=()),
        [*marks, *texts],
        caption="Each was chosen on half of the rows, and is measured on the other half. Columns "
        "that move together share one part.",
        data=PlotData(("where", "part of the change in loss"), [row[:2] for row in rows]),
    )
