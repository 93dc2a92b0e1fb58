"""The main picture: the data, the model, its rivals and the truth."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.caching import cached_job
from core.classifiers.model import Model, Rivals, class_logits, softmax
from core.detect.inspection import Inspection
from core.detect.study import Sampler, Study
from core.detect.views import Layers
from core.figures.detect.images import image_grid
from core.figures.detect.plane import (
    Plane,
    axes,
    cloud,
    coordinates,
    model_line,
    plane,
    true_boundary,
)
from core.figures.detect.view import CLOUD
from core.figures.palette import Ink
from core.figures.plot import Curve, Mark, Plot, Points
from core.progress import Job
from core.worlds.world import Sample, Shift

_FAN, _FAN_POINTS, _TRAINING_SHOWN = 24, 5000, 300


@dataclass(frozen=True, eq=False)
class Shown:
    """A batch in the picture: the deployed one, or a calibration round's."""

    shift: Shift
    batch: Sample
    seen: Inspection | None
    """None if the model has no rivals."""
    deployed: bool = True


@dataclass(frozen=True, eq=False)
class _Dissent:
    plane: Plane
    logits: np.ndarray
    """(probes, k, O): those of the first k rivals."""
    field: Mark
    fan: Mark


def scene(
    fitted: Study, shown: Shown, layers: Layers, reveal: bool, words: tuple[str, str]
) -> Job[Plot]:
    world, seen, deployed = fitted.world, shown.seen, shown.deployed
    if world.image_side:
        said = fitted.model.predict(shown.batch.x)
        return image_grid(
            "scene", *words, world, shown.batch, said, reveal and layers.mistakes, deployed
        )
    flat = world.columns <= 2
    anchor, rivalled = world.no_shift if flat else shown.shift, seen is not None
    marks: list[Mark] = []
    if layers.confidence and world.classes:
        marks.append(_confidence(fitted.sampler, fitted.model, anchor))
    if seen:
        rivals = fitted.deployment.with_rivals.rivals
        dissent = yield from _dissent(fitted.sampler, rivals, anchor)
        marks += [dissent.field] * layers.field
    marks += _training(fitted.sampler, 0.6 if deployed else 0.22) * layers.training
    marks += [dissent.fan] if rivalled and layers.fan else []
    marks += [_own_line(fitted.sampler, fitted.model, anchor)] * layers.classifier
    marks += [true_boundary(world, shown.shift)] if layers.boundary and reveal else []
    if seen and layers.rival:
        which = seen.ranked(layers.rank)
        line = yield from _boundary(dissent, seen.rivals, which, seen.rivals is rivals)
        name = "Strongest rival" if layers.rank == 1 else "Marked rival"
        marks.append(Curve(line[0], line[1], ink=Ink.INFERENCE, width=2.6, label=name))
    marks += _batch(fitted, shown, layers, reveal)
    caption = words[1] + " Lines are trends among the batch." * (not flat)
    return Plot(
        "scene", words[0], *axes(world), marks, caption=caption, equal_scales=world.equal_scales
    )


def _batch(fitted: Study, shown: Shown, layers: Layers, reveal: bool) -> list[Mark]:
    world, batch, seen, deployed = fitted.world, shown.batch, shown.seen, shown.deployed
    (x, y), size, marks = coordinates(world, batch), 10.0 if len(batch.y) <= 120 else 7.0, []
    if layers.deployed and deployed:
        name = "Deployed" if reveal or world.classes else "Deployed x"
        marks += cloud(world, batch, Ink.DEPLOYED, name, size, labelled=reveal, key=CLOUD)
    elif layers.deployed:
        marks += cloud(world, batch, Ink.TRAINING, "This round", size, labelled=False)
    if seen and (layers.disputed or (layers.rival and not deployed)):
        at = seen.disagreement[:, seen.ranked(layers.rank)] > 0
        marks.append(
            Points(x[at], y[at], shape="ring", size=2.3 * size, ink=Ink.INFERENCE, label="Disputed")
        )
    if layers.mistakes and layers.deployed and reveal and deployed and world.classes:
        at = fitted.model.predict(batch.x) != batch.y
        marks.append(
            Points(x[at], y[at], shape="ring", size=1.8 * size, ink=Ink.ALARM, label="Mistakes")
        )
    return marks


@lru_cache(2)
def _training(sampler: Sampler, opacity: float) -> list[Mark]:
    points = sampler.training()[:_TRAINING_SHOWN]
    return cloud(sampler.world, points, Ink.TRAINING, "Training", 7, opacity=opacity)


@lru_cache(2)
def _own_line(sampler: Sampler, model: Model, shift: Shift) -> Mark:
    x, y = model_line(sampler, shift, model)
    return Curve(x, y, width=2.4, label="Classifier" if sampler.world.classes else "Model")


@lru_cache(2)
def _confidence(sampler: Sampler, model: Model, shift: Shift) -> Mark:
    grid, classes = plane(sampler, shift), sampler.world.classes
    logits = grid.spread(model.logits(grid.probes))
    sure = softmax(class_logits(logits.reshape(len(logits), -1).T)).max(1).reshape(logits.shape[1:])
    return grid.image((classes * sure - 1) / (classes - 1), 1.0, Ink.SKY, 0.18, "Confident")


@cached_job(4)
def _dissent(sampler: Sampler, found: Rivals, shift: Shift) -> Job[_Dissent]:
    grid, rivals = plane(sampler, shift), _prepared(found, sampler.world.columns)
    logits = (yield from rivals.all_logits(grid.probes)).astype(np.float32, copy=False)
    own = grid.classes(found.model.logits(grid.probes)[:, None])
    share, fan = (grid.classes(logits[:, :300]) != own).mean(0), grid.boundaries(logits[:, :_FAN])
    if fan.shape[1] > _FAN_POINTS:  # Winding boundaries would bury the data, so draw fewer.
        fan = grid.boundaries(logits[:, : max(3, _FAN * _FAN_POINTS // fan.shape[1])])
    return _Dissent(
        grid,
        logits,
        grid.image(share, 0.5, Ink.INFERENCE, 0.42, "Rivals"),
        Curve(fan[0], fan[1], ink=Ink.INFERENCE, width=1, opacity=0.3, label="Rivals"),
    )


@lru_cache(2)
def _prepared(rivals: Rivals, columns: int) -> Rivals:
    """The first rivals, as many as can be evaluated on the grid quickly."""
    # Above two dimensions the grid depends on the shift, so each drag recomputes it.
    most = _FAN if columns > 2 else 1000 if rivals.cheap else 200
    return rivals.select(np.arange(min(most, len(rivals))))


def _boundary(dissent: _Dissent, rivals: Rivals, which: int, known: bool) -> Job[np.ndarray]:
    if known and which < dissent.logits.shape[1]:
        logits = dissent.logits[:, [which]]
    else:
        logits = yield from rivals.select(np.array([which])).all_logits(dissent.plane.probes)
    return dissent.plane.boundaries(logits)
