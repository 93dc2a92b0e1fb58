"""The paper's Fig. 2: a node's prior given its causes, against the likelihood of its effects."""

from math import ceil

import numpy as np

from core.adapt.inference.queries import Density, Marginal, Sides, two_sides
from core.adapt.network import Discrete, Network
from core.adapt.playback.result import Result
from core.figures.adapt.scales import clipped, node_range, scaled_to_peak
from core.figures.palette import Ink
from core.figures.plot import Axis, Band, Bars, Curve, Mark, Plot

POINTS = 200
MOST_NAMED = 8
VISIBLE_CHANGE = 0.25


def node_to_compare(network: Network, near: str) -> str:
    """The first of `near` and its parents that is hidden and has children, or else the target."""
    parents = {parent for node in network.nodes for parent in node.parents}
    found = (name for name in (near, *network[near].parents) if name in parents)
    return next((name for name in found if not network[name].observed), network.target)


def conflict_plot(result: Result, near: str) -> Plot:
    network = result.settings.network
    node = network[node_to_compare(network, near)]
    fixed, corrected = two_sides(
        result.run.model.parts, result.point_estimates, result.event, node.name
    )
    if isinstance(node, Discrete):
        x = np.arange(len(node.states), dtype=float)
        named = x[:: ceil(len(x) / MOST_NAMED)].tolist()
        ticks = tuple((at, clipped(node.states[int(at)], 240 / len(named), 12)) for at in named)
        axis = Axis(node.name, (-0.5, len(x) - 0.5), ticks=ticks)
    else:
        axis = Axis(node.name, node_range(network, node.name))
        x = np.linspace(*axis.range, POINTS)

    if not result.posterior.estimates:  # Nothing may shift, so nothing is corrected.
        corrected = None
    series = []
    if fixed:
        series.append((_causes(fixed, x), Ink.TRAINING, "causes"))
        series.append((_effects(fixed, x), Ink.MUTED, "raw effects"))
    if corrected:
        series.append((_effects(corrected, x), Ink.INFERENCE, "corrected"))
    marks: list[Mark] = [
        Bars(x + 0.27 * (i - 1), heights, 0.25, ink=ink, opacity=0.75, label=label)
        if isinstance(node, Discrete)
        else Band(x, 0 * x, heights, ink=ink, opacity=0.5, label=label)
        for i, (heights, ink, label) in enumerate(series)
    ]
    if fixed and corrected and not isinstance(node, Discrete):
        moved = _causes(corrected, x)
        if np.abs(moved - series[0][0]).max() > VISIBLE_CHANGE:
            marks.append(
                Curve(
                    x,
                    moved,
                    ink=Ink.INFERENCE,
                    dash="dotted",
                    label="corrected causes",
                    legend=False,
                )
            )
    dotted = any(isinstance(mark, Curve) for mark in marks)
    return Plot(
        "two-sides",
        f"What each side says about {node.name}",
        axis,
        Axis("", (0, 1.08), ticks=()),
        marks,
        caption="In the last event: the belief from its causes, and the likelihood from its "
        f"effects{', raw and corrected for shifts' * bool(corrected)}."
        + " The dotted line is the causes' side, corrected."
        * dotted,
    )


def _log(belief: Marginal, x: np.ndarray) -> np.ndarray:
    return belief.log_at(x) if isinstance(belief, Density) else np.log(belief + 1e-300)


def _causes(sides: Sides, x: np.ndarray) -> np.ndarray:
    return scaled_to_peak(_log(sides.causes, x))


def _effects(sides: Sides, x: np.ndarray) -> np.ndarray:
    """The likelihood P(ε_ch | v) ∝ P(v | ε) / P(v | ε_pa) at v = x, scaled to a peak of 1."""
    ruled_out = isinstance(sides.causes, np.ndarray) and sides.causes == 0
    heights = scaled_to_peak(
        np.where(ruled_out, -np.inf, _log(sides.both, x) - _log(sides.causes, x))
    )
    # With no evidence downstream it is flat, and would only hide the rest.
    return heights * (heights.min() < 0.999)
