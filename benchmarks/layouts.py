"""The network diagram's layout against Graphviz's dot on its own, and igraph's Sugiyama layout.

Run from the checkout, with peers-layout.txt installed:
python -m benchmarks.layouts [NETWORK_FILE ...] [--pictures FOLDER]

A peer lays out each time slice, with the real box sizes, under every combination of its options.
Two of its drawings are reported for each network: that with the largest names, and that with the
fewest crossings. Its time is for that one combination, without the search.
"""

import argparse
import io
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, product
from pathlib import Path
from unittest.mock import patch

import igraph
import networkx as nx
import numpy as np
import pygraphviz
from PIL import Image
from scipy.optimize import isotonic_regression
from tabulate import tabulate

from core.adapt.formats import read_network
from core.adapt.network import shipped, shipped_names
from core.adapt.playback.result import infer
from core.adapt.settings import AdaptSettings
from core.figures.adapt import diagram, layout
from core.figures.adapt.compact_boxes import TYPE
from core.figures.adapt.graph import network_plot
from core.figures.adapt.layout import Drawing, Sizes
from core.figures.adapt.layout.plan import (
    BOX_GAP,
    LANE,
    LAYER_GAP,
    SIDE_GAP,
    Edge,
    folded,
    shortest_layers,
)
from core.figures.adapt.layout.routes import Obstacles, straight
from core.figures.figure import render
from core.figures.options import Size
from core.progress import finish

Edges = tuple[Edge, ...]
Engine = Callable[[Sizes, Edges, Edges, float], Drawing]
"""Draws one time slice, from its boxes, arrows, Δ arrows and the view's aspect."""

CARD = np.array([1000, 500])
"""In pixels."""
OURS: Engine = layout._drawing


def our_layers(sizes: Sizes, edges: Edges, most: int) -> dict[str, int]:
    """Each box's layer in the app's layering, with at most `most` boxes in a layer."""
    graph = nx.empty_graph([key for key, *_ in sizes], nx.DiGraph)
    graph.add_edges_from(edges)
    rows = folded(graph, shortest_layers(graph), most)
    return {key: depth for depth, row in enumerate(rows) for key in row}


def dot(
    sizes: Sizes,
    edges: Edges,
    satellites: Edges,
    aspect: float,
    *,
    rankdir: str,
    deltas: str,
    stagger: int,
    ratio: str,
    mclimit: int,
    ordering: str,
) -> Drawing:
    """dot with its own layers. `stagger` is for unflatten, Graphviz's remedy for wide layers."""
    graph = pygraphviz.AGraph(directed=True, rankdir=rankdir, splines="polyline", mclimit=mclimit)
    beside = deltas != "above" and satellites
    graph.graph_attr.update(nodesep=(SIDE_GAP if beside else BOX_GAP) / 72, ranksep=LAYER_GAP / 72)
    graph.graph_attr.update(ordering=ordering)
    if ratio:
        graph.graph_attr.update(ratio=ratio, size=f"{aspect},1")
    graph.node_attr.update(shape="box", fixedsize=True, label="")
    graph.edge_attr.update(arrowhead="none")
    name = {key: f"n{i}" for i, (key, *_) in enumerate(sizes)}
    for key, width, height in sizes:
        graph.add_node(name[key], width=width / 72, height=height / 72)
    graph.add_edges_from((name[u], name[v]) for u, v in edges)
    parents, flanked, below = {u for u, _ in edges}, set(), set()
    for box, node in satellites:
        if deltas == "below leaves" and node not in parents:
            below.add((box, node))
        flat = beside and (box, node) not in below
        if (box, node) in below or (flat and node in flanked):
            graph.add_edge(name[node], name[box], minlen=int(not flat), weight=10)
        else:
            graph.add_edge(name[box], name[node], minlen=int(not flat), weight=10)
        if flat:
            graph.add_subgraph([name[box], name[node]], rank="same")
            flanked.add(node)
    if stagger:
        graph.unflatten(f"-f -l {stagger}")
    graph.layout("dot")

    def points(item: pygraphviz.Node | pygraphviz.Edge) -> list:
        return [tuple(map(float, pair.split(","))) for pair in item.attr["pos"].split()]

    def route(u: str, v: str) -> tuple:
        if graph.has_edge(name[u], name[v]):
            return tuple(dict.fromkeys(points(graph.get_edge(name[u], name[v]))[::3]))
        return route(v, u)[::-1]

    centres = {key: points(graph.get_node(name[key]))[0] for key in name}
    return centres, {edge: route(*edge) for edge in edges + satellites}


