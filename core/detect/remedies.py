"""What a remedy does to the true error, beside an oracle that has the deployed labels."""

from dataclasses import dataclass

import numpy as np

from core.caching import cached_job
from core.classifiers.model import Model
from core.detect.settings import Experiment, RemedyChoice
from core.detect.study import Sampler, Study, Truth, study, truth
from core.errors import InputError
from core.monitoring import DPDDM
from core.progress import Job
from core.remedies import REMEDIES
from core.remedies.remedy import Situation, Working
from core.worlds.world import Sample, Shift, World

DEPLOYED_POINTS = 1000
"""The unlabelled points that a remedy may look at."""


@dataclass(frozen=True, eq=False)
class Outcome:
    model: Model
    truth: Truth
    """Under the shift, after the remedy."""
    labelled: Sample
    """The deployed points whose labels were bought."""
    working: Working = None


def remedy(experiment: Experiment, choice: RemedyChoice) -> Job[Outcome]:
    entry = REMEDIES[choice.kind]
    if why := cannot(experiment, choice.kind):
        raise InputError(f"{entry.label} does not apply here. {why}")
    read = {entry.reads: choice.get(entry.reads)} if entry.reads else {}
    relevant = RemedyChoice(kind=choice.kind).changed(read)  # So other sliders rerun nothing.
    return (yield from _remedy((yield from study(experiment)), experiment.shift, relevant))


def cannot(experiment: Experiment, kind: str) -> str:
    world, has_rivals = experiment.data, not experiment.cannot(DPDDM)
    return REMEDIES[kind].cannot(world.classes, has_rivals, world.has_density)


def oracle(experiment: Experiment) -> Job[Outcome]:
    """The same classifier, trained on the deployed points with all their labels."""
    return (yield from _oracle((yield from study(experiment)), experiment.shift))


def deployed_points(sampler: Sampler, shift: Shift) -> Sample:
    return sampler.sample(shift, DEPLOYED_POINTS, "remedy")


def stages(world: World, shift: Shift, steps: int) -> list[Shift]:
    """The shifts on the way to this one, which is the last, with every slider moving evenly."""
    ends = {path: (world.no_shift.get(path), shift.get(path)) for path in shift.sliders()}
    return [
        shift.changed({path: float(np.interp(step, (0, steps), end)) for path, end in ends.items()})
        for step in range(1, steps + 1)
    ]


def situation(fitted: Study, shift: Shift, choice: RemedyChoice) -> Situation:
    sampler, world = fitted.sampler, fitted.world
    training, held, deployed = (
        sampler.training(),
        sampler.held_out(),
        deployed_points(sampler, shift),
    )
    steps = choice.steps if REMEDIES[choice.kind].reads == "steps" else 1
    return Situation(
        fitted.deployment,
        deployed.x,
        deployed.y.take,
        choice.labels,
        (held.x, held.y),
        training.y if training.groups is None else training.groups,
        world.log_ratio(training.x, shift) if world.has_density else None,
        choice.exponent,
        [
            sampler.sample(earlier, DEPLOYED_POINTS, f"stage {number}").x
            for number, earlier in enumerate(stages(world, shift, steps)[:-1])
        ],
    )


@cached_job(len(REMEDIES) + 3)
def _remedy(fitted: Study, shift: Shift, choice: RemedyChoice) -> Job[Outcome]:
    after = yield from REMEDIES[choice.kind].apply(situation(fitted, shift, choice))
    bought = deployed_points(fitted.sampler, shift)[after.labelled]
    return Outcome(after.model, truth(fitted.sampler, after.model, shift), bought, after.working)


@cached_job(2)
def _oracle(fitted: Study, shift: Shift) -> Job[Outcome]:
    old, points = fitted.deployment.known, deployed_points(fitted.sampler, shift)
    model = yield from old.classifier.fit(points.x, points.y, old.classes, old.seed)
    return Outcome(model, truth(fitted.sampler, model, shift), points)
