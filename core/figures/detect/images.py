"""The pictures of a world whose rows are images: the images themselves, and their projection."""

from functools import lru_cache

import numpy as np

from core.detect.study import Sampler
from core.figures.detect.plane import axes, coordinates
from core.figures.palette import Ink
from core.figures.plot import Axis, Box, Image, Mark, Plot, PlotData, Points, Text
from core.worlds.world import Sample, World

_ACROSS, _DOWN = 8, 4
_TRAINING_SHOWN, _NUMBERED = 400, 50


def mosaic(x: np.ndarray, side: int, across: int, down: int, below: int = 1) -> np.ndarray:
    """The first images in a grid, with a pixel beside each and `below` under it, bottom up."""
    tiles = np.full((across * down, side + below, side + 1), np.nan)
    tiles[: len(x), :side, :side] = x[: across * down].reshape(-1, side, side)
    return np.block([list(row) for row in tiles.reshape(down, across, side + below, -1)])[::-1]


def image_grid(
    name: str,
    title: str,
    caption: str,
    world: World,
    batch: Sample,
    said: np.ndarray,
    mark_mistakes: bool,
    deployed: bool = True,
) -> Plot:
    """The batch's first images, each over the class that the model reads in it."""
    side, count = world.image_side, min(len(said), _ACROSS * _DOWN)
    pixels, ink = (
        mosaic(batch.x[:count], side, _ACROSS, _DOWN, 4),
        Ink.DEPLOYED if deployed else Ink.TRAINING,
    )
    (height, width), label = (
        pixels.shape,
        "Deployed, over its prediction" if deployed else "This round",
    )
    marks: list[Mark] = [
        Image(pixels, (0, width), (0, height), ink=ink, top=0.8, smooth=False, label=label)
    ]
    for place in range(count):
        row, column = divmod(place, _ACROSS)
        left, top = column * (side + 1), height - row * (side + 4)
        wrong, text = (
            mark_mistakes and said[place] != batch.y[place],
            world.class_names[said[place]],
        )
        if wrong:
            x, y = (left - 0.2, left + side + 0.2), (top - side - 3.5, top + 0.2)
            marks.append(Box(x, y, ink=Ink.ALARM, tint=None, width=1.6, radius=3, label="Mistakes"))
        shade = Ink.ALARM if wrong else Ink.TEXT
        marks.append(Text(left + side / 2, top - side - 1.7, text, ink=shade, bold=bool(wrong)))
    columns = [said[:count].tolist(), *([batch.y[:count].tolist()] * mark_mistakes)]
    return Plot(
        name,
        title,
        Axis("", (-1, width), ticks=()),
        Axis("", (0, height + 1), ticks=()),
        marks,
        caption=caption,
        equal_scales=True,
        data=PlotData(("prediction", "label")[: len(columns)], list(zip(*columns, strict=True))),
    )


def projection(sampler: Sampler, batch: Sample, reveal: bool) -> Plot:
    world, (x, y) = sampler.world, coordinates(sampler.world, batch)
    if reveal and len(x) <= _NUMBERED:
        names = [world.class_names[label] for label in batch.y]
        new: list[Mark] = [
            Points(x[:0], y[:0], ink=Ink.DEPLOYED, shape="diamond", label="Deployed")
        ]
        new += [
            Text(a, b, name, ink=Ink.DEPLOYED, bold=True)
            for a, b, name in zip(x, y, names, strict=True)
        ]
    else:
        new = [Points(x, y, ink=Ink.DEPLOYED, shape="diamond", label="Deployed")]
    return Plot(
        "projection",
        "In two dimensions",
        *axes(world),
        [*_backdrop(sampler), *new],
        caption="Blue digits mark training's clusters.",
        data=PlotData(tuple(axis.label for axis in axes(world)), np.column_stack([x, y]).tolist()),
    )


@lru_cache(1)
def _backdrop(sampler: Sampler) -> list[Mark]:
    world, training = sampler.world, sampler.training()[:_TRAINING_SHOWN]
    x, y = coordinates(world, training)
    middles = [
        Text(x[at].mean(), y[at].mean(), name, ink=Ink.TRAINING, size=20, bold=True)
        for label, name in enumerate(world.class_names)
        if (at := training.y == label).any()
    ]
    return [Points(x, y, ink=Ink.TRAINING, size=4, opacity=0.25, label="Training"), *middles]
