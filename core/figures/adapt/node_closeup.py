"""The Close-up tab for a node: its posterior under the fixed and the adapting model."""

import numpy as np

from core.adapt.inference.queries import Density, Marginal, marginals_in
from core.adapt.network import Discrete
from core.adapt.playback.result import Result
from core.adapt.simulation.sampling import column
from core.figures.adapt.closeup import HEIGHT, NAME, POINTS, named_rows
from core.figures.adapt.node_boxes import state_handle
from core.figures.adapt.scales import node_range, scaled_to_peak
from core.figures.adapt.wording import number
from core.figures.palette import Ink
from core.figures.plot import Axis, Band, Bars, Mark, Plot, Points, Rule


def node_plot(result: Result, name: str, reveal: bool) -> Plot:
    """A hidden node's posterior, or an observed one's value against what the rest predicts."""
    run, place = result.run, column(result.run.network, name)
    node, value = run.network[name], float(result.event[place])
    others = np.where(np.arange(len(result.event)) == place, np.nan, result.event)
    parts = run.model.parts
    adapting = marginals_in(parts, run.before.beliefs(run.model), others, only=[name])[0][name]
    fixed = marginals_in(parts, result.point_estimates, others, apart=True, only=[name])[0].get(
        name
    )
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
    return Axis("probability", (0, 1.06), percent=True), named_rows(list(node.states)), marks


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
                Band(
                    x,
                    0 * x,
                    scaled_to_peak(density.log_at(x)),
                    ink=shade,
                    opacity=0.55,
                    label=label,
                )
            )
    return axis, HEIGHT, marks if np.isnan(known) else [*marks, Rule(known, ink=ink, label=word)]
