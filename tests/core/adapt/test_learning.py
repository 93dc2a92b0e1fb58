from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

from core.adapt.learning import expectation, learn, run_em
from core.adapt.learning.expectation import TrainingEvents, expect
from core.adapt.learning.parameters import random_start
from core.adapt.network import Network, shipped
from core.adapt.simulation.sampling import conceal, sample
from core.errors import InputError
from core.progress import finish
from tests.core.adapt.pgmpy_em import pgmpy_step


def discrete(name, parents, yes):
    table = [[p, 1 - p] for p in yes]
    node = {"kind": "discrete", "name": name, "parents": list(parents), "table": table}
    return node | {"states": ["y", "n"], "observed": name not in "HK"}


DIAMOND = Network.parse(
    {
        "name": "A loop with two hidden nodes",
        "target": "H",
        "nodes": [
            discrete("H", "", [0.3]),
            discrete("K", "H", [0.8, 0.25]),
            discrete("X", "H", [0.9, 0.2]),
            discrete("Y", "XK", [0.95, 0.6, 0.4, 0.1]),
            discrete("Z", "KH", [0.7, 0.5, 0.35, 0.15]),
        ],
    }
)


def seen(network, count, seed=0, blank=0.0):
    events = conceal(network, sample(network, count, seed))
    return np.where(np.random.default_rng(seed).random(events.shape) < blank, np.nan, events)


def log_likelihood(network, events):
    return finish(expect(network, TrainingEvents(network, events))).log_likelihood


@pytest.mark.parametrize("seed", range(3))
def test_the_papers_parameters_are_recovered_without_labels_and_with_blanks(seed):
    truth = shipped()
    learned = finish(learn(truth, seen(truth, 4000, seed, blank=0.2), seed, afresh=True))
    assert learned.converged
    for node in truth.nodes:
        limits = {"table": 0.06, "intercept": 0.25, "weights": 0.02, "sd": 0.2}
        for field in limits.keys() & dict(node).keys():
            found = getattr(learned.network[node.name], field)
            np.testing.assert_allclose(found, getattr(node, field), atol=limits[field])


def test_learning_follows_the_events_and_not_the_given_parameters():
    world = shipped().with_node("A", intercept=(5,), sd=(3,)).with_node("B", weights=((-1,),))
    world = world.with_node("Class", table=((0.6, 0.3, 0.1),))
    learned = finish(learn(shipped(), seen(world, 4000), 0)).network
    assert learned["A"].sd[0] == pytest.approx(3, abs=0.15)
    assert learned["A"].intercept[0] - learned["C"].intercept[0] == pytest.approx(5, abs=0.3)
    assert learned["B"].weights[0][0] / learned["C"].weights[0][0] == pytest.approx(-1, abs=0.02)
    np.testing.assert_allclose(learned["Class"].table[0], (0.6, 0.3, 0.1), atol=0.03)


@settings(max_examples=15)
@given(
    st.sampled_from(["paper", "pump", "road", ""]),
    st.integers(10, 200),
    st.floats(0, 0.6),
    st.integers(0, 999),
)
def test_the_likelihood_never_falls(name, count, blank, seed):
    network = shipped(name) if name else DIAMOND
    data = TrainingEvents(network, seen(network, count, seed, blank))
    start = random_start(network, data, np.random.default_rng(seed))
    trace = finish(run_em(start, data, 25)).log_likelihoods
    assert np.diff(trace).min() > -1e-9
    assert trace[-1] > trace[0]


def test_the_likelihood_is_that_of_the_mixture_written_out(monkeypatch):
    monkeypatch.setattr(expectation, "BATCH_CELLS", 500)
    network, total = shipped(), 0.0
    events = seen(network, 40, blank=0.3)
    for _, o, _, r, *readings in events:
        readings, density = np.array(readings)[~np.isnan(readings)], np.full(3, 1 / 3)
        for name, state in (("O", o), ("R", r)):
            density *= 1 if np.isnan(state) else np.array(network[name].table)[:, int(state)]
        if size := len(readings):
            density *= multivariate_normal(cov=4 + np.eye(size)).pdf(readings - [[0], [10], [20]])
        total += np.log(density.sum())
    assert log_likelihood(network, events) == pytest.approx(total, rel=1e-10)


