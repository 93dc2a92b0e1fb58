"""Mysteries in Adapt's networks, for practice and for homework."""

from functools import cache

import numpy as np

from core.adapt.inference.known import ShiftValues, forecast_knowing, guesses
from core.adapt.inference.posterior import CERTAIN, Posterior
from core.adapt.network import Gaussian, Network
from core.adapt.network.scales import offset_reach
from core.adapt.network.shifts import ShiftVariable, all_shifts, free_shifts
from core.adapt.playback.observed import events_with_truth, observability_of
from core.adapt.playback.result import infer
from core.adapt.settings import AdaptSettings
from core.adapt.simulation.sampling import column, conceal
from core.lessons.mystery import (
    ATTEMPTS,
    NO,
    NOWHERE,
    UNLOCATABLE,
    YES,
    Mystery,
    is_clear,
    questions,
)
from core.progress import Job, stage
from core.scenario import Scenario
from core.settings import MAX_SEED

STORIES = {
    "crates": "Crates of fish are iced, cool or warm. Three thermometers, A, B and C, read a "
    "crate's temperature E. A camera O and a note R are rough guesses.",
    "clinic": "A nurse tells cold, flu and pneumonia apart with two thermometers, an oximeter and "
    "a swab.",
    "pump": "A pump's bearing is judged from heat, shaking and sound. Load adds to heat and "
    "shaking, and an ammeter reads it.",
    "road": "A road is seen by a camera and a laser at midnight (1) and at dawn (2). The model "
    "guesses its state at dawn.",
}
_RIDGES = {
    "crates": (
        ("A.offset", "B.offset", "C.offset"),
        ("E.offset[iced]", "E.offset[cool]", "E.offset[warm]"),
    )
}
"""Groups of offsets that give the same readings when all of one group move alike."""
_KINDS = ("none", "harmless", "harmless", "harmful", "harmful")
_SIZES = (0.06, 0.08, 0.1, 0.15, 0.25, 0.35, 0.5, 0.7)
"""As shares of a slider's reach."""
_EVENTS, _TRUTH_EVENTS = 100, 4000
_MANY_CHANGES, _FEW_CHANGES = 10, 2
"""Guesses that the correction changes: the student's evidence of harm, and of none."""
_UNLIKELY = 0.5
_SHOW = ("network", "two-sides", "shift-over-time", "suspects", "gauge", "events", "step", "play")

_Sizes = tuple[tuple[str, float], ...]


def pose(number: int) -> Job[Mystery]:
    """The practice mystery of that number."""
    rng = np.random.default_rng([number, 1])
    return in_network(str(rng.choice(list(STORIES))), rng)


def in_network(name: str, rng: np.random.Generator) -> Job[Mystery]:
    """A random mystery in that shipped network."""
    calm, ridges = _calm(name), _RIDGES.get(name, ())
    kind = str(rng.choice([*_KINDS, *["ridge"] * len(ridges)]))
    network, harmful = calm.network, kind in ("harmful", "ridge")
    settings, sizes, changes = yield from _clear_case(name, kind, harmful, rng)

    named = all_shifts(network)
    truth = ", ".join(f"{named[n].symbol} = {size:+g}" for n, size in sizes) or "Nothing shifted"
    before, after = _fixed_error(name, ()), _fixed_error(name, sizes)
    solution = f"{truth}. The fixed model's error went from {before:.1%} to {after:.1%}."
    where = _place(network, named[sizes[0][0]]) if sizes else NOWHERE
    if kind == "ridge":
        where = UNLOCATABLE
        solution += " Moving all the thermometers, or E in all classes, gives the same readings."
    brief = (
        f"{STORIES[name]} Perhaps one offset has shifted, {'perhaps three alike, ' * bool(ridges)}"
        "perhaps none. Harm means harm to the fixed model. Correcting for the inferred offsets "
        f"changes {changes} of its first {_EVENTS} guesses."
    )
    places = tuple(dict.fromkeys(_place(network, shift) for shift in offsets_of(network)))
    asked = questions(YES if sizes else NO, YES if harmful else NO, where, places, UNLOCATABLE)
    scenario = Scenario(page="adapt", reveal_truth=False, adapt=settings)
    return Mystery(scenario, _SHOW, brief, asked, solution)