def sugiyama(
    sizes: Sizes,
    edges: Edges,
    satellites: Edges,
    aspect: float,
    *,
    sideways: bool,
    most: int,
    step: int,
) -> Drawing:
    """igraph places points on a grid, `step` apart. Each layer is then spread to fit its boxes."""
    keys, arrows = [key for key, *_ in sizes], edges + satellites
    size = np.array([size[::-1] if sideways else size for _, *size in sizes])
    pairs = [(keys.index(u), keys.index(v)) for u, v in arrows]
    layers = list(map(our_layers(sizes, arrows, most).get, keys)) if most else None
    graph = igraph.Graph(len(keys), pairs, directed=True)
    grid = graph.layout_sugiyama(layers, maxiter=1000)
    bends = grid.edge_routing
    at = np.array([*grid.coords, *(point for bend in bends for point in bend)]) * (step, 1)
    room = np.vstack([size + BOX_GAP, np.full((len(at) - len(keys), 2), LANE)])
    depths, half, top = at[:, 1].copy(), np.zeros(len(at)), 0.0
    for depth in np.unique(depths):
        row = np.flatnonzero(depths == depth)
        row = row[at[row, 0].argsort()]
        packed = room[row, 0].cumsum() - room[row, 0] / 2
        at[row, 0] = packed + isotonic_regression(at[row, 0] - packed).x
        half[row] = room[row, 1].max() / 2
        at[row, 1], top = top + half[row], top + 2 * half[row[0]] + LAYER_GAP - BOX_GAP

    def shown(along: float, down: float) -> tuple[float, float]:
        return (down, -along) if sideways else (along, -down)

    routes, lanes = {}, iter(range(len(keys), len(at)))
    for arrow, (u, v), bend in zip(arrows, pairs, bends, strict=True):
        passed = sorted((next(lanes) for _ in bend), key=lambda lane: at[lane, 1])
        path = [at[i] + (0, side * half[i]) for i in (u, *passed, v) for side in (-1, 1)][1:-1]
        start = straight(at[u], size[u], path[0], (0, 0))[0]
        tip = straight(path[-1], (0, 0), at[v], size[v])[1]
        routes[arrow] = tuple(shown(*point) for point in (start, *path, tip))
    return {key: shown(*point) for key, point in zip(keys, at, strict=False)}, routes


def tuned(engine: Callable[..., Drawing], **options: list) -> list[Engine]:
    return [
        partial(engine, **dict(zip(options, values, strict=True)))
        for values in product(*options.values())
    ]


def contenders(has_deltas: bool) -> dict[str, list[Engine]]:
    caps = [] if has_deltas else [6, 7, 8, 10, 12, 16]
    return {
        "app": [OURS],
        "dot alone": tuned(
            dot,
            rankdir=["TB", "LR"],
            deltas=["beside", "below leaves", "above"] if has_deltas else ["above"],
            ratio=["", "compress"],
            mclimit=[1, 10],
            ordering=["", "out"],
            stagger=[0, 2, 3, 4, 6],
        ),
        "igraph": tuned(sugiyama, sideways=[False, True], most=[0, *caps, 99], step=[20, 60, 150]),
    }


@contextmanager
def using(engine: Engine) -> Iterator[None]:
    layout.lay_out.cache_clear()
    diagram._diagram.cache_clear()
    with patch.object(layout, "_drawing", engine):
        yield


@dataclass(frozen=True)
class Score:
    engine: Engine
    crossings: int
    through: int
    """Arrows that pass through a box other than their own two."""
    name: float
    """The font size of a node's name, in pixels, when the drawing is fitted to the card."""


def crossings(paths: list[np.ndarray]) -> int:
    def straddled(one: np.ndarray, other: np.ndarray) -> np.ndarray:
        """(segments, segments): whether the other's ends lie on both sides of the one's line."""
        along, to = np.diff(one, axis=0)[:, None], other - one[:-1, None]
        side = along[..., 0] * to[..., 1] - along[..., 1] * to[..., 0]
        return side[:, :-1] * side[:, 1:] < -1e-6

    return sum(int((straddled(a, b) & straddled(b, a).T).sum()) for a, b in combinations(paths, 2))


