"""For each remedy, a world in which it helps and one in which it hurts."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from core.detect.settings import DetectSettings


class Showcase(NamedTuple):
    world: str
    changes: Mapping[str, object]


_FAR = Showcase("sine", {"shift.zeta": 4.0})
_BAD_LABELS = Showcase("sine", {"shift.more.label_noise": 0.2, "remedy.labels": 20})
_TOO_SIMPLE = Showcase("curve", {"shift.move": -0.5, "shift.spread": 0.6})
_NO_OVERLAP = Showcase("curve", {"shift.move": -1.2, "shift.spread": 0.3, "classifier.degree": 3})
_OVERLAPPING = {"data.separation": 1.5, "classifier.kind": "logistic"}
_NEW_SHARES = Showcase("gaussians", _OVERLAPPING | {"shift.positives": 0.9})
_MOVED = Showcase("gaussians", _OVERLAPPING | {"shift.move": 1.0})
_SHOWCASES = {
    "random": (_FAR, _BAD_LABELS),
    "disputed": (_FAR, _BAD_LABELS),
    "importance": (_TOO_SIMPLE, _NO_OVERLAP),
    "true-weights": (_TOO_SIMPLE, _NO_OVERLAP),
    "prior": (_NEW_SHARES, _MOVED),
    "bbse": (_NEW_SHARES, _MOVED),
    "coral": (_MOVED, _NEW_SHARES),
    "self-training": (
        Showcase(
            "moons", {"shift.turn": 70.0, "classifier.kind": "kernel", "classifier.sharpness": 2.0}
        ),
        _MOVED,
    ),
    "groups": (Showcase("shortcut", {"shift.agrees": 0.3}), Showcase("shortcut", {})),
}


def showcase(settings: "DetectSettings", helps: bool) -> "DetectSettings":
    """The settings in which the chosen remedy helps, or hurts. Only the view and seeds are kept."""
    kind, kept = settings.remedy.kind, ("view", "layers", "detectors", "seed", "sample")
    world, changes = _SHOWCASES[kind][not helps]
    fresh = type(settings)().in_world(world).changed({name: settings.get(name) for name in kept})
    return fresh.changed({"remedy.kind": kind, **changes})