def offsets_of(network: Network) -> list[ShiftVariable]:
    """The shifts that a mystery may hide."""
    return [shift for shift in free_shifts(network) if shift.kind == "offset"]


def _clear_case(
    name: str, kind: str, harmful: bool, rng: np.random.Generator
) -> Job[tuple[AdaptSettings, _Sizes, int]]:
    """Settings whose evidence points to the truth, the shifts, and how many guesses change."""
    calm = _calm(name)
    for _ in range(ATTEMPTS):
        sizes = _draw(name, kind, rng)
        if not is_clear(_fixed_error(name, sizes) - _fixed_error(name, ()), harmful):
            continue
        settings = calm.changed({"seed": int(rng.integers(MAX_SEED))}).moved(dict(sizes))
        posterior = (yield from stage(infer(settings))).posterior
        if _points_to(posterior, {shift for shift, _ in sizes}, _RIDGES.get(name, ())):
            changes = _changed_guesses(settings, posterior)
            if changes >= _MANY_CHANGES if harmful else changes <= _FEW_CHANGES:
                return settings, sizes, changes
    raise RuntimeError(f"No clear mystery in {name}: {kind}")


def _draw(name: str, kind: str, rng: np.random.Generator) -> _Sizes:
    if kind == "none":
        return ()
    network = _calm(name).network
    groups = _RIDGES[name] if kind == "ridge" else [(s.name,) for s in offsets_of(network)]
    group = groups[rng.integers(len(groups))]
    node = network[all_shifts(network)[group[0]].node]
    assert isinstance(node, Gaussian)
    if kind == "ridge":  # The sizes must not depend on the group, or they would tell them apart.
        size = float(rng.integers(5, 8))
    else:
        size = float(f"{rng.choice(_SIZES) * offset_reach(network, node):.2g}")
    size *= float(rng.choice([-1, 1]))
    return tuple((shift, size) for shift in group)


def _points_to(posterior: Posterior, true: set[str], ridges: tuple[tuple[str, ...], ...]) -> bool:
    """Whether the posterior suspects the true shifts, or their ridge, and nothing else."""
    suspects = {name for name, found in posterior.estimates.items() if found.p_shifted > _UNLIKELY}
    if len(true) > 1:
        return posterior.ridge is not None and suspects in map(set, ridges)
    return suspects == true and all(posterior.estimates[n].p_shifted > CERTAIN for n in true)


def _place(network: Network, shift: ShiftVariable) -> str:
    node = network[shift.node]
    name = node.title or node.name
    name += f" ({node.name})" * (node.name not in name.split())
    return f"{name}, in one class" if shift.given else name


@cache
def _calm(name: str) -> AdaptSettings:
    return AdaptSettings().changed({"network": name, "timeline": (), "events": _EVENTS})


def _guesses(network: Network, complete: np.ndarray, shifts: ShiftValues | None) -> np.ndarray:
    """The guesses of a model that assumes these shifts, or of the fixed one."""
    assumed = shifts or ShiftValues.at_rest(network, len(complete))
    seen = conceal(network, complete)
    return guesses(
        network, forecast_knowing(network, assumed, seen, observability_of(network, None))
    )


def _changed_guesses(settings: AdaptSettings, posterior: Posterior) -> int:
    """In how many events the inferred offsets change the model's guess. It needs no labels."""
    network = settings.network
    inferred = {s.name: posterior.estimates[s.name].mean for s in offsets_of(network)}
    believed, _ = events_with_truth(settings.moved(dict(inferred)).stream, 0, _EVENTS)
    _, complete = events_with_truth(settings.stream, 0, _EVENTS)
    fixed, corrected = (_guesses(network, complete, each) for each in (None, believed))
    return int(np.sum(fixed != corrected))


@cache
def _fixed_error(name: str, sizes: _Sizes) -> float:
    """The fixed model's error, measured on many more events than the student sees."""
    settings = _calm(name).moved(dict(sizes))
    network, (_, complete) = settings.network, events_with_truth(settings.stream, 0, _TRUTH_EVENTS)
    truth = complete[:, column(network, network.target)]
    return float(np.mean(_guesses(network, complete, None) != truth))
