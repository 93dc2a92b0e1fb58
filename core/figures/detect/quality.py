"""The paper's Figures 7 and 8: the data, and D-PDDM with classifiers of different quality."""

import numpy as np

from core.detect.settings import Experiment
from core.detect.sweeps import Survey, along, survey
from core.figures.detect.curves import RATE, level_rule, rate_marks, slider_axis
from core.figures.detect.plane import axes, cloud, true_boundary
from core.figures.detect.view import Panel
from core.figures.palette import Ink
from core.figures.plot import Axis, Dash, Plot, Rule
from core.monitoring import DPDDM
from core.progress import Job, stage
from core.streams import stream
from core.worlds.sine import CENTRE, Sine, SineShift
from core.worlds.world import Draws

_QUALITIES: dict[int, tuple[Ink, Dash]] = {
    2000: (Ink.INFERENCE, "solid"),
    1000: (Ink.SKY, "dashdot"),
    300: (Ink.PINK, "dotted"),
    25: (Ink.BROWN, "solid"),
}
"""Training sizes, and how each is drawn."""
_GAPS = Sine.harmless.curve
_FORWARD = [zeta for zeta in Sine.harmful.curve if 0 <= zeta <= 4.5]
_TRIALS = 200
_NOTE = (
    "The paper's experiment: a better classifier makes D-PDDM better. These learned from {} points."
)


def paper_figures(seed: int = 0) -> Job[list[Plot]]:
    return list((yield from stage(quality_panel(Experiment(seed=seed), True))).plots)


def quality_panel(experiment: Experiment, reveal: bool) -> Job[Panel]:
    """Figures 7 and 8, always with the sine data and the neural network, whatever is chosen."""
    experiment, cells = experiment.changed({"data.kind": "sine", "classifier.kind": "mlp"}), []
    assert isinstance(experiment.data, Sine) and isinstance(experiment.shift, SineShift)
    for size in _QUALITIES:
        still = experiment.unshifted().changed({"data.size": size, "classifier.tune": False})
        cells += along(still, "shift.gap", _GAPS) + along(still, "shift.zeta", _FORWARD)
    data = _figure_7(experiment.shift, experiment.data.overlap, experiment.seed, reveal)
    level = level_rule(experiment.test.alpha)

    def panel(found: Survey) -> Panel:
        harmless, harmful, each = [level], [level], len(cells) // len(_QUALITIES)
        for index, style in enumerate(_QUALITIES.values()):
            own = found[index * each : (index + 1) * each]
            if np.isfinite(own.errors[0]):
                label, cut = f"ε_f {own.errors[0]:.1%}", len(_GAPS)
                harmless += rate_marks(np.array(_GAPS), own[:cut].rates(DPDDM), label, *style)
                harmful += rate_marks(np.array(_FORWARD), own[cut:].rates(DPDDM), label, *style)
        caption = f"D-PDDM's alarms on {_TRIALS} batches a point. ε_f is the classifier's error."
        gap, zeta = slider_axis(experiment, "shift.gap"), Axis("ζ", (-0.05, _FORWARD[-1] + 0.05))
        plots = [
            data,
            Plot(
                "figure-8a", "8a. False alarms, harmless gap", gap, RATE, harmless, caption=caption
            ),
            Plot("figure-8b", "8b. Alarms, sliding away", zeta, RATE, harmful, caption=caption),
        ]
        return Panel(_NOTE.format(", ".join(map(str, _QUALITIES))), plots)

    return panel((yield from stage(survey(cells, [DPDDM], _TRIALS), show=panel)))


def _figure_7(shift: SineShift, overlap: float, seed: int, reveal: bool) -> Plot:
    marks, world = [], Sine(overlap=overlap)
    for name, moved, ink in (("P", SineShift(), Ink.TRAINING), ("Q", shift, Ink.DEPLOYED)):
        points = world.place(Draws.make(300, *world.draws_per_point, stream(seed, name)), moved)
        marks += cloud(world, points, ink, name, 4.5, opacity=0.6, labelled=reveal or name == "P")
        marks.append(
            Rule(CENTRE + moved.zeta, ink=ink, width=1, dash="dotted", note=f"μ of {name}")
        )
    ends = sorted((CENTRE, CENTRE + shift.zeta))
    x, y = Axis("x₁", (ends[0] - 3.6, ends[1] + 3.6)), axes(world)[1]
    caption = "Triangles are class + and rings class −. Q's mean lies ζ from P's."
    if reveal:
        marks.append(true_boundary(world, shift))
    return Plot("figure-7", "7. The data in two dimensions", x, y, marks, caption=caption)
