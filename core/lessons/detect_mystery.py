"""Mysteries in Detect's worlds, for practice and for homework."""

import numpy as np

from core.detect.inspection import verdicts
from core.detect.settings import DetectSettings
from core.detect.study import Truth, study
from core.lessons.detect_cases import CASEBOOKS, Culprit
from core.lessons.mystery import (
    ATTEMPTS,
    NO,
    NOWHERE,
    UNKNOWABLE,
    YES,
    Mystery,
    is_clear,
    questions,
)
from core.monitoring import DPDDM
from core.monitoring.verdict import Verdict
from core.progress import Job, stage
from core.scenario import Scenario
from core.settings import MAX_SEED

_NOTHING = Culprit(NOWHERE, "", (0,), False, "Nothing shifted")
_STILL = 0.3
"""The share of mysteries in which no point moves."""
_CLEAR_GROWTH = 2
"""The factor by which a regression's squared error grows when it is clearly harmed."""
_BASELINES = ("mmd", "kl", "bbsd")
_SHOW = ("scene", "null", "verdicts", "verdict.kl", "new-sample", "test.batch_size")


def pose(number: int) -> Job[Mystery]:
    """The practice mystery of that number."""
    rng = np.random.default_rng([number, 0])
    return in_world(str(rng.choice(list(CASEBOOKS))), rng)


def in_world(world: str, rng: np.random.Generator) -> Job[Mystery]:
    """A random mystery in that world."""
    book, audited = CASEBOOKS[world], bool(rng.integers(2))
    if moved := rng.random() >= _STILL:
        culprit = book.culprits[rng.integers(len(book.culprits))]
    else:
        culprit = _NOTHING if audited or rng.integers(2) else book.relabelled
    settings, size, before, after = yield from clear_case(world, culprit, moved, rng)

    brief = f"{book.story} The orange batch has no labels. At most one thing has changed. " + (
        "An audit has shown that it is not the labelling rule."
        if audited
        else "Nobody has checked the labelling rule."
    )
    solution = f"{culprit.truth.format(size)}. The error went from {before.text} to {after.text}."
    answers = (YES if moved else NO, YES if culprit.harmful else NO, culprit.place)
    if not (moved or audited):
        answers = (UNKNOWABLE,) * 3
        solution += " A changed rule and no shift at all give exactly the same unlabelled points."
    asked = questions(*answers, tuple(each.place for each in book.culprits), UNKNOWABLE)
    return Mystery(Scenario(reveal_truth=False, detect=settings), _SHOW, brief, asked, solution)


def clear_case(
    world: str, culprit: Culprit, moved: bool, rng: np.random.Generator
) -> Job[tuple[DetectSettings, float, Truth, Truth]]:
    """Settings in which neither harm nor alarms are in doubt, the size, and the errors."""
    calm = DetectSettings().in_world(world)
    calm = calm.changed({"test.batch_size": 200, "detectors.running": _BASELINES})
    fitted = yield from stage(study(calm.experiment()))
    for _ in range(ATTEMPTS):
        size = float(rng.choice(culprit.sizes))
        shift = {f"shift.{culprit.slider}": size} if culprit.slider else {}
        settings = calm.changed({"sample": int(rng.integers(MAX_SEED)), **shift})
        before, after = fitted.truth(), fitted.truth(settings.shift)
        found = yield from monitored(settings)
        alarms = sum(verdict.alarms(settings.test.alpha) for verdict in found.values())
        # One alarm alone could be a false one.
        if _is_clear(before, after, culprit.harmful) and (alarms > 1 if moved else not alarms):
            return settings, size, before, after
    raise RuntimeError(f"No clear mystery in {world}: {culprit}")


def monitored(settings: DetectSettings) -> Job[dict[str, Verdict]]:
    """By monitor, the verdicts that a student is shown."""
    names = settings.able((DPDDM, *_BASELINES))
    return stage(verdicts(settings.experiment(), settings.sample, names))


def _is_clear(before: Truth, after: Truth, harmful: bool) -> bool:
    if before.classes:
        return is_clear(after.error - before.error, harmful)
    return after.error >= _CLEAR_GROWTH * before.error if harmful else after.error <= before.error
