"""The main picture: the data, the classifier, its rivals and the truth."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.caching import cached_job
from core.classifiers.model import Rivals
from core.detect.inspection import Inspection
from core.detect.study import Sampler, Study
from core.detect.views import Layers
from core.figures.detect.plane import Plane, axes, cloud, coordinates, plane, true_boundary
from core.figures.detect.view import CLOUD
from core.figures.palette import Ink
from core.figures.plot import Curve, Image, Mark, Plot, Points
from core.progress import Job
from core.worlds.world import Sample, Shift

_FAN, _TRAINING_SHOWN = 24, 450


@dataclass(frozen=True, eq=False)
class _Backdrop:
    plane: Plane
    margins: np.ndarray
    """(probes, k): the logits of the first k rivals."""
    confidence: Image
    field: Image
    fan: Curve
    classifier: Curve


def scene(
    fitted: Study,
    shift: Shift,
    seen: Inspection,
    layers: Layers,
    reveal: bool,
    words: tuple[str, str],
    *,
    deployed: bool = True,
) -> Job[Plot]:
    """The main plot. `seen` is the deployed batch, or a calibration round's if not `deployed`."""
    world, known, rivals = fitted.world, fitted.deployment.known, fitted.deployment.dpddm.rivals
    flat = world.columns == 2
    back = yield from _backdrop(fitted.sampler, rivals, world.no_shift if flat else shift)
    faint = 0.5 if deployed else 0.22
    shown = Sample(known.x, known.y)[:_TRAINING_SHOWN]
    training = cloud(world, shown, Ink.TRAINING, "Training", 4.5, opacity=faint)
    still: list[tuple[bool, list[Mark]]] = [
        (layers.confidence, [back.confidence]),
        (layers.field, [back.field]),
        (layers.training, training),
        (layers.fan, [back.fan]),
        (layers.classifier, [back.classifier]),
        (layers.boundary and reveal, [true_boundary(world, shift)]),
    ]
    marks = [mark for wanted, group in still if wanted for mark in group]
    rival, (x, y) = seen.ranked(layers.rank), coordinates(world, seen.batch.x)
    size = 8.5 if len(x) <= 120 else 6.0
    if layers.rival:
        line = yield from _boundary(back, seen.rivals, rival, seen.rivals is rivals)
        name = "Strongest rival" if layers.rank == 1 else "Marked rival"
        marks.append(Curve(line[0], line[1], ink=Ink.INFERENCE, width=2.6, label=name))
    if layers.deployed and deployed:
        marks += cloud(
            world, seen.batch, Ink.DEPLOYED, "Deployed", size, labelled=reveal, key=CLOUD
        )
    elif layers.deployed:
        marks += cloud(world, seen.batch, Ink.TRAINING, "This round", size, labelled=False)
    if layers.disputed or (layers.rival and not deployed):
        at = seen.disagreement[:, rival] > 0
        marks.append(_rings(x[at], y[at], 2.4 * size, Ink.INFERENCE, "Disputed"))
    if layers.mistakes and layers.deployed and reveal and deployed:
        at = fitted.model.predict(seen.batch.x) != seen.batch.y
        marks.append(_rings(x[at], y[at], 1.9 * size, Ink.ALARM, "Mistakes"))
    trend = "" if flat else " Lines are trends among the batch."
    caption, equal = words[1] + trend, world.equal_scales
    return Plot("scene", words[0], *axes(world), marks, caption=caption, equal_scales=equal)


def _rings(x: np.ndarray, y: np.ndarray, size: float, ink: Ink, label: str) -> Points:
    return Points(x, y, shape="ring", size=size, ink=ink, label=label)


@cached_job(2)
def _backdrop(sampler: Sampler, found: Rivals, shift: Shift) -> Job[_Backdrop]:
    grid, rivals = plane(sampler, shift), _prepared(found, sampler.world.columns)
    margins = (yield from rivals.margins(grid.probes)).astype(np.float32, copy=False)
    own, others = grid.logits(found.model), grid.spread(margins[:, :300])
    dissent = ((others > 0) != (own > 0)).mean(0)
    fan, line = grid.zero_lines(others[:_FAN]), grid.zero_lines(own[None])
    return _Backdrop(
        grid,
        margins,
        grid.image(np.tanh(np.abs(own) / 2), 1.0, Ink.SKY, 0.18, "Confident"),
        grid.image(dissent, 0.5, Ink.INFERENCE, 0.42, "Rivals"),
        Curve(fan[0], fan[1], ink=Ink.INFERENCE, width=1, opacity=0.3, label="Rivals"),
        Curve(line[0], line[1], width=2.4, label="Classifier"),
    )


@lru_cache(1)
def _prepared(rivals: Rivals, columns: int) -> Rivals:
    """The first rivals, as many as can be evaluated on the grid quickly."""
    # Above two dimensions the grid depends on the shift, so each drag recomputes it.
    most = _FAN if columns > 2 else 1000 if rivals.cheap else 200
    return rivals.select(np.arange(min(most, len(rivals))))


def _boundary(back: _Backdrop, rivals: Rivals, which: int, known: bool) -> Job[np.ndarray]:
    if known and which < back.margins.shape[1]:
        margins = back.margins[:, [which]]
    else:
        margins = yield from rivals.select(np.array([which])).margins(back.plane.probes)
    return back.plane.zero_lines(back.plane.spread(margins))
