"""One node or one Δ node, large."""

from math import ceil

import numpy as np

from core.adapt.network import Discrete
from core.adapt.posterior import Estimate, prior_if_shifted
from core.adapt.queries import Density, Marginal, marginals_in
from core.adapt.result import Result
from core.adapt.simulation import column
from core.figures.adapt.node_boxes import state_handle
from core.figures.adapt.scales import clipped, node_range, peaked, plotted, shift_axis, silhouette
from core.figures.adapt.wording import interval, number, size_text
from core.figures.palette import Ink
from core.figures.plot import Axis, Band, Bars, Curve, Mark, Plot, Points, Rule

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
            silhouette(plotted(shift, estimate.draws), axis.range, POINTS, blur=0.6),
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
    tables, (world, _) = result.run.model.parts.tables, result.last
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
    if reveal and world:
        marks.append(
            Points(
                world.cells[span, 0][shown], at, ink=Ink.TRUTH, shape="ring", size=13, label="truth"
            )
        )
    return Axis("probability", (0, 1.03), percent=True), _rows([names[i] for i in shown]), marks


def _rows(names: list[str]) -> Axis:
    """Of many rows, only some are named."""
    ticks = tuple((-float(i), clipped(name, 320, 12)) for i, name in enumerate(names))
    ticks = ticks[:: ceil(len(names) / MOST_NAMED)]
    return Axis("", (0.4 - len(names), 0.6), ticks=ticks)


def node_plot(result: Result, name: str, reveal: bool) -> Plot:
    """A hidden node's posterior, or an observed one's value against what the rest predicts."""
    run, place = result.run, column(result.run.network, name)
    node, value = run.network[name], float(result.event[place])
    others = np.where(np.arange(len(result.event)) == place, np.nan, result.event)
    parts = run.model.parts
    adapting = marginals_in(parts, run.before.beliefs(run.model), others, only=[name])[0][name]
    fixed = marginals_in(parts, result.sure_models, others, apart=True, only=[name])[0].get(name)
    known = (value, Ink.TRAINING, "observed")
    if np.isnan(value):
        known = (result.true_values(reveal)[place], Ink.TRUTH, "truth")

    if isinstance(node, Discrete) and isinstance(adapting, np.ndarray):
        drawing = _states(node, adapting, fixed, *known)
        belief = f"{node.states[adapting.argmax()]} at {adapting.max():.0%}"
        reading = "" if np.isnan(value) else node.states[int(value)]
        caption = "Click a state to set or retract it as evidence."
    else:
        assert isinstance(adapting, Density)
        drawing = _densities(
            Axis(name, node_range(result.settings.network, name)), adapting, fixed, *known
        )
        belief = f"{number(adapting.centre)} ± {number(adapting.sd)}"
        reading = "" if np.isnan(value) else number(value)
        caption = "The fixed model allows for no shifts. Each curve is scaled to its own peak."
    title = (
        f"{node.called} reads {reading}, where the other nodes suggest {belief}"
        if reading
        else f"{node.called} is {belief}"
    )
    return Plot(NAME, title, *drawing, caption=caption)


def _states(
    node: Discrete, adapting: np.ndarray, fixed: Marginal | None, known: float, ink: Ink, word: str
) -> tuple[Axis, Axis, list[Mark]]:
    at = -np.arange(len(adapting), dtype=float)
    marks: list[Mark] = [
        Bars(at + 0.17, adapting, 0.32, horizontal=True, ink=Ink.INFERENCE, label="adapting model")
    ]
    if isinstance(fixed, np.ndarray):
        marks.append(
            Bars(
                at - 0.17,
                fixed,
                0.32,
                horizontal=True,
                ink=Ink.MUTED,
                opacity=0.5,
                label="fixed model",
            )
        )
    if not np.isnan(known):
        marks.append(
            Points(
                np.array([1.03]), np.array([-known]), ink=ink, shape="diamond", size=13, label=word
            )
        )
    marks += [
        state_handle(node, i, (0, 1), (y - 0.45, y + 0.45)) for i, y in enumerate(at.tolist())
    ]
    return Axis("probability", (0, 1.06), percent=True), _rows(list(node.states)), marks


def _densities(
    axis: Axis, adapting: Density, fixed: Marginal | None, known: float, ink: Ink, word: str
) -> tuple[Axis, Axis, list[Mark]]:
    held = np.array(
        [*axis.range, adapting.centre - 3 * adapting.sd, adapting.centre + 3 * adapting.sd, known]
    )
    axis = Axis(axis.label, (float(np.nanmin(held)), float(np.nanmax(held))))
    x, marks = np.linspace(*axis.range, POINTS), list[Mark]()
    for density, shade, label in (
        (fixed, Ink.MUTED, "fixed model"),
        (adapting, Ink.INFERENCE, "adapting model"),
    ):
        if isinstance(density, Density):
            marks.append(
                Band(x, 0 * x, peaked(density.log_at(x)), ink=shade, opacity=0.55, label=label)
            )
    return axis, HEIGHT, marks if np.isnan(known) else [*marks, Rule(known, ink=ink, label=word)]


def empty_plot(name: str, title: str, caption: str) -> Plot:
    blank = Axis("", (0, 1), ticks=())
    return Plot(name, title, blank, blank, [], caption=caption, diagram=True)
