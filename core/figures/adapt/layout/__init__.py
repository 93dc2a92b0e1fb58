"""Where the boxes and arrows of a network's diagram go, for a view twice as wide as tall.

Boxes stand in rows with parents above children, or in columns where that makes them much larger.
`plan` assigns the layers, Graphviz's dot draws them, and `routes` adds the arrows that it cannot.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from core.figures.adapt.layout.dot import draw
from core.figures.adapt.layout.plan import Edge, best_plan
from core.figures.adapt.layout.routes import Obstacles, Point

Sizes: TypeAlias = tuple[tuple[str, float, float], ...]
"""Each box's key, width and height."""
Routes: TypeAlias = dict[Edge, tuple[Point, ...]]
"""Each arrow's start, corners and tip."""
Drawing: TypeAlias = tuple[dict[str, Point], Routes]
"""Each box's centre, with y up, and the arrows."""

MOST_ARROWS = 400
"""With more, dot routes two arrows into each box, and the rest run straight behind the boxes."""
SLICE_GAP = 60.0
ASPECT = 2.0


@lru_cache(maxsize=8)
def lay_out(
    sizes: Sizes,
    edges: tuple[Edge, ...],
    satellites: tuple[Edge, ...] = (),
    slices: tuple[frozenset[str], ...] = (),
) -> Drawing:
    """The centre of every box and the route of every arrow.

    `satellites` are the arrows from Δ boxes to their nodes. `slices` hold the keys of each time
    slice, which are laid out separately and placed from left to right, level at the top.
    """
    parts = slices or (frozenset(key for key, *_ in sizes),)
    centres, routes, left = dict[str, Point](), dict[Edge, tuple[Point, ...]](), 0.0
    for part in parts:
        own = tuple(box for box in sizes if box[0] in part)
        inner, hanging = (
            tuple(filter(part.issuperset, arrows)) for arrows in (_routed_by_dot(edges), satellites)
        )
        at, paths = _drawing(own, inner, hanging, ASPECT / len(parts))
        xs = [at[key][0] + side * width / 2 for key, width, _ in own for side in (-1, 1)]
        xs += [x for path in paths.values() for x, _ in path]
        shift, top = left - min(xs), max(y for _, y in at.values())
        centres |= {key: (x + shift, y - top) for key, (x, y) in at.items()}
        routes |= {
            edge: tuple((x + shift, y - top) for x, y in path) for edge, path in paths.items()
        }
        left = max(xs) + shift + SLICE_GAP
    boxes = _obstacles(sizes, centres)
    join = boxes.straight if len(edges) > MOST_ARROWS else boxes.detour
    missing = (edge for edge in (*edges, *satellites) if edge not in routes)
    return centres, routes | {edge: join(*edge) for edge in missing}


def rearranged(
    drawing: Drawing, sizes: Sizes, moved: Iterable[tuple[str, float, float]]
) -> Drawing:
    """The drawing with the `moved` boxes at new centres.

    Arrows that end at a moved box, or that it now covers, are rerouted.
    """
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


def _routed_by_dot(edges: tuple[Edge, ...]) -> tuple[Edge, ...]:
    if len(edges) <= MOST_ARROWS:
        return edges
    arriving = defaultdict(list)
    for edge in edges:
        arriving[edge[1]].append(edge)
    return tuple(edge for into in arriving.values() for edge in into[-2:])


def _drawing(
    sizes: Sizes, edges: tuple[Edge, ...], satellites: tuple[Edge, ...], aspect: float
) -> Drawing:
    """The drawing of one time slice, without any arrow that dot has failed to route."""
    size = {key: (width, height) for key, width, height in sizes}
    centres, paths = draw(best_plan(size, edges, satellites, aspect), aspect)
    boxes, routes = Obstacles(centres, size), {}
    for u, v in (*edges, *satellites):
        if path := paths.get((u, v)) or paths.get((v, u), [])[::-1]:
            routes[u, v] = boxes.attached(path, u, v)
    return centres, routes
