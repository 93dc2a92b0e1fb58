"""Edits of a network's graph."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.adapt.network import editing, shipped, shipped_names
from core.adapt.restructuring import restructured
from core.adapt.settings import AdaptSettings, Recording
from core.adapt.simulation.sampling import sample
from core.adapt.simulation.timeline import recorded
from core.errors import InputError
from core.figures.adapt.editor import separated


@given(st.sampled_from(shipped_names()), st.data())
def test_a_new_arrow_changes_no_event_and_can_be_taken_back(name, data):
    network = shipped(name)
    parent, child = data.draw(st.permutations(list(network.by_name)))[:2]
    if why := editing.cannot_link(network, parent, child):
        with pytest.raises(InputError, match=why):
            editing.linked(network, parent, child)
        return
    linked = editing.linked(network, parent, child)
    for each in (linked, editing.unlinked(linked, parent, child)):
        np.testing.assert_allclose(sample(each, 30, 0), sample(network, 30, 0))


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 20), st.integers(0, 20)), max_size=8))
def test_any_edits_leave_settings_that_can_be_simulated(edits):
    settings = AdaptSettings().moved({"O.table[a]": (0.2, 0.6, 0.2), "E.offset[b]": 1.0})
    for kind, *places in edits:
        network = settings.network
        one, other = (network.nodes[place % len(network.nodes)].name for place in places)
        edit = [
            lambda n, *_: editing.added(n, "discrete"),
            lambda n, a, _: editing.removed(n, a),
            editing.linked,
            editing.unlinked,
            lambda n, a, b: editing.renamed(n, a, a + b),
            lambda n, a, b: editing.with_states(n, a, ["b", b]) if n[a].kind == "discrete" else n,
        ][kind]
        with suppress(InputError):
            settings = restructured(
                settings, edit(network, one, other), {one: one + other} if kind == 4 else {}
            )
    assert np.isfinite(sample(settings.network, 5, 0)).all()


def test_states_keep_their_numbers_and_the_events_follow_them():
    cells = Recording(source="log", nodes=("O", "A"), cells=b"").model_copy(
        update={"cells": np.array([[0.0, 1], [2, 2], [np.nan, 3]]).tobytes()}
    )
    settings = AdaptSettings().recorded(cells)
    network = editing.with_states(settings.network, "O", ["c", "a"])
    np.testing.assert_allclose(network["O"].table[0], np.array([0.13, 0.74]) / 0.87)
    after = restructured(settings, network, {})
    np.testing.assert_array_equal(recorded(network, after.recording)[:, 1], [1, 0, np.nan])
    with pytest.raises(InputError, match="show the state c of O"):
        restructured(settings, editing.with_states(settings.network, "O", ["a", "b"]), {})


def test_a_collider_joins_its_parents_once_it_is_given():
    network = editing.linked(editing.added(shipped(), "gaussian"), "Sensor1", "A")
    assert "E" in separated(network, "Sensor1", frozenset())
    assert separated(network, "Sensor1", frozenset("A")) == []
    assert separated(network, "B", frozenset("E")) == ["Class", "O", "R", "A", "C", "Sensor1"]
