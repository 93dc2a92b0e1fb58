from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.adapt.network import shipped
from core.adapt.settings import AdaptView
from core.figures.adapt.diagram import diagram_of
from core.figures.adapt.layout import lay_out, rearranged


def boxes(keys):
    return tuple((key, 120.0, 76.0) for key in keys)


def paper():
    nodes = shipped().nodes
    satellites = [(f"Δ{n.name}", n.name) for n in nodes] + [(f"Δ{s} noise", s) for s in "ABC"]
    edges = tuple((parent, node.name) for node in nodes for parent in node.parents)
    return boxes([n.name for n in nodes] + [s for s, _ in satellites]), edges, tuple(satellites)


def place(*diagram):
    return lay_out(*diagram)[0]


def route(*diagram):
    return lay_out(*diagram)[1]


def assert_clean(sizes, edges, satellites, moved=()):
    centres, routes = rearranged(lay_out(sizes, edges, satellites), sizes, moved)
    at = np.array([centres[key] for key, *_ in sizes])
    half = np.array([size for _, *size in sizes]) / 2
    row = {key: i for i, (key, *_) in enumerate(sizes)}
    for i, j in combinations(range(len(sizes)), 2):
        assert (abs(at[i] - at[j]) - half[i] - half[j]).max() > 10
    assert set(routes) == {*edges, *satellites}
    for (u, v), path in routes.items():
        points = np.concatenate([np.linspace(a, b, 60) for a, b in pairwise(path)])
        outside = (abs(points[:, None] - at) - half).max(axis=2)
        assert outside.min() > -1e-3
        assert outside[0, row[u]] < 1e-3
        assert outside[-1, row[v]] < 3


def crossings(routes):
    def side(a, b, c):
        return np.sign((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]))

    return sum(
        side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0
        for one, other in combinations(routes.values(), 2)
        for a, b in pairwise(one)
        for c, d in pairwise(other)
    )


def extent(centres):
    return np.ptp(list(centres.values()), axis=0) + np.array([120, 76])


@st.composite
def diagrams(draw):
    keys = [f"n{i}" for i in range(draw(st.integers(1, 14)))]
    edges = tuple(pair for pair in combinations(keys, 2) if draw(st.integers(0, 4)) == 4)
    satellites = tuple((f"Δ{key}.{i}", key) for key in keys for i in range(draw(st.integers(0, 3))))
    length = st.floats(30, 200)
    every = draw(st.permutations(keys + [s for s, _ in satellites]))
    return tuple((key, draw(length), draw(length)) for key in every), edges, satellites


@given(diagrams())
def test_boxes_never_overlap_and_arrows_join_theirs_without_entering_any(diagram):
    assert_clean(*diagram)


@pytest.mark.parametrize("seed", range(20))
def test_a_shift_in_its_nodes_layer_is_next_to_it(seed):
    random, keys = np.random.default_rng(seed), "abcdefghij"
    edges = tuple(pair for pair in combinations(keys, 2) if random.random() < 0.3)
    satellites = tuple((f"Δ{key}{i}", key) for key in keys for i in range(random.integers(3)))
    sizes = boxes([*keys, *dict(satellites)])
    assert_clean(sizes, edges, satellites)
    at = place(sizes, edges, satellites)
    for box, node in satellites:
        (left, y), (right, other_y) = sorted([at[box], at[node]])
        assert y != other_y or not any(left < x < right and row == y for x, row in at.values())


def test_unconnected_nodes_fill_a_wide_view():
    width, height = extent(place(boxes(map(str, range(60))), ()))
    assert 1 < width / height < 4


def test_names_that_mean_something_to_dot_are_only_names():
    keys = ["node", 'a"b', "<c>", "d:e", "f\\", "n0", "n0middle"]
    assert_clean(boxes(keys), tuple(pairwise(keys)), ())


def test_the_papers_network_is_symmetric_and_fills_a_wide_view():
    assert_clean(*paper())
    at = place(*paper())
    for left, right in (("O", "R"), ("A", "C"), ("ΔO", "ΔR"), ("ΔA", "ΔC noise"), ("E", "B")):
        assert abs(at[left][0] + at[right][0] - 2 * at["Class"][0]) < 1
    assert at["Class"][1] > at["E"][1] > at["A"][1] > at["ΔA"][1]
    width, height = extent(at)
    assert 1.6 < width / height < 2.2
    assert crossings(route(*paper())) == 0


def test_a_shuffled_tree_has_no_crossings():
    keys = [str(i) for i in np.random.default_rng(0).permutation(15) + 1]
    edges = tuple((str(i // 2), str(i)) for i in range(2, 16))
    assert crossings(route(boxes(keys), edges)) == 0


def test_a_large_network_is_clean():
    random = np.random.default_rng(0)
    edges = tuple((str(p), str(i)) for i in range(30, 76) for p in random.choice(i, 2, False))
    assert_clean(boxes(map(str, range(76))), edges, ())


def test_a_wide_fan_is_folded_and_a_long_chain_lies_down():
    keys = [str(i) for i in range(60)]
    width, height = extent(place(boxes(keys), tuple(("0", key) for key in keys[1:])))
    assert width < 60 * 120 / 2.5
    width, height = extent(place(boxes(keys[:9]), tuple(pairwise(keys[:9]))))
    assert width > height


@pytest.mark.parametrize("key", ["Class", "O", "B", "ΔE"])
@pytest.mark.parametrize("side", [(-1, 0), (1, 0), (0, 1), (0, -1)])
def test_the_arrows_of_a_dragged_box_go_round_the_others(key, side):
    middle = np.mean(list(place(*paper()).values()), axis=0)
    moved = [(key, *(middle + np.multiply(side, (520, 360))).tolist())]
    assert_clean(*paper(), moved)
    before, after = route(*paper()), rearranged(lay_out(*paper()), paper()[0], moved)[1]
    assert all((before[edge] != after[edge]) == (key in edge) for edge in before)


def test_an_arrow_makes_way_for_a_box_that_is_dropped_on_it():
    sizes, drawing = boxes("abc"), ({"a": (0, 0), "b": (600, 0)}, {("a", "b"): ((60, 0), (538, 0))})
    path = rearranged(drawing, sizes, [("c", 300, 10)])[1]["a", "b"]
    assert len(path) == 4 and all(y < 10 - 38 for _, y in path[1:-1])


def test_a_box_cannot_be_dragged_out_of_the_picture():
    diagram = diagram_of(shipped(), AdaptView(places=(("node:O", -5000, 5000),)))
    box = diagram.slots["node:O"]
    assert (box.left, box.top) == pytest.approx((diagram.x.range[0], diagram.y.range[1]))


def test_time_slices_stand_side_by_side():
    slots = diagram_of(shipped("road"), AdaptView()).slots
    first, second = ([slot for key, slot in slots.items() if time in key] for time in "12")
    assert max(slot.right for slot in first) < min(slot.left for slot in second)
    assert slots["node:Road1"].y == slots["node:Road2"].y


def test_time_slices_of_unequal_depth_are_level_at_the_top():
    at = place(boxes("abc"), (("a", "b"), ("a", "c")), (), (frozenset("ab"), frozenset("c")))
    assert at["b"][1] < at["a"][1] == at["c"][1]


def test_a_dense_network_keeps_every_arrow():
    keys = [str(i) for i in range(32)]
    edges = tuple(combinations(keys, 2))
    centres, routes = lay_out(boxes(keys), edges)
    assert set(routes) == set(edges) and len(set(centres.values())) == 32
