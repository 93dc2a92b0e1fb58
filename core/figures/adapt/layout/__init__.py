"""Where the boxes and arrows of a network's diagram go, for a view twice as wide as tall.

Boxes stand in rows with parents above children, or in columns where that makes them much larger.
An arrow that passes a row has a lane of its own between that row's boxes.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from core.figures.adapt.layout.geometry import draw
from core.figures.adapt.layout.layers import folded
from core.figures.adapt.layout.plan import Edge, Plan, hang
from core.figures.adapt.layout.routes import Obstacles, Point

Sizes: TypeAlias = tuple[tuple[str, float, float], ...]
"""Each box's key, width and height."""
Routes: TypeAlias = dict[Edge, tuple[Point, ...]]
"""Each arrow's start, corners and tip."""
Drawing: TypeAlias = tuple[dict[str, Point], Routes]
"""Each box's centre, with y up, and the arrows."""

MOST_ARROWS = 400
"""With more, two arrows into each box get lanes, and the rest run straight behind the boxes."""
SLICE_GAP = 60.0
ASPECT = 2.0
SIDEWAYS_GAIN = 1.25
"""How much larger columns must make the boxes to be chosen over rows."""
FOLD_GAIN = 1.12
"""The same for splitting a row in two, which lengthens arrows."""


@lru_cache(maxsize=8)
def lay_out(
    sizes: Sizes,
    edges: tuple[Edge, ...],
    satellites: tuple[Edge, ...] = (),
    slices: tuple[frozenset[str], ...] = (),
) -> Drawing:
    """A satellite is a Δ box and the node that it points to. Slices of boxes stand side by side."""
    parts = slices or (frozenset(key for key, *_ in sizes),)
    centres, routes, left = dict[str, Point](), dict[Edge, tuple[Point, ...]](), 0.0
    for part in parts:
        own = tuple(box for box in sizes if box[0] in part)
        inner, hanging = (
            tuple(filter(part.issuperset, arrows)) for arrows in (_laned(edges), satellites)
        )
        at, paths = _drawing(own, inner, hanging, ASPECT / len(parts))
        xs = [at[key][0] + side * width / 2 for key, width, _ in own for side in (-1, 1)]
        xs += [x for path in paths.values() for x, _ in path]
        shift = left - min(xs)
        centres |= {key: (x + shift, y) for key, (x, y) in at.items()}
        routes |= {edge: tuple((x + shift, y) for x, y in path) for edge, path in paths.items()}
        left = max(xs) + shift + SLICE_GAP
    boxes = _obstacles(sizes, centres)
    join = boxes.straight if len(edges) > MOST_ARROWS else boxes.detour
    return centres, routes | {edge: join(*edge) for edge in edges if edge not in routes}


def rearranged(
    drawing: Drawing, sizes: Sizes, moved: Iterable[tuple[str, float, float]]
) -> Drawing:
    """With some boxes elsewhere. Their arrows, and those that they cover, find a new way."""
    dragged = {key: (x, y) for key, x, y in moved}
    centres, routes = drawing[0] | dragged, dict(drawing[1])
    boxes, crowded = _obstacles(sizes, centres), len(routes) > MOST_ARROWS
    for edge, path in drawing[1].items() if dragged else ():
        if dragged.keys() & edge:
            routes[edge] = boxes.straight(*edge) if crowded else boxes.detour(*edge)
        elif not crowded and boxes.in_the_way(np.array(path), list(dragged)):
            routes[edge] = boxes.detour(*edge)
    return centres, routes


def _obstacles(sizes: Sizes, centres: dict[str, Point]) -> Obstacles:
    return Obstacles(centres, {key: (width, height) for key, width, height in sizes})


def _laned(edges: tuple[Edge, ...]) -> tuple[Edge, ...]:
    if len(edges) <= MOST_ARROWS:
        return edges
    arriving = defaultdict(list)
    for edge in edges:
        arriving[edge[1]].append(edge)
    return tuple(edge for into in arriving.values() for edge in into[-2:])


def _drawing(
    sizes: Sizes, edges: tuple[Edge, ...], satellites: tuple[Edge, ...], aspect: float
) -> Drawing:
    upright: dict[Hashable, Point] = {key: (width, height) for key, width, height in sizes}
    turned = {key: (height, width) for key, (width, height) in upright.items()}
    graph, beside, rows = hang(upright, edges, satellites)
    longest = max(map(len, rows))
    foldings = [folded(graph, rows, most) for most in range(longest, min(longest, 6) - 1, -1)]

    def view_height(choice: tuple[Plan, bool]) -> float:
        plan, sideways = choice
        along, down = plan.extent()
        height = max(down / aspect, along) if sideways else max(along / aspect, down)
        return height * SIDEWAYS_GAIN**sideways * FOLD_GAIN ** (len(plan.rows) - len(rows))

    choices = [
        (Plan(size, graph, beside, folding), size is turned)
        for size in (upright, turned)
        for folding in foldings
    ]
    plan, sideways = min(choices, key=view_height)
    centres, paths = draw(plan, 1 / aspect if sideways else aspect, set(satellites))

    def shown(point: Point) -> Point:
        along, down = map(float, point)
        return (down, -along) if sideways else (along, -down)

    routes = {edge: tuple(map(shown, paths[edge])) for edge in (*edges, *satellites)}
    return {key: shown(centres[key]) for key, *_ in sizes}, routes
