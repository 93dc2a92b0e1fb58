"""Where the boxes and arrows of a network's diagram go, for a view twice as wide as tall.

Boxes stand in rows with parents above children, or in columns where that makes them much larger.
An arrow that passes a row has a lane of its own between that row's boxes.
"""

from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import TypeAlias

from core.figures.adapt.layout.geometry import draw
from core.figures.adapt.layout.layers import folded
from core.figures.adapt.layout.plan import Edge, Plan, hang
from core.figures.adapt.layout.routes import Point, straight

Sizes: TypeAlias = tuple[tuple[str, float, float], ...]
"""Each box's key, width and height."""
Routes: TypeAlias = dict[Edge, tuple[Point, ...]]

ASPECT = 2.0
SIDEWAYS_GAIN = 1.25
"""How much larger columns must make the boxes to be chosen over rows."""
FOLD_GAIN = 1.12
"""The same for splitting a row in two, which lengthens arrows."""


def place(
    sizes: Sizes, edges: tuple[Edge, ...], satellites: tuple[Edge, ...] = ()
) -> dict[str, Point]:
    """Each box's centre, with y up. A satellite is a Δ box and the node that it points to."""
    return dict(_drawing(sizes, edges, satellites)[0])


def route(
    sizes: Sizes,
    edges: tuple[Edge, ...],
    satellites: tuple[Edge, ...] = (),
    moved: Iterable[tuple[str, float, float]] = (),
) -> Routes:
    """Each arrow's start, corners and tip. Those of a box that was `moved` run straight."""
    centres, routes = _drawing(sizes, edges, satellites)
    size = {key: (width, height) for key, width, height in sizes}
    dragged = {key: (x, y) for key, x, y in moved}
    at = centres | dragged
    loose = [(u, v) for u, v in routes if u in dragged or v in dragged]
    return routes | {(u, v): straight(at[u], size[u], at[v], size[v]) for u, v in loose}


@lru_cache(maxsize=8)
def _drawing(
    sizes: Sizes, edges: tuple[Edge, ...], satellites: tuple[Edge, ...]
) -> tuple[dict[str, Point], Routes]:
    upright: dict[Hashable, Point] = {key: (width, height) for key, width, height in sizes}
    turned = {key: (height, width) for key, (width, height) in upright.items()}
    graph, beside, rows = hang(upright, edges, satellites)
    longest = max(map(len, rows))
    foldings = [folded(graph, rows, most) for most in range(longest, min(longest, 6) - 1, -1)]

    def view_height(choice: tuple[Plan, bool]) -> float:
        plan, sideways = choice
        along, down = plan.extent()
        height = max(down / ASPECT, along) if sideways else max(along / ASPECT, down)
        return height * SIDEWAYS_GAIN**sideways * FOLD_GAIN ** (len(plan.rows) - len(rows))

    choices = [
        (Plan(size, graph, beside, folding), size is turned)
        for size in (upright, turned)
        for folding in foldings
    ]
    plan, sideways = min(choices, key=view_height)
    centres, paths = draw(plan, 1 / ASPECT if sideways else ASPECT, set(satellites))

    def shown(point: Point) -> Point:
        along, down = map(float, point)
        return (down, -along) if sideways else (along, -down)

    routes = {edge: tuple(map(shown, paths[edge])) for edge in (*edges, *satellites)}
    return {key: shown(centres[key]) for key, *_ in sizes}, routes
