"""Posteriors of a network's own nodes, against pgmpy and closed forms."""

import tracemalloc
from base64 import b64encode

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pgmpy.factors.discrete import TabularCPD
from pgmpy.inference import VariableElimination
from pgmpy.models import DiscreteBayesianNetwork
from scipy.stats import norm

from core.adapt.inference.extended import Observability, extend
from core.adapt.inference.filter import ImpossibleEvidence
from core.adapt.inference.known import ShiftValues, unfixed
from core.adapt.inference.queries import marginals_in, two_sides
from core.adapt.inference.ridges import null_directions
from core.adapt.network import Network, shipped
from core.adapt.playback.result import infer
from core.adapt.settings import AdaptSettings, Assumptions, Recording
from core.adapt.simulation.sampling import sample
from core.errors import InputError
from core.figures.adapt.conflict import conflict_plot
from core.progress import finish
from tests.core.adapt.engine import discrete, filtered, gaussian


def random_network(seed):
    rng, nodes, sizes = np.random.default_rng(seed), [], {}
    for name in "abcdefgh"[: rng.integers(2, 9)]:
        parents = [str(p) for p in rng.permutation(list(sizes))[: rng.integers(4)]]
        sizes[name] = int(rng.integers(2, 5))
        table = rng.dirichlet(np.ones(sizes[name]), int(np.prod([sizes[p] for p in parents])))
        nodes.append(discrete(name, table.tolist(), parents, observed=bool(rng.random() < 0.4)))
    rng.shuffle(nodes)
    return Network.parse({"name": "random", "nodes": nodes, "target": nodes[0]["name"]})


def pgmpy_posteriors(network, event):
    model = DiscreteBayesianNetwork()
    model.add_nodes_from(network.by_name)
    for node in network.nodes:
        model.add_edges_from((parent, node.name) for parent in node.parents)
        sizes = [len(network[parent].states) for parent in node.parents]
        model.add_cpds(
            TabularCPD(
                node.name, len(node.states), np.array(node.table).T, list(node.parents), sizes
            )
        )
    evidence = {name: int(v) for name, v in zip(network.by_name, event, strict=True) if v == v}
    engine = VariableElimination(model)
    hidden = [name for name in network.by_name if name not in evidence]
    return {name: engine.query([name], evidence, show_progress=False).values for name in hidden}


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 10**6))
def test_without_shifts_posteriors_equal_pgmpys(seed):
    network = random_network(seed)
    chosen = {"network": network, "timeline": [], "events": 3, "assumptions": {"prior": "none"}}
    result = finish(infer(AdaptSettings.parse(chosen)))
    expected = pgmpy_posteriors(network, result.event)
    assert result.marginals.keys() == expected.keys()
    for name, posterior in expected.items():
        assert result.marginals[name] == pytest.approx(posterior, abs=1e-9)


def test_a_fully_observed_table_gets_its_dirichlet_posterior():
    nodes = [
        discrete("a", [[0.5, 0.5]], observed=True),
        discrete("b", [[0.9, 0.1], [0.2, 0.8]], ["a"], observed=True),
    ]
    network = Network.parse({"name": "pair", "nodes": nodes, "target": "b"})
    events = np.array([[0, 1]] * 5 + [[1, 1], [0, np.nan]])
    assert filtered(network, events[None])[2].target[0] == pytest.approx([9 / 15, 6 / 15])


def test_a_hidden_gaussian_and_its_two_sides_match_the_closed_form():
    network, x = shipped(), np.linspace(-8, 28, 50)
    parts, fixed = unfixed(network), ShiftValues.at_rest(network, 1).beliefs(network)
    event = np.array([np.nan, 0, np.nan, 1, 7.0, 4.0, 5.5])
    classes = np.array([0.74 * 0.15, 0.13 * 0.7, 0.13 * 0.15])
    causes = np.log(classes @ norm.pdf(x, [[0], [10], [20]], 2))
    effects = norm.logpdf(x, 5.5, 3**-0.5)
    (sides,) = two_sides(parts, fixed, event, "E")
    assert np.ptp(sides.causes.log_at(x) - causes) < 1e-8
    assert np.ptp(marginals_in(parts, fixed, event)[0]["E"].log_at(x) - causes - effects) < 1e-8


def test_simulated_events_have_the_networks_moments():
    events = sample(shipped(), 40_000, 0)
    assert (events[:, 0] == events[:, 1]).mean() == pytest.approx(0.74, abs=0.01)
    assert (events[:, 2] - 10 * events[:, 0]).std() == pytest.approx(2, abs=0.03)
    assert np.cov((events[:, 4:] - events[:, 2:3]).T) == pytest.approx(np.eye(3), abs=0.03)