def score(engine: Engine, settings: AdaptSettings) -> Score:
    with using(engine):
        drawn = diagram.diagram_of(settings.network, settings.view)
    paths = {edge: np.array([a.start, *a.via, a.end]) for edge, a in drawn.arrows.items()}
    boxes = Obstacles(
        {key: (np.mean(slot.x), np.mean(slot.y)) for key, slot in drawn.slots.items()},
        {key: (np.ptp(slot.x) - 2, np.ptp(slot.y) - 2) for key, slot in drawn.slots.items()},
    )
    through = sum(
        bool(boxes.in_the_way(path, [key for key in drawn.slots if key not in edge]))
        for edge, path in paths.items()
    )
    scale = min(CARD / np.ptp([drawn.x.range, drawn.y.range], axis=1))
    name = round(scale * (TYPE if drawn.compact else 14), 1)
    return Score(engine, crossings([*paths.values()]), through, name)


def milliseconds(engine: Engine, settings: AdaptSettings) -> float:
    """By the clock, because unflatten is another process."""
    times = []
    for _ in range(7):
        with using(engine):
            started = time.perf_counter()
            diagram.diagram_of(settings.network, settings.view)
            times.append(time.perf_counter() - started)
    return 1000 * min(times)


def import_milliseconds(module: str) -> float:
    """In a new process that has loaded NumPy and networkx, as the app has."""
    code = "import time, numpy, networkx; t = time.perf_counter(); "
    code += f"import {module}; print(time.perf_counter() - t)"
    return 1000 * min(
        float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(3)
    )


def save_pictures(shown: dict[str, Score], settings: AdaptSettings, path: Path) -> None:
    """The app's own plot of each drawing, two abreast."""
    (width, height), result = (CARD + np.array([0, 40])).tolist(), finish(infer(settings))
    card = Size("", width / 100, height / 100, 11, 0.7, 100, grows=False)
    sheet = Image.new("RGB", (2 * width, height * ((len(shown) + 1) // 2)), "white")
    for i, (label, found) in enumerate(shown.items()):
        title = f"{label}: {found.crossings} crossings, names {found.name} px"
        with using(found.engine):
            plot = replace(network_plot(result, False), title=title, caption="")
        picture = Image.open(io.BytesIO(render(plot, "png", card)))
        sheet.paste(picture, (i % 2 * width, i // 2 * height))
    path.parent.mkdir(parents=True, exist_ok=True)
    sheet.save(path)


def best_drawings(settings: AdaptSettings) -> dict[str, Score]:
    best = {}
    has_deltas = bool(diagram.diagram_of(settings.network, settings.view).groups)
    for label, engines in contenders(has_deltas).items():
        if not (scores := [score(engine, settings) for engine in engines]):
            continue
        largest = min(scores, key=lambda s: (-s.name, s.crossings, s.through))
        fewest = min(scores, key=lambda s: (s.crossings, -s.name, s.through))
        if largest is fewest:
            best[label] = largest
        else:
            best |= {f"{label}, largest": largest, f"{label}, fewest": fewest}
    return best


def main(files: list[Path], pictures: Path | None) -> None:
    networks = {name: shipped(name) for name in shipped_names()}
    networks |= {file.stem: read_network(file) for file in files}
    rows = []
    for name, network in networks.items():
        settings = AdaptSettings().opened(network)
        best = best_drawings(settings)
        for label, s in best.items():
            spent = round(milliseconds(s.engine, settings))
            options = " ".join(
                f"{k}={v}" for k, v in getattr(s.engine, "keywords", {}).items() if v
            )
            rows.append((name, label, s.crossings, s.through, s.name, spent, options))
        if pictures:
            save_pictures(best, settings, pictures / f"{name}.png")
    print(tabulate(rows, ["Network", "Layout", "Crossings", "Through", "Name px", "ms", "Options"]))
    for module in (layout.__name__, "pygraphviz", "igraph"):
        print(f"import {module}: {import_milliseconds(module):.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--pictures", type=Path, help="a folder for side-by-side pictures")
    main(**vars(parser.parse_args()))
