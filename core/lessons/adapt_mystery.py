"""Mysteries on the Adapt page."""

import numpy as np

from core.adapt.inference.known import ShiftValues, forecast_knowing, losses
from core.adapt.network.shifts import all_shifts
from core.adapt.playback.observed import observability_of
from core.adapt.playback.result import infer
from core.adapt.settings import AdaptSettings
from core.adapt.simulation.sampling import column, conceal, simulate
from core.adapt.simulation.timeline import courses_of
from core.lessons.mystery import NO, NOWHERE, UNLOCATABLE, YES, Mystery, is_clear, questions
from core.progress import Job, stage
from core.scenario import Scenario
from core.settings import MAX_SEED

_SENSORS, _CLASSES = "ABC", "abc"
_PLACES = {**{name: f"Sensor {name}" for name in _SENSORS}, "E": "E, in one class"}
_KINDS = ("none", "none", "small", "small", "large", "large", "class", "class", "ridge", "ridge")
_EVENTS, _TRUTH_EVENTS = 100, 4000
_SHOW = ("network", "two-sides", "shift-over-time", "suspects", "gauge", "events", "step", "play")
_BRIEF = (
    "The model has watched these events without labels. Perhaps one offset has shifted, "
    "perhaps three alike, perhaps none. Harm means harm to the fixed model."
)


def pose(number: int) -> Job[Mystery]:
    rng = np.random.default_rng([number, 1])
    kind = _KINDS[rng.integers(len(_KINDS))]
    calm = Scenario().adapt.changed({"timeline": (), "events": _EVENTS})
    before, harmful = _fixed_error(calm), kind not in ("none", "small")
    while True:
        shifts, where = _draw(kind, rng)
        settings = calm.changed({"seed": int(rng.integers(MAX_SEED))}).moved(dict(shifts))
        if is_clear((after := _fixed_error(settings)) - before, harmful):
            culprits = (yield from stage(infer(settings))).posterior.culprits()
            if kind == "ridge" or {found.shift.name for found in culprits} == set(shifts):
                break

    named = all_shifts(calm.network)
    truth = (
        ", ".join(f"{named[n].symbol} = {size:+g}" for n, size in shifts.items())
        or "Nothing shifted"
    )
    solution = f"{truth}. The fixed model's error went from {before:.1%} to {after:.1%}."
    if kind == "ridge":
        solution += " Moving all three sensors, or E in all three classes, gives the same readings."
    asked = questions(
        YES if shifts else NO, YES if harmful else NO, where, tuple(_PLACES.values()), UNLOCATABLE
    )
    scenario = Scenario(page="adapt", reveal_truth=False, adapt=settings)
    return Mystery(scenario, _SHOW, _BRIEF, asked, solution)


def _draw(kind: str, rng: np.random.Generator) -> tuple[dict[str, float], str]:
    """Random shift sizes by name, and the correct answer to "Where is it?"."""
    sign, which = float(rng.choice([-1, 1])), rng.integers(3)
    sensors = [f"{name}.offset" for name in _SENSORS]
    classes = [f"E.offset[{state}]" for state in _CLASSES]
    match kind:
        case "small" | "large":
            size = rng.choice([1.5, 2.0] if kind == "small" else [14, 16, 18, 20])
            return {sensors[which]: sign * float(size)}, _PLACES[_SENSORS[which]]
        case "class":
            return {classes[which]: sign * float(rng.integers(5, 8))}, _PLACES["E"]
        case "ridge":
            moved = (sensors, classes)[rng.integers(2)]
            return dict.fromkeys(moved, sign * float(rng.integers(5, 8))), UNLOCATABLE
    return {}, NOWHERE


def _fixed_error(settings: AdaptSettings) -> float:
    """The fixed model's error, measured on many more events than the student sees."""
    network = settings.network
    complete = simulate(
        network, courses_of(settings.stream, 0, _TRUTH_EVENTS), _TRUTH_EVENTS, seed=0
    )
    at_rest, observability = (
        ShiftValues.at_rest(network, _TRUTH_EVENTS),
        observability_of(network, None),
    )
    forecast = forecast_knowing(network, at_rest, conceal(network, complete), observability)
    return float(losses(network, forecast, complete[:, column(network, network.target)]).mean())
