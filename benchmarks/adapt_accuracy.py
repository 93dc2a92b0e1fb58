"""Adapt's statistical targets, on the paper's network.

python -m benchmarks.adapt_accuracy [opening] [exact] [coverage] [sparse] [relock] [tables]
"""

import sys
from collections.abc import Iterator

import numpy as np

from core.adapt.experiments import EVENTS, EXPERIMENTS, paper_tables, random_shifts, trial_events
from core.adapt.inference.extended import ExtendedNetwork, Observability, extend
from core.adapt.inference.filter import State, start, step
from core.adapt.inference.known import ShiftValues, forecast_knowing, losses, unfixed
from core.adapt.inference.sizes import joint_draws
from core.adapt.network import shipped
from core.adapt.settings import Assumptions
from core.adapt.simulation.sampling import conceal
from core.progress import finish
from tests.core.adapt.engine import filtered, holding
from tests.core.adapt.enumeration import exact
from tests.core.adapt.opening import opening

NETWORK = shipped()
SHIFTS = unfixed(NETWORK).shifts
SENSORS = np.array([3, 4, 5])
"""The places of ΔA, ΔB and ΔC among the offsets, after E's three."""
BATCH = 8
Check = Iterator[tuple[str, float, float, float]]
"""What was measured, its value, and the least and most that it may be."""


def stream(
    world: ShiftValues, assumptions: Assumptions, rng: np.random.Generator
) -> Iterator[tuple[ExtendedNetwork, State]]:
    """The state of a batch of trials after each event."""
    events = conceal(NETWORK, world.simulate(NETWORK, int(rng.integers(2**31))))
    events = events.reshape(BATCH, -1, len(NETWORK.nodes))
    model = extend(NETWORK, assumptions, Observability.of(NETWORK))
    state = start(model, rng, BATCH)
    for n in range(events.shape[1]):
        state, _ = step(model, state, events[:, : n + 1], rng)
        yield model, state


def check_exact() -> Check:
    network, distances = holding(NETWORK, "noise"), []
    for count in range(1, 8):
        _, complete = trial_events(network, EXPERIMENTS[2], 30, count, np.random.default_rng(count))
        events = conceal(network, complete)
        for found, trial in zip(filtered(network, events)[2].target, events, strict=True):
            distances.append(np.abs(found - exact(network, trial)[1]).sum() / 2)
    yield "Total variation from exact, N ≤ 7", float(np.mean(distances)), 0, 0.01


def check_coverage() -> Check:
    rng, found = np.random.default_rng(0), dict[tuple[int, str], list[float]]()
    on = np.array([[shift.name not in NETWORK.fixed] * BATCH for shift in SHIFTS])
    for batches, marks in ((60, (3, 30)), (25, (300,)), (6, (3000,))):
        for _ in range(batches):
            world = random_shifts(NETWORK, on, marks[-1], rng)
            for model, state in stream(world, Assumptions(prior="paper", hazard=0.0), rng):
                for kind, share in (
                    _covered(model, state, world, rng) if state.seen in marks else ()
                ):
                    found.setdefault((state.seen, kind), []).append(share)
    for (seen, kind), shares in found.items():
        bounds = (87, 93) if seen <= 300 else (85, 100)
        yield f"Coverage of {kind}, N={seen}, %", 100 * float(np.mean(shares)), *bounds


def _covered(
    model: ExtendedNetwork, state: State, world: ShiftValues, rng: np.random.Generator
) -> Iterator[tuple[str, float]]:
    sizes, cells = joint_draws(model, state.particles, 1, rng)
    kinds = {
        "offsets": (sizes[:6], world.offsets),
        "sums such as ΔEa + ΔA": (sizes[:3] + sizes[3:6], world.offsets[:3] + world.offsets[3:]),
        "noise": (sizes[6:9], world.log_noise[1:]),
        "tables": (cells, world.cells),
    }
    for kind, (draws, truth) in kinds.items():
        by_trial = draws.reshape(len(draws), -1, BATCH, model.particles)
        low, high = np.quantile(by_trial, [0.05, 0.95], axis=(1, 3))
        true = truth.reshape(len(truth), BATCH, -1)[..., 0]
        yield kind, float(((low <= true) & (true <= high)).mean())


def _large_offsets(rng: np.random.Generator, spread: np.ndarray | float) -> np.ndarray:
    """Offsets (BATCH,) drawn from the prior, given that they exceed 3."""
    draws = np.reshape(spread, (-1, 1)) * rng.standard_normal((BATCH, 50))
    return draws[np.arange(BATCH), (np.abs(draws) > 3).argmax(axis=1)]


