"""The contract that every fault keeps, checked on the registry and on a fault from outside it."""

from dataclasses import replace

import numpy as np
import pytest

from core.adapt.network import Gaussian, shipped
from core.adapt.network.shifts import all_shifts
from core.adapt.playback.result import infer
from core.adapt.playback.run import checkpoints
from core.adapt.settings import AdaptSettings, Move
from core.adapt.simulation.faults import FAULTS, check_value, dials
from core.adapt.simulation.faults.fault import Dial, Fault
from core.adapt.simulation.sampling import BLOCK, column, simulate
from core.errors import InputError
from core.figures.adapt.page import picture
from core.progress import finish
from core.settings import Number
from tests.core.adapt.engine import LOOPED

EVENTS = BLOCK + 50


class Gain(Fault):
    """Multiplies a reading. The filter has no shift variable for it."""

    name = "gain"

    def dials(self, network, node):
        return [Dial(node.name, self.name, 1.0)] if isinstance(node, Gaussian) else []

    def apply(self, healthy, dial, values):
        gain = values[:, 0]
        return replace(healthy, mean=gain * healthy.mean, noise=gain * healthy.noise)

    def slider(self, network, dial):
        return Number(f"{dial.node} gain", 0, 3, step=0.01, help="The factor on each reading.")


@pytest.fixture
def gain(monkeypatch):
    monkeypatch.setitem(FAULTS, Gain.name, Gain())
    dials.cache_clear()
    yield
    dials.cache_clear()
    checkpoints.clear()


@pytest.fixture(params=[*FAULTS, Gain.name])
def fault(request):
    if request.param == Gain.name:
        request.getfixturevalue("gain")
    return FAULTS[request.param]


@pytest.fixture(params=[shipped(), LOOPED], ids=["paper", "looped"])
def network(request):
    return request.param


@pytest.fixture
def own_dials(fault, network):
    found = [dial for node in network.nodes for dial in fault.dials(network, node)]
    assert found, "Add a network in which this fault can occur."
    return found


def faulty_value(network, dial):
    """A valid value far from the dial's rest."""
    if isinstance(dial.rest, tuple):
        return tuple(np.eye(len(dial.rest))[np.argmin(dial.rest)].tolist())
    slider = FAULTS[dial.fault].slider(network, dial)
    return float(max(slider.low, slider.high, key=lambda end: abs(end - dial.rest)))


def events_at(network, dial, value, seed=0, first=0):
    count = EVENTS - first
    return simulate(network, {dial.name: np.tile(value, (count, 1))}, count, seed, first)


def test_dials_are_registered_under_distinct_names(fault, network, own_dials):
    assert [dial for dial in dials(network).values() if dial.fault == fault.name] == own_dials


def test_at_rest_it_changes_nothing(network, own_dials):
    healthy = simulate(network, {}, EVENTS, 0)
    for dial in own_dials:
        np.testing.assert_array_equal(events_at(network, dial, dial.rest), healthy)


def test_events_depend_on_the_seed_and_not_on_where_a_run_starts(network, own_dials):
    for dial in own_dials:
        value = faulty_value(network, dial)
        events = events_at(network, dial, value)
        assert not np.array_equal(events_at(network, dial, value, seed=1), events)
        np.testing.assert_array_equal(events_at(network, dial, value), events)
        np.testing.assert_array_equal(events_at(network, dial, value, first=99), events[99:])


def test_events_keep_their_shape_and_stay_valid(network, own_dials):
    for dial in own_dials:
        events = events_at(network, dial, faulty_value(network, dial))
        assert events.shape == (EVENTS, len(network.nodes)) and np.isfinite(events).all()
        for node, values in zip(network.nodes, events.T, strict=True):
            assert isinstance(node, Gaussian) or np.isin(values, range(len(node.states))).all()


def test_it_changes_its_node_and_at_most_its_descendants(network, own_dials):
    healthy = simulate(network, {}, EVENTS, 0)
    for dial in own_dials:
        differs = events_at(network, dial, faulty_value(network, dial)) != healthy
        changed = {name for name in network.by_name if differs[:, column(network, name)].any()}
        assert dial.node in changed
        assert all(dial.node in network.ancestry([name]) for name in changed)
        for parent, state in zip(
            network.discrete_parents(network[dial.node]), dial.given, strict=False
        ):
            other_row = healthy[:, column(network, parent.name)] != parent.states.index(state)
            assert not differs[other_row].any()


def test_it_acts_only_on_the_events_in_which_its_dial_is_moved(network, own_dials):
    healthy, late = simulate(network, {}, EVENTS, 0), np.arange(EVENTS)[:, None] >= 100
    for dial in own_dials:
        value = faulty_value(network, dial)
        events = simulate(network, {dial.name: np.where(late, value, dial.rest)}, EVENTS, 0)
        expected = np.where(late, events_at(network, dial, value), healthy)
        np.testing.assert_array_equal(events, expected)


def test_its_rest_and_its_sliders_ends_are_accepted(fault, network, own_dials):
    for dial in own_dials:
        slider = fault.slider(network, dial)
        ends = () if isinstance(dial.rest, tuple) else (slider.low, slider.high)
        for value in (dial.rest, faulty_value(network, dial), *ends):
            check_value(network, dial.name, value)


def test_a_bad_value_is_refused_with_the_dials_name(fault, network, own_dials):
    for dial in own_dials:
        if isinstance(dial.rest, tuple):
            zeros = (0.0,) * (len(dial.rest) - 2)
            rows = [(np.nan, 1.0), (1.5, -0.5), (0.2, 0.2), (0.0, 0.0)]
            bad = [0.5, (*dial.rest, 0.0), *(row + zeros for row in rows)]
        else:
            low, high = fault.limits(network, dial)
            bad = [low - 1, high + 1, np.nan, np.inf, (dial.rest, dial.rest)]
        for value in bad:
            with pytest.raises(InputError) as refusal:
                check_value(network, dial.name, value)
            assert dial.name in str(refusal.value)


def test_a_fault_without_a_shift_variable_is_simulated_and_filtered(gain):
    healthy = AdaptSettings().changed({"timeline": (), "events": 40, "assumptions.particles": 32})
    chosen = healthy.changed({"timeline": [Move(at=10, shifts=(("A.gain", 2.5),))]})
    assert "A.gain" not in all_shifts(chosen.network)
    result = finish(infer(chosen))

    expected = finish(infer(healthy)).run.recent.copy()
    expected[10:, column(chosen.network, "A")] *= 2.5
    np.testing.assert_allclose(result.run.recent, expected)
    assert result.posterior.ranked()[0].shift.node == "A"
    for tab in ("network", "node", "events", "joint"):
        assert finish(picture(chosen.changed({"view.tab": tab}), True)).main.title
