"""What each of the painter's tools does to the settings. Each function returns the changes."""

from math import dist

from core.detect.settings import Experiment
from core.errors import InputError
from core.worlds.painted import MOST_DABS, REACH, Dabs, Painted, PaintedShift

Changes = dict[str, object]
_SPACING, _ERASER = 1.0, 2.0
"""The least distance between a class's dabs, and the eraser's radius, in dab widths."""


def brushed(experiment: Experiment, deployed: bool, label: int, x: float, y: float) -> Changes:
    world, dabs, at = _canvas(experiment, deployed, x, y)
    if any(own == label and dist(at, centre) < _SPACING * world.sd for *centre, own in dabs):
        return {}
    if len(dabs) >= MOST_DABS:
        raise InputError(f"A painting holds at most {MOST_DABS:,} dabs. Erase some first.")
    return _with(experiment, deployed, (*dabs, (*at, label)))


def erased(experiment: Experiment, deployed: bool, x: float, y: float) -> Changes:
    world, dabs, at = _canvas(experiment, deployed, x, y)
    kept = tuple(dab for dab in dabs if dist(at, dab[:2]) > _ERASER * world.sd)
    return _with(experiment, deployed, kept) if kept != dabs else {}


def cleared(experiment: Experiment, deployed: bool) -> Changes:
    return _with(experiment, deployed, ())


def moved(experiment: Experiment, label: int, right: float, up: float) -> Changes:
    """One class's deployed cloud, dragged."""
    _, dabs, _ = _canvas(experiment, True, 0, 0)
    return _with(
        experiment,
        True,
        tuple(
            (*_place(x + right, y + up), own) if own == label else (x, y, own) for x, y, own in dabs
        ),
    )


def as_in_training(experiment: Experiment) -> Changes:
    return _with(experiment, True, None) | {"shift": experiment.data.no_shift}


def _canvas(
    experiment: Experiment, deployed: bool, x: float, y: float
) -> tuple[Painted, Dabs, tuple[float, float]]:
    """The world, the painting, and the point in the painting's own frame."""
    world, shift = experiment.data, experiment.shift
    assert isinstance(world, Painted) and isinstance(shift, PaintedShift)
    if deployed:
        return world, world.deployed(shift), _place(x - shift.move, y - shift.lift)
    return world, world.dabs, _place(x, y)


def _place(x: float, y: float) -> tuple[float, float]:
    return round(min(max(x, -REACH), REACH), 2), round(min(max(y, -REACH), REACH), 2)


def _with(experiment: Experiment, deployed: bool, dabs: Dabs | None) -> Changes:
    own, other = ("shift.dabs", "data.dabs") if deployed else ("data.dabs", "shift.dabs")
    everything = (*(dabs or ()), *(experiment.get(other) or ()))
    return {own: dabs, "data.three": any(label == 2 for *_, label in everything)}
