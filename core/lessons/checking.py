"""Checks a lesson's claims against the engine."""

from dataclasses import dataclass

from core.lessons.lesson import Lesson
from core.progress import Job, Progress, stage

FIRST_OTHER_SEED = 101


@dataclass(frozen=True)
class Finding:
    step: int
    claim: str
    holds: bool
    """Whether the claim holds with the lesson's own seed."""
    holds_on: int
    """The number of other seeds with which it holds."""


def check_claims(lesson: Lesson, other_seeds: int = 0) -> Job[list[Finding]]:
    claims = [
        (n, step, claim) for n, step in enumerate(lesson.steps, 1) for claim in step.fields.claims
    ]
    outcomes: list[list[bool]] = [[] for _ in claims]
    # Seed by seed, so that each classifier is trained once.
    for done, seed in enumerate([None, *range(FIRST_OTHER_SEED, FIRST_OTHER_SEED + other_seeds)]):
        share = done / (1 + other_seeds)
        for outcome, (_, step, claim) in zip(outcomes, claims, strict=True):
            yield Progress(f"Checking “{lesson.title}”", share)
            scene = step.scene if seed is None else step.scene.reseeded(seed)
            outcome.append((yield from stage(scene.holds(claim), share, share)))
    return [
        Finding(number, claim, own, sum(others))
        for (number, _, claim), (own, *others) in zip(claims, outcomes, strict=True)
    ]
