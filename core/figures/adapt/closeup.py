"""The Close-up tab for a shift: its prior, posterior and true value."""

from math import ceil

import numpy as np

from core.adapt.inference.posterior import Estimate, prior_if_shifted
from core.adapt.network import Discrete
from core.adapt.playback.result import Result
from core.figures.adapt.scales import clipped, plotted, shift_axis, smoothed_histogram
from core.figures.adapt.wording import interval, size_text
from core.figures.palette import Ink
from core.figures.plot import Axis, Band, Bars, Curve, Mark, Plot, Points, Rule
from core.figures.stock import row_axis

NAME = "close-up"
HEIGHT = Axis("relative density", (0, 1.08), ticks=())
MOST_CELLS = 12
MOST_NAMED = 16
POINTS = 400


def shift_plot(result: Result, estimate: Estimate, reveal: bool) -> Plot:
    shift, sparse = estimate.shift, result.run.model.sparse
    chance = (
        "has shifted" if sparse else f"exceeds {size_text(estimate, estimate.relevant).lstrip('+')}"
    )
    hedge = " Hidden states are involved, so this may rest on the prior." * estimate.tentative
    caption = (
        f"90% interval {interval(estimate)}. "
        f"The probability that it {chance} is {estimate.p_shifted:.0%}.{hedge}"
    )
    node = result.run.network[shift.node]
    if isinstance(node, Discrete):
        title = f"{shift.symbol}: about {size_text(estimate)} of this table's probability has moved"
        return Plot(NAME, title, *_table(result, node, reveal), caption=caption)

    axis = shift_axis(result.settings.network, shift, np.array([estimate.low, estimate.high]))
    x, floor = np.linspace(*axis.range, POINTS), np.zeros(POINTS)
    prior = prior_if_shifted(result.run.model).estimates[shift.name].draws
    wide = np.exp(-0.5 * (x / plotted(shift, prior).std()) ** 2)
    marks: list[Mark] = [
        Band(
            x,
            floor,
            0.4 * wide,
            ink=Ink.MUTED,
            opacity=0.25,
            label="prior, if it shifts" if sparse else "prior",
        ),
        Band(
            x,
            floor,
            smoothed_histogram(plotted(shift, estimate.draws), axis.range, POINTS, blur=0.6),
            ink=Ink.SHIFT,
            opacity=0.85,
            label="posterior",
        ),
    ]
    if reveal and shift.name in result.truth:
        marks.append(
            Rule(float(plotted(shift, result.truth[shift.name])), ink=Ink.TRUTH, label="truth")
        )
    return Plot(
        NAME, f"{shift.symbol} is about {size_text(estimate)}", axis, HEIGHT, marks, caption=caption
    )


def _table(result: Result, node: Discrete, reveal: bool) -> tuple[Axis, Axis, list[Mark]]:
    """Each cell's posterior, or in a large table those that have moved most."""
    tables, (true_shifts, _) = result.run.model.parts.tables, result.last
    span = tables.span(node.name)
    draws, nominal = result.posterior.cells[span], tables.nominal[span]
    shown = np.sort(np.argsort(-np.abs(draws.mean(axis=1) - nominal), kind="stable")[:MOST_CELLS])
    names = [
        f"{state} given {', '.join(given)}" if given else state
        for given in result.run.network.rows(node)
        for state in node.states
    ]
    at = -np.arange(len(shown), dtype=float)
    low, high = np.quantile(draws[shown], [0.05, 0.95], axis=1)
    lines = np.column_stack([low, high, low * np.nan]).ravel(), np.repeat(at, 3)
    marks: list[Mark] = [
        Bars(
            at,
            nominal[shown],
            0.7,
            horizontal=True,
            ink=Ink.MUTED,
            opacity=0.25,
            label="the model's table",
        ),
        Curve(*lines, ink=Ink.SHIFT, width=3, label="posterior, 90% interval"),
        Points(
            draws[shown].mean(axis=1), at, ink=Ink.SHIFT, size=10, label="posterior, 90% interval"
        ),
    ]
    if reveal and true_shifts:
        marks.append(
            Points(
                true_shifts.cells[span, 0][shown],
                at,
                ink=Ink.TRUTH,
                shape="ring",
                size=13,
                label="truth",
            )
        )
    return (
        Axis("probability", (0, 1.03), percent=True),
        named_rows([names[i] for i in shown]),
        marks,
    )


def named_rows(names: list[str]) -> Axis:
    """An axis with a row for each name, and at most `MOST_NAMED` labels."""
    return row_axis((clipped(name, 320, 12) for name in names), ceil(len(names) / MOST_NAMED))