def check_sparse() -> Check:
    rng, first, flagged = np.random.default_rng(0), [], []
    for _ in range(125):
        moved, world = rng.integers(6, size=BATCH), ShiftValues.at_rest(NETWORK, BATCH * 30)
        quiet = _chances(world, rng)
        flagged += list((quiet > 0.5).any(axis=0))
        sizes = _large_offsets(rng, unfixed(NETWORK).linear.offset_sd[moved])
        world.offsets.reshape(6, BATCH, 30)[moved, np.arange(BATCH)] = sizes[:, None]
        first += list(_chances(world, rng).argmax(axis=0) == moved)
    yield "One offset over 3 is ranked first, %", 100 * float(np.mean(first)), 98, 100
    yield "Any shift over 0.5 when none moved, %", 100 * float(np.mean(flagged)), 0, 2


def _chances(world: ShiftValues, rng: np.random.Generator) -> np.ndarray:
    """(shifts, BATCH), after the last event, under the page's defaults."""
    *_, (model, state) = stream(world, Assumptions(), rng)
    return state.particles.on.reshape(-1, BATCH, model.particles).mean(axis=2)


def check_relock() -> Check:
    """Locked: the posterior mean is within one sensor sd of the truth, and stays there."""
    rng, trials = np.random.default_rng(0), np.arange(BATCH)
    for name, jump in (
        ("of 3", lambda: np.full(BATCH, 3.0)),
        ("over 3", lambda: _large_offsets(rng, 12)),
    ):
        waits = []
        for _ in range(12):
            moved, sizes = rng.choice(SENSORS, BATCH), jump()
            world = ShiftValues.at_rest(NETWORK, BATCH * 100)
            world.offsets.reshape(6, BATCH, 100)[moved, trials, 60:] = sizes[:, None]
            wait = np.ones(BATCH)
            for model, state in stream(world, Assumptions(), rng):
                means = state.particles.mean.reshape(6, BATCH, -1).mean(axis=2)[moved, trials]
                wrong = np.abs(means * model.parts.linear.offset_sd[moved] - sizes) > 1
                wait[wrong] = state.seen - 59
            waits += list(wait)
        yield f"Median events to re-lock after a jump {name}", float(np.median(waits)), 0, 10


def check_tables() -> Check:
    rng, observability = np.random.default_rng(0), Observability.of(NETWORK)
    for experiment in EXPERIMENTS:
        events = trial_events(NETWORK, experiment, 100_000, 1, rng)[1][:, 0]
        fixed = forecast_knowing(
            NETWORK,
            ShiftValues.at_rest(NETWORK, len(events)),
            conceal(NETWORK, events),
            observability,
        )
        error, paper = 100 * losses(NETWORK, fixed, events[:, 0]).mean(), 100 * experiment.paper[0]
        yield f"Table {experiment.table}, fixed model, %", error, paper - 1, paper + 1
    outcomes = finish(paper_tables(12_000, 32, ("paper",), 0))
    for outcome, most in zip(outcomes, (1.2, 6.5, 6.5, 1.2), strict=True):
        table, errors = outcome.experiment.table, 100 * outcome.errors
        for events, error, paper in zip(
            EVENTS, errors[1:], outcome.experiment.paper[1:], strict=False
        ):
            bounds = (0, most) if events == 30 else (100 * paper - 3.5, 100 * paper + 3.5)
            yield f"Table {table}, N={events}, %", error, *bounds
        yield (
            f"Table {table}, N=30 less the knowing model's {errors[-1]:.1f}",
            errors[-2] - errors[-1],
            -1,
            1,
        )


def check_opening() -> Check:
    true, clear, covered = np.array([opening(seed) for seed in range(1000, 1400)]).T
    yield "The opening view is true, % of seeds", 100 * true.mean(), 90, 100
    yield "It is true and clear, %", 100 * (true & clear).mean(), 90, 100
    yield "Its 90% interval holds the truth, %", 100 * covered.mean(), 87, 93


CHECKS = {
    "opening": check_opening,
    "exact": check_exact,
    "sparse": check_sparse,
    "relock": check_relock,
    "tables": check_tables,
    "coverage": check_coverage,
}


def main() -> bool:
    met = []
    for name in sys.argv[1:] or CHECKS:
        for measure, value, least, most in CHECKS[name]():
            met.append(least <= value <= most)
            verdict = "" if met[-1] else "  MISSED"
            print(f"{measure}: {value:.3g} (target {least:.3g} to {most:.3g}){verdict}", flush=True)
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