def test_expected_counts_with_blanks_equal_enumeration():
    events, counts = seen(DIAMOND, 60, blank=0.3), 0
    joint = np.array(list(product((0, 1), repeat=5)))
    tables = expectation.Compiled(DIAMOND).tables
    cells = tables.cells(joint.T)
    for event in events:
        weight = tables.nominal[cells].prod(axis=0) * ((joint == event) | np.isnan(event)).all(1)
        counts += np.bincount(cells.ravel(), np.tile(weight / weight.sum(), 5))
    np.testing.assert_allclose(
        finish(expect(DIAMOND, TrainingEvents(DIAMOND, events))).counts, counts
    )


CERTAIN = DIAMOND.with_node("Y", table=((1, 0), (0.6, 0.4), (0.4, 0.6), (0.1, 0.9)))
LONELY = DIAMOND.changed({"nodes": [*DIAMOND.nodes, discrete("W", "", [0.4])]})
RARE = DIAMOND.with_node("H", table=((1, 0),))


@pytest.mark.parametrize("network", [DIAMOND, CERTAIN, LONELY, DIAMOND.observing("HKXYZ")])
def test_a_step_on_a_discrete_network_is_pgmpys(network):
    events = seen(network, 300)
    ours = finish(run_em(network, TrainingEvents(network, events), 1)).network
    for name, table in pgmpy_step(network, events).items():
        np.testing.assert_allclose(ours[name].table, table, atol=1e-8)


def test_complete_events_give_least_squares():
    network = shipped("pump")
    events = sample(network, 300, 0)
    heat = finish(learn(network, events, 0)).network["Heat"]
    columns = dict(zip(network.by_name, events.T, strict=True))
    inputs = np.column_stack([np.ones(300), *(columns[parent] for parent in heat.parents)])
    best, squares, *_ = np.linalg.lstsq(inputs, columns["Heat"])
    np.testing.assert_allclose([*heat.intercept, *heat.weights[0]], best)
    np.testing.assert_allclose(heat.sd, np.sqrt(squares / 300))


def test_what_the_events_never_show_keeps_its_parameters():
    network = shipped().observing(["Class", "O", "E", "A"])
    events = seen(network, 300)
    learned = finish(learn(network, events[events[:, 0] < 2], 0, afresh=True)).network
    assert (learned["B"], learned["R"]) == (network["B"], network["R"])
    assert (learned["E"].intercept[2], learned["E"].sd[2]) == (20, 2)
    assert learned["O"].table[2] == pytest.approx(network["O"].table[2])
    assert 0 < learned["Class"].table[0][2] < 0.01


def test_a_zero_stays_unless_the_events_refute_it():
    certain = DIAMOND.with_node("X", table=((1, 0), (1, 0)))
    assert finish(learn(certain, seen(certain, 50), 0)).network["X"].table == ((1, 0), (1, 0))
    events = seen(DIAMOND, 50)
    assert np.isfinite(log_likelihood(finish(learn(certain, events, 0)).network, events))


@pytest.mark.parametrize("change", [lambda x: 0 * x, lambda x: 1e9 + x, lambda x: 1e-6 * x])
def test_a_stuck_or_extreme_sensor_gives_a_usable_network(change):
    events = seen(shipped(), 100)
    events[:, -1] = change(events[:, -1])
    learned = finish(learn(shipped(), events, 0)).network
    assert log_likelihood(learned, events) > log_likelihood(shipped(), events)


def test_too_few_events_are_refused():
    with pytest.raises(InputError, match="at least 10 events, not 3"):
        finish(learn(shipped(), np.vstack([seen(shipped(), 3), np.full((20, 7), np.nan)]), 0))


def test_it_repeats_exactly_and_reports_rising_progress():
    events, fractions = seen(shipped(), 100), []
    first = finish(learn(shipped(), events, 1), lambda step: fractions.append(step.fraction))
    assert first == finish(learn(shipped(), events, 1))
    assert len(fractions) > 20
    assert np.diff(fractions).min() > -1e-12
