"""Pictures of a world that need no model: its thumbnail, and a painting as it is painted."""

import numpy as np

from core.detect.study import Sampler
from core.figures.detect.images import mosaic
from core.figures.detect.plane import CLASS_LOOKS, axes, cloud, fitted_axes, true_boundary
from core.figures.palette import Ink
from core.figures.plot import Axis, Image, Mark, Plot, Points
from core.worlds import WORLDS
from core.worlds.painted import Painted, PaintedShift
from core.worlds.world import World

_SIDES = (Ink.TRAINING, "Training"), (Ink.DEPLOYED, "Deployed")


def thumbnails() -> dict[str, Plot]:
    return {kind: thumbnail(world.parse({})) for kind, world in WORLDS.items()}


def thumbnail(world: World) -> Plot:
    """Training points, and deployed ones under the world's first case."""
    sampler, shifts = (
        Sampler(world, 0),
        (world.no_shift, world.no_shift.changed(dict(world.cases[:1]))),
    )
    samples = [
        sampler.sample(shift, 70, name) for shift, (_, name) in zip(shifts, _SIDES, strict=True)
    ]
    x, y = fitted_axes(world, *samples)
    marks: list[Mark] = [true_boundary(world, world.no_shift)]
    for row, (sample, (ink, name)) in enumerate(zip(samples, _SIDES, strict=True)):
        if world.image_side:
            pixels = mosaic(sample.x, world.image_side, 4, 1)
            marks.append(Image(pixels, (0, 4), (1 - row, 2 - row), ink=ink, smooth=False))
            x, y = Axis("", (-0.1, 4)), Axis("", (-0.1, 2.2))
        else:
            marks += cloud(world, sample, ink, name, 5, opacity=0.85)
    return Plot("thumbnail", world.label, x, y, marks)


def painting(world: Painted, shift: PaintedShift, title: str) -> Plot:
    """Every dab, large: it takes no training, so it can follow the brush."""
    marks: list[Mark] = []
    paintings = (world.dabs, (0, 0)), (world.deployed(shift), (shift.move, shift.lift))
    for (dabs, offset), (ink, name) in zip(paintings, _SIDES, strict=True):
        table = np.reshape(dabs, (-1, 3))
        for own, (shape, hollow, growth) in enumerate(CLASS_LOOKS[: world.classes]):
            x, y = (table[table[:, 2] == own, :2] + offset).T
            size = growth * (17 if ink is Ink.TRAINING else 10)
            marks.append(
                Points(
                    x, y, shape=shape, hollow=hollow, size=size, ink=ink, opacity=0.7, label=name
                )
            )
    caption = "Each mark is a dab: a small cloud of points.\nChoose a brush, and drag here."
    return Plot("scene", title, *axes(world), marks, caption=caption, equal_scales=True)
