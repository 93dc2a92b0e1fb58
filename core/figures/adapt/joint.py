"""The joint posterior of two shifts, with any ridge that the data cannot narrow."""

import numpy as np

from core.adapt.posterior import Estimate, ridge_directions
from core.adapt.result import Result
from core.figures.adapt.closeup import empty_plot
from core.figures.adapt.scales import shift_axis
from core.figures.adapt.wording import listed
from core.figures.palette import Ink
from core.figures.plot import Curve, Mark, Plot, Points

NAME = "two-shifts"
SHOWN_DRAWS = 800


def pair_of(result: Result) -> tuple[Estimate, Estimate] | None:
    """The chosen shifts. By default the likeliest, with a rival on its ridge or the runner-up."""
    estimates, ranked = result.posterior.estimates, result.posterior.ranked()
    if len(ranked) < 2:
        return None
    names, ridge = result.settings.view.pair, result.posterior.ridge
    on_ridge = [e for e in ranked if ridge and e.shift in (*ridge.up, *ridge.down)]
    first = estimates.get(names[0]) or (on_ridge or ranked)[0]
    offsets, directions = result.run.model.parts.linear.offsets, ridge_directions(result.run.model)
    opposed = [
        estimates[shift.name]
        for direction in (directions if first.shift in offsets else ())
        for shift, step in zip(offsets, direction, strict=True)
        if step * direction[offsets.index(first.shift)] < 0
    ]
    return first, estimates.get(names[1]) or next(e for e in (*opposed, *ranked) if e is not first)


def joint_plot(result: Result, reveal: bool) -> Plot:
    if (pair := pair_of(result)) is None:
        return empty_plot(
            NAME, "This view needs two shifts", "The model holds all but one at zero."
        )
    across, up = pair
    x, y = (shift_axis(result.settings.network, e.shift, np.array([e.low, e.high])) for e in pair)
    few = np.random.default_rng(0).permutation(len(across.draws))[:SHOWN_DRAWS]
    marks: list[Mark] = [
        Points(
            across.draws[few],
            up.draws[few],
            ink=Ink.INFERENCE,
            opacity=0.3,
            size=6,
            label="posterior draws",
        )
    ]
    names = f"{across.shift.symbol} and {up.shift.symbol}"

    if (direction := _ridge_through(result, across, up)) is not None:
        offsets = result.run.model.parts.linear.offsets
        step = direction[[offsets.index(estimate.shift) for estimate in pair]]
        line = np.array([across.mean, up.mean]) + np.outer([-1, 1], step) * (
            x.range[1] - x.range[0]
        ) / abs(step[0])
        marks.insert(
            0,
            Curve(
                *line.T, ink=Ink.SHIFT, width=9, opacity=0.3, label="ridge: all fit the data alike"
            ),
        )
        others = [
            s.symbol
            for s, d in zip(offsets, direction, strict=True)
            if d and s not in (across.shift, up.shift)
        ]
        title = f"{names} lie on a ridge: the data cannot say where along it"
        along = f", with {listed(others)} in step," if others else ""
        caption = (
            f"Moving along the ridge{along} changes nothing observable. "
            "Only the prior chooses a place on it."
        )
    else:
        spread = across.draws.std() * up.draws.std()
        r = np.cov(across.draws, up.draws, bias=True)[0, 1] / spread if spread > 1e-12 else 0.0
        tie = (
            "are estimated almost independently"
            if abs(r) < 0.3
            else "are entangled: their estimates move together"
            if r > 0
            else "are entangled: each can stand in for the other"
        )
        title, caption = (
            f"{names} {tie}",
            f"Their posterior correlation is {r:.2f}. A draw at no shift lies on an axis.".replace(
                "-", "−"
            ),
        )
    if reveal and result.truth:
        truth = (np.array([result.truth[estimate.shift.name]]) for estimate in pair)
        marks.append(Points(*truth, ink=Ink.TRUTH, shape="ring", size=16, label="truth"))
    return Plot(NAME, title, x, y, marks, caption=caption)


def _ridge_through(result: Result, first: Estimate, second: Estimate) -> np.ndarray | None:
    offsets = result.run.model.parts.linear.offsets
    if first is second or first.shift not in offsets or second.shift not in offsets:
        return None
    both = [offsets.index(first.shift), offsets.index(second.shift)]
    return next((d for d in ridge_directions(result.run.model) if d[both].all()), None)
