"""For each remedy, a world in which it helps and one in which it hurts."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from core.detect.settings import DetectSettings


class Showcase(NamedTuple):
    world: str
    changes: Mapping[str, object]


_KNN = {"classifier.kind": "knn", "classifier.neighbours": 100, "data.size": 500}
_NOISY = {"shift.more.label_noise": 0.3}
_BAD_LABELS = Showcase(
    "sine", _KNN | _NOISY | {"classifier.neighbours": 1, "data.size": 100, "remedy.labels": 200}
)
_TOO_SIMPLE = Showcase("curve", {"shift.move": -0.5, "shift.spread": 0.6})
_NO_OVERLAP = Showcase("gaussians", _KNN | {"shift.more.slide": 4.0, "data.separation": 2.0})
_OVERLAPPING = {"data.separation": 1.5, "classifier.kind": "logistic"}
_NEW_SHARES = Showcase("gaussians", _OVERLAPPING | {"shift.positives": 0.9})
_MOVED = Showcase("gaussians", _OVERLAPPING | {"shift.move": 1.0})
_SHOWCASES = {
    "random": (Showcase("sine", {"shift.zeta": 4.0}), _BAD_LABELS),
    "disputed": (
        Showcase("moons", {"shift.turn": 45.0}),
        Showcase("sine", _KNN | _NOISY | {"remedy.labels": 30}),
    ),
    "importance": (_TOO_SIMPLE, _NO_OVERLAP),
    "true-weights": (_TOO_SIMPLE, _NO_OVERLAP),
    "prior": (_NEW_SHARES, _MOVED),
    "bbse": (_NEW_SHARES, _MOVED),
    "coral": (_MOVED, _NEW_SHARES),
    "self-training": (
        Showcase(
            "moons", {"shift.turn": 70.0, "classifier.kind": "kernel", "classifier.sharpness": 2.0}
        ),
        Showcase("gaussians", _OVERLAPPING | {"shift.move": 1.0, "remedy.steps": 16}),
    ),
    "groups": (Showcase("shortcut", {"shift.agrees": 0.3}), Showcase("shortcut", {})),
}


def showcase(settings: "DetectSettings", helps: bool) -> "DetectSettings":
    """The settings in which the chosen remedy helps, or hurts. Only the view and seeds are kept."""
    kind, kept = settings.remedy.kind, ("view", "layers", "detectors", "seed", "sample")
    world, changes = _SHOWCASES[kind][not helps]
    fresh = type(settings)().in_world(world).changed({name: settings.get(name) for name in kept})
    return fresh.changed({"remedy.kind": kind, **changes})
