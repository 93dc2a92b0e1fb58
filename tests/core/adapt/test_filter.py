"""The filter against exact answers."""

import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import norm

from core.adapt.experiments import EXPERIMENTS, random_shifts, trial_events
from core.adapt.inference import extended as models
from core.adapt.inference.known import ShiftValues, unfixed
from core.adapt.inference.moves import rejuvenate
from core.adapt.network import shipped
from core.adapt.simulation.sampling import column, conceal
from tests.core.adapt.engine import LOOPED, filtered, holding
from tests.core.adapt.enumeration import exact

PAPER = holding(shipped(), "noise")
STEADY = holding(LOOPED, "noise")


def shifted_events(network, count, seed):
    rng = np.random.default_rng(seed)
    on = np.array([[shift.name not in network.fixed] for shift in unfixed(network).shifts])
    return conceal(network, random_shifts(network, on, count, rng).simulate(network, seed))


def runs(network, events, **options):
    """Eight independent runs on the same events, so that their average is close to exact."""
    return filtered(network, np.tile(events, (8, 1, 1)), particles=1024, **options)


def offsets_of(model, particles):
    linear = model.parts.linear
    means = particles.mean.mean(axis=1) * linear.offset_sd
    return {shift.name: mean for shift, mean in zip(linear.offsets, means, strict=True)}


def chances_of(model, particles):
    return {s.name: p for s, p in zip(model.parts.shifts, particles.on.mean(axis=1), strict=True)}


def test_class_posterior_is_within_a_hundredth_of_exact_on_the_papers_network():
    distances = []
    for count in range(1, 6):
        _, complete = trial_events(PAPER, EXPERIMENTS[2], 8, count, np.random.default_rng(count))
        events = conceal(PAPER, complete)
        for found, trial in zip(filtered(PAPER, events)[2].target, events, strict=True):
            distances.append(np.abs(found - exact(PAPER, trial)[1]).sum() / 2)
    assert np.mean(distances) <= 0.01


@pytest.mark.parametrize("seed", range(3))
def test_a_mixed_network_with_loops_and_blank_cells(seed):
    events = shifted_events(STEADY, 4, seed)
    events[1, column(STEADY, "heat")] = events[2, column(STEADY, "lamp")] = np.nan
    events[0, column(STEADY, "gear")] = 1
    _, target, _, sizes = exact(STEADY, events)
    model, state, forecast = runs(STEADY, events)
    assert forecast.target.mean(axis=0) == pytest.approx(target, abs=0.01)
    assert offsets_of(model, state.particles) == pytest.approx(sizes, abs=0.06)


def test_patterns_of_blanks_beyond_the_bound_are_still_learned_from(monkeypatch):
    monkeypatch.setattr(models, "PATTERN_CELLS", 1)
    network = STEADY.changed({"name": "one pattern only"})
    events = shifted_events(network, 4, 5)
    events[0, column(network, "heat")] = events[[1, 3], column(network, "hum")] = np.nan
    _, target, _, sizes = exact(network, events)
    model, state, forecast = runs(network, events)
    assert len(model.patterns) == 1
    assert forecast.target.mean(axis=0) == pytest.approx(target, abs=0.015)
    assert offsets_of(model, state.particles) == pytest.approx(sizes, abs=0.08)


@pytest.mark.parametrize("offsets", [(0, 0, 0, 5, 0, 0), (0, 0, 0, 8, 8, 8), (6, 0, 0, 0, 0, 0)])
def test_the_sparse_prior_and_its_moves_give_the_exact_chances(offsets):
    world = ShiftValues.at_rest(PAPER, 4)
    world.offsets[:] = np.array(offsets)[:, None]
    events = conceal(PAPER, world.simulate(PAPER, 1))
    _, target, chances, _ = exact(PAPER, events, sparse=True)
    model, state, forecast = runs(PAPER, events, prior="sparse")
    assert forecast.target.mean(axis=0) == pytest.approx(target, abs=0.015)
    assert chances_of(model, state.particles) == pytest.approx(chances, abs=0.03)
    particles, rng = state.particles, np.random.default_rng(0)
    for _ in range(12):
        particles = rejuvenate(model, particles, np.tile(events, (8, 1, 1)), rng)
    assert chances_of(model, particles) == pytest.approx(chances, abs=0.03)


@pytest.mark.parametrize("prior", ["paper", "sparse"])
def test_a_noise_factor_matches_quadrature_however_often_it_is_moved(prior):
    everything = [shift.name for shift in unfixed(LOOPED).shifts]
    network = LOOPED.changed({"fixed": [name for name in everything if name != "hum.noise"]})
    world = ShiftValues.at_rest(network, 3)
    world.log_noise[:] = [[0], [0], [1.3]]
    events, grid = conceal(network, world.simulate(network, 2)), np.linspace(-2, 2, 41)
    logs = np.array([exact(network, events, noise={"hum": np.exp(u)})[0] for u in grid])
    slab = np.exp(logs - logs[20]) * norm.pdf(grid, 0, 0.4) * 0.1
    off = 0.8 / 0.2 * (prior == "sparse")
    model, state, _ = runs(network, events, prior=prior)
    particles, rng = state.particles, np.random.default_rng(0)
    for _ in range(15):
        particles = rejuvenate(model, particles, np.tile(events, (8, 1, 1)), rng)
    for found in (state.particles, particles):
        assert found.on.mean() == pytest.approx(slab.sum() / (slab.sum() + off), abs=0.025)
        assert found.log_noise.mean() == pytest.approx(slab @ grid / (slab.sum() + off), abs=0.025)


def test_the_hazard_averages_over_every_time_of_change():
    events, hazard = shifted_events(STEADY, 4, 7), 0.2
    events[2:, column(STEADY, "hum")] += 3
    before = [0.0]
    for stop in range(1, 5):
        pieces = [exact(STEADY, events[first:stop]) for first in range(stop)]
        logs = [
            before[first]
            + np.log(hazard if first else 1)
            + (stop - first - 1) * np.log1p(-hazard)
            + piece[0]
            for first, piece in enumerate(pieces)
        ]
        before.append(logsumexp(logs))
    chances = np.exp(np.array(logs) - before[-1])
    _, state, forecast = runs(STEADY, events, hazard=hazard)
    assert np.bincount(4 - state.particles.age) / 8192 == pytest.approx(chances, abs=0.02)
    assert forecast.target.mean(axis=0) == pytest.approx(chances @ [p[1] for p in pieces], abs=0.01)


def test_statistics_stay_those_of_the_recorded_hidden_states():
    events = shifted_events(LOOPED, 21, 3)
    model, state, _ = filtered(LOOPED, events[None], prior="sparse", hazard=0.05, particles=64)
    particles, tables = state.particles, model.parts.tables
    for k, age in enumerate(particles.age):
        states = model.parts.states(events[None, -age:])[:, 0]
        states[model.plan.order] = particles.history[k, -age:].T
        counts = np.bincount(tables.cells(states).ravel(), minlength=len(tables.nominal))
        assert particles.counts[:, k].tolist() == counts.tolist()
        switch = 2 * states[0] + states[1]
        heat = model.parts.readings(events[-age:])[:, 0]
        assert particles.scatter[:, 0, -1, k] == pytest.approx(np.bincount(switch, heat, 4))