def test_impossible_evidence_is_refused():
    nodes = [discrete("a", [[0.5, 0.5]]), discrete("b", [[1, 0], [0, 1]], ["a"])]
    network = Network.parse({"name": "copy", "nodes": nodes, "target": "a"})
    chosen = AdaptSettings().opened(network).changed({"evidence": [("a", "s0"), ("b", "s1")]})
    with pytest.raises(ImpossibleEvidence, match="This evidence is impossible"):
        _ = finish(infer(chosen)).marginals


def test_networks_past_the_limits_are_refused_with_the_limit():
    roots = [discrete(f"r{i}", [[0.5, 0.5]]) for i in range(19)]
    pairs = [(f"r{i}", f"r{j}") for i in range(19) for j in range(i)]
    links = [discrete(a + b, [[0.5, 0.5]] * 4, [a, b], observed=True) for a, b in pairs]
    readings = [gaussian(f"g{i}", [0, 1], [1, 1], [f"r{i}"]) for i in range(7)]
    for nodes, cause in (
        (links, "limit is 200,000"),
        (readings, "128 joint states. The limit is 64"),
    ):
        network = Network.parse({"name": "dense", "nodes": roots + nodes, "target": "r0"})
        with pytest.raises(InputError, match=cause):
            extend(network, Assumptions(), Observability.of(network))


def test_each_hidden_link_of_a_chain_has_its_own_short_ridge():
    links = [
        gaussian(f"g{i}", [0], [1], [f"g{i - 1}"], [[2]], observed=i == 4) for i in range(1, 5)
    ]
    network = Network.parse(
        {"name": "chain", "nodes": [gaussian("g0", [0], [1]), *links], "target": "g0"}
    )
    ridges = extend(network, Assumptions(), Observability.of(network)).ridges
    assert ridges @ [16, 8, 4, 2, 1] == pytest.approx(np.zeros(4))
    assert np.linalg.matrix_rank(ridges) == 4
    assert np.count_nonzero(ridges, axis=1).tolist() == [2] * 4


def test_ridges_span_the_null_space_even_where_effects_differ_by_orders_of_magnitude():
    random = np.random.default_rng(0)
    effect = random.normal(size=(12, 30)) * 10 ** random.uniform(-6, 0, (12, 30))
    effect *= random.random(effect.shape) < 0.3
    ridges = null_directions(effect)
    assert np.linalg.matrix_rank(ridges) == 30 - np.linalg.matrix_rank(effect)
    np.testing.assert_allclose(effect @ ridges.T, 0, atol=1e-5)


def test_sampling_takes_no_memory_for_each_event_and_table_cell():
    rows = np.full((100, 100), 0.01).tolist()
    nodes = [discrete("h", rows[:1]), discrete("y", rows, ["h"])]
    network = Network.parse({"name": "wide", "target": "h", "nodes": nodes})
    tracemalloc.start()
    sample(network, 1000, 0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * 1000 * 100 * 100 / 4


def oven(reading):
    """Two narrow modes far apart, and one event with this reading of the sensor."""
    nodes = [
        discrete("power", [[0.7, 0.3]]),
        gaussian("heat", [20, 180], [0.6, 3], ["power"]),
        gaussian("sensor", [0], [1], ["heat"], [[1]], observed=True),
    ]
    network = Network.parse({"name": "oven", "nodes": nodes, "target": "power"})
    cells = b64encode(np.array([reading], "<f8").tobytes())
    recording = Recording(source="oven.csv", nodes=("sensor",), cells=cells)
    chosen = AdaptSettings().opened(network).recorded(recording)
    return finish(infer(chosen.changed({"assumptions.prior": "none"})))


@pytest.mark.parametrize("reading", [21.0, 50.0, 100.0, 182.0])
def test_the_likelihood_from_a_sensor_is_exact_however_unlikely_a_mode_is(reading):
    result, x = oven(reading), np.linspace(-100, 300, 401)
    for sides in two_sides(result.run.model.parts, result.point_estimates, result.event, "heat"):
        likelihood = sides.both.log_at(x) - sides.causes.log_at(x)
        assert np.ptp(likelihood - norm.logpdf(reading, x, 1)) < 1e-6
    curves = {mark.label: mark for mark in conflict_plot(result, "heat").marks}
    assert list(curves) == ["causes", "raw effects"]  # Nothing may shift in the oven.
    raw = curves["raw effects"]
    assert raw.high.argmax() == np.abs(raw.x - reading).argmin()
