"""The joint posterior of two shifts, with any unidentifiable direction (ridge) drawn in."""

import numpy as np

from core.adapt.inference.posterior import Estimate, ridges_of
from core.adapt.network.shifts import ShiftVariable
from core.adapt.playback.result import Result
from core.figures.adapt.scales import plotted, shift_axis
from core.figures.palette import Ink
from core.figures.plot import Axis, Curve, Mark, Plot, Points
from core.figures.stock import notice
from core.phrases import listed, with_minus

NAME = "two-shifts"
SHOWN_DRAWS = 800
WEAK_CORRELATION = 0.3
Pair = tuple[Estimate, Estimate]


def pair_of(result: Result) -> Pair | None:
    """The two chosen shifts, or None if fewer are free.

    By default the likeliest, and one that trades off against it on a ridge or else the next.
    """
    estimates, ranked = result.posterior.estimates, result.posterior.ranked()
    if len(ranked) < 2:
        return None
    names, ridge = result.settings.view.pair, result.posterior.ridge
    on_ridge = [e for e in ranked if ridge and e.shift in (*ridge.up, *ridge.down)]
    first = estimates.get(names[0]) or (on_ridge or ranked)[0]
    opposed = [
        estimates[shift.name]
        for steps in ridges_of(result.run.model)
        for shift, step in steps.items()
        if step * steps.get(first.shift, 0) < 0
    ]
    return first, estimates.get(names[1]) or next(e for e in (*opposed, *ranked) if e is not first)


def joint_plot(result: Result, reveal: bool) -> Plot:
    if (pair := pair_of(result)) is None:
        return notice(NAME, "This view needs two shifts", "The model leaves fewer than two free.")
    x, y = (shift_axis(result.settings.network, e.shift, np.array([e.low, e.high])) for e in pair)
    few = np.random.default_rng(0).permutation(len(pair[0].draws))[:SHOWN_DRAWS]
    draws = (plotted(estimate.shift, estimate.draws[few]) for estimate in pair)
    marks: list[Mark] = [
        Points(*draws, ink=Ink.INFERENCE, opacity=0.3, size=6, label="posterior draws")
    ]
    if ridge := _ridge_through(result, *pair):
        marks.insert(0, _ridge_line(ridge, pair, x))
    if reveal and result.truth:
        truth = (plotted(e.shift, np.array([result.truth[e.shift.name]])) for e in pair)
        marks.append(Points(*truth, ink=Ink.TRUTH, shape="ring", size=16, label="truth"))
    names = " and ".join(estimate.shift.symbol for estimate in pair)
    finding, caption = _of_a_ridge(ridge, pair) if ridge else _of_a_correlation(*pair)
    return Plot(NAME, f"{names} {finding}", x, y, marks, caption=caption)


def _ridge_line(ridge: dict[ShiftVariable, float], pair: Pair, x: Axis) -> Curve:
    reach = np.array([-1, 1]) * (x.range[1] - x.range[0]) / ridge[pair[0].shift]
    ends = (estimate.mean + reach * ridge[estimate.shift] for estimate in pair)
    return Curve(*ends, ink=Ink.SHIFT, width=9, opacity=0.3, label="ridge: all fit the data alike")


def _of_a_ridge(ridge: dict[ShiftVariable, float], pair: Pair) -> tuple[str, str]:
    others = [shift.symbol for shift in ridge if shift not in (pair[0].shift, pair[1].shift)]
    along = f", with {listed(others)} in step," if others else ""
    return (
        "lie on a ridge: the data cannot say where along it",
        f"Moving along the ridge{along} changes nothing observable. Only the prior picks a place.",
    )


def _of_a_correlation(first: Estimate, second: Estimate) -> tuple[str, str]:
    spread = first.draws.std() * second.draws.std()
    r = np.cov(first.draws, second.draws, bias=True)[0, 1] / spread if spread > 1e-12 else 0.0
    caption = with_minus(f"Their posterior correlation is {round(r, 2) + 0.0:.2f}.")
    if abs(r) < WEAK_CORRELATION:
        return "are estimated almost independently", caption
    if r > 0:
        return "are entangled: their estimates move together", caption
    return "are entangled: each can stand in for the other", caption


def _ridge_through(result: Result, first: Estimate, second: Estimate) -> dict[ShiftVariable, float]:
    """The direction of a ridge that involves both shifts. Empty if there is none."""
    ridges = ridges_of(result.run.model) if first is not second else []
    return next((ridge for ridge in ridges if {first.shift, second.shift} <= ridge.keys()), {})
