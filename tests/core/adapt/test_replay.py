"""Timelines, replay and remedies."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.adapt.network.shifts import all_shifts
from core.adapt.playback.log import Score, Track
from core.adapt.playback.result import infer, sketch
from core.adapt.playback.run import checkpoints
from core.adapt.settings import AdaptSettings, Move
from core.adapt.simulation.timeline import courses_of, events_of
from core.errors import InputError
from core.progress import finish

QUICK = AdaptSettings().changed({"assumptions.particles": 64, "events": 30})
STILL = QUICK.changed({"timeline": []})


def result_of(chosen, events):
    return finish(infer(chosen.changed({"events": events})))


def test_playing_adds_a_change_and_pausing_edits_the_latest():
    played = QUICK.moved({"B.offset": 3.0}, playing=True)
    assert [(m.at, dict(m.shifts)) for m in played.timeline] == [
        (0, {"A.offset": 14}),
        (30, {"B.offset": 3}),
    ]
    edited = played.changed({"events": 50}).moved({"B.offset": 5.0})
    assert [(m.at, dict(m.shifts)) for m in edited.timeline] == [
        (0, {"A.offset": 14}),
        (30, {"B.offset": 5}),
    ]
    assert edited.dial("B.offset") == 5
    assert edited.changed({"events": 29}).dial("B.offset") == 0


@pytest.mark.parametrize(
    ("shape", "course"),
    [
        ("abrupt", [0, 0, 8, 8, 8, 8, 8, 8, 8, 8, 8]),
        ("gradual", [0, 0, 2, 4, 6, 8, 8, 8, 8, 8, 8]),
        ("recurring", [0, 0, 8, 8, 8, 8, 0, 0, 0, 0, 8]),
    ],
)
def test_a_shift_arrives_at_its_pace(shape, course):
    chosen = STILL.changed({"events": 2, "pace": {"shape": shape, "span": 4}})
    stream = chosen.moved({"A.offset": 8.0}, playing=True).stream
    assert courses_of(stream, 0, 11)["A.offset"][:, 0].tolist() == course
    assert courses_of(stream, 4, 7)["A.offset"][:, 0].tolist() == course[4:7]


def test_a_slider_moves_the_same_events():
    (_, still), (_, moved) = events_of(STILL.stream, 250, 270), events_of(QUICK.stream, 250, 270)
    assert moved - still == pytest.approx(np.tile([0, 0, 0, 0, 14, 0, 0], (20, 1)))


ACTIONS = st.lists(
    st.tuples(st.integers(1, 14), st.sampled_from(["A.offset", "B.noise", "repair", "switch-off"])),
    min_size=1,
    max_size=4,
)


@settings(max_examples=8, deadline=None, derandomize=True)
@given(ACTIONS)
def test_replaying_a_saved_timeline_gives_what_was_seen_live(actions):
    live = STILL.changed({"events": 0})
    for events, action in actions:
        for _ in range(events):
            live = live.changed({"events": live.events + 1})
            finish(infer(live))
        is_dial = "." in action
        live = (
            live.moved({action: events / 3}, playing=True)
            if is_dial
            else live.remedied(action, "A")
        )
    seen = result_of(live, live.events + 3)
    checkpoints.clear()
    replayed = result_of(AdaptSettings.parse(live.model_dump(mode="json")), live.events + 3)
    assert replayed.run is not seen.run
    np.testing.assert_allclose(
        np.vstack(replayed.run.log.blocks), np.vstack(seen.run.log.blocks), atol=1e-5
    )
    assert replayed.marginals["Class"] == pytest.approx(seen.marginals["Class"])


def test_the_posterior_follows_a_jump_within_ten_events():
    jumped = STILL.changed({"timeline": [Move(at=40, shifts=(("B.offset", -6.0),))]})
    means = result_of(jumped, 70).track(all_shifts(STILL.network)["B.offset"], Track.MEAN)
    assert np.abs(means[5:40]).max() < 1
    assert np.abs(means[50:] + 6).max() < 1


@pytest.mark.parametrize("kind", ["repair", "switch-off"])
def test_a_remedy_rescues_the_fixed_model_and_can_be_taken_back(kind):
    chosen = QUICK.moved({"A.offset": 22.0, "B.offset": -5.0})
    remedied = chosen.remedied(kind, "A")
    now, later = result_of(remedied, 30), result_of(remedied, 150)
    assert [estimate.shift.name for estimate in now.posterior.culprits()] == ["B.offset"]
    fixed, rescued = (
        later.run.log.score(score)[30:].mean() for score in (Score.FIXED, Score.REMEDIED)
    )
    assert rescued < fixed / 2
    assert remedied.without(remedied.remedies()[0]) == chosen


def test_repair_folds_in_the_posterior_mean():
    before, after = result_of(QUICK, 30), result_of(QUICK.remedied("repair", "A"), 30)
    mean = before.posterior.estimates["A.offset"].mean
    assert after.run.network["A"].intercept[0] == pytest.approx(mean)
    assert after.truth["A.offset"] == pytest.approx(14 - mean)


def test_the_gauge_estimates_the_divergence_of_the_readings():
    # For ΔA = 3 it is 3² × 0.692 / 2, less what a wrong class can absorb.
    gauges = [
        result_of(QUICK.moved({"A.offset": 3.0}).changed({"seed": s}), 60).gauge() for s in range(6)
    ]
    assert np.mean(gauges) == pytest.approx(3.1, abs=0.6)
    assert result_of(STILL, 60).gauge() < 0.05


def test_the_ridge_never_narrows_and_is_named_only_when_it_decides():
    result = result_of(QUICK.changed({"assumptions": {"prior": "paper", "hazard": 0.0}}), 150)
    a, b = (result.posterior.estimates[name].draws for name in ("A.offset", "B.offset"))
    assert a.std() == pytest.approx((3 / 12**2 + 3 / 9**2) ** -0.5, rel=0.05)
    assert (a - b).std() < 0.15
    ridge = result.posterior.ridge
    assert {frozenset(s.node for s in side) for side in (ridge.up, ridge.down)} == {
        frozenset("ABC"),
        frozenset("E"),
    }
    assert [(s.name, round(size)) for s, size in ridge.simplest] == [("A.offset", 14)]
    assert result_of(QUICK, 30).posterior.ridge is None
    assert result_of(
        QUICK.moved(dict.fromkeys(["A.offset", "B.offset", "C.offset"], 8.0)), 30
    ).posterior.ridge


def test_a_long_replay_is_sketched_from_its_last_events():
    chosen = AdaptSettings(events=5000, seed=11)
    rough = finish(sketch(chosen))
    assert (rough.rough, rough.run.first, rough.run.seen) == (True, 4960, 5000)
    assert rough.posterior.estimates["A.offset"].mean == pytest.approx(14, abs=1)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"timeline": [{"kind": "move", "shifts": [["Z.offset", 1]]}]}, "no shift Z.offset"),
        ({"timeline": [{"kind": "move", "shifts": [["A.noise", 0]]}]}, "A.noise needs one number"),
        ({"timeline": [{"kind": "move", "at": 5}, {"kind": "move", "at": 2}]}, "in the order"),
        ({"timeline": [{"kind": "repair", "at": 5, "node": "Z"}]}, "no node Z"),
        ({"evidence": [["O", "z"]]}, "no node O with the state z"),
        ({"network.fixed": ["Z.noise"]}, "no shift Z.noise"),
        ({"network.target": "Z"}, "target Z is not a node"),
        ({"recording": {"source": "x", "nodes": ["A"], "cells": "AAAA"}}, "cut short"),
    ],
)
def test_settings_that_do_not_fit_the_network_are_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        QUICK.changed(changes)
