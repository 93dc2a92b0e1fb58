"""The titles and captions of the Detect page's main plot."""

import numpy as np

from core.classifiers.rivals import RIVALS
from core.detect.estimates import Estimates
from core.detect.inspection import Inspection
from core.detect.settings import DetectSettings
from core.detect.study import Study, Truth
from core.figures.detect.view import TrueError
from core.worlds.world import Shift, ShiftType, World

_MOVES = {
    ShiftType.COVARIATE: "the inputs move",
    ShiftType.LABEL: "the class balance moves",
    ShiftType.CONCEPT: "the right answers move",
}


def kind_of_shift(world: World, shift: Shift) -> str:
    if not (present := world.shift_types(shift)):
        return "No shift: deployment is like training"
    *first, last = present
    phrase = f"{', '.join(first)} and {last} shift" if first else f"{last} shift: {_MOVES[last]}"
    return phrase.capitalize()


def headline(
    settings: DetectSettings, seen: Inspection | None, before: Truth, after: Truth, reveal: bool
) -> tuple[str, str]:
    """The main picture's title and caption. Without `reveal`, only what a monitor can know."""
    layers = settings.layers
    if before.at_chance:
        return "This classifier is at chance level, even with no shift", (
            f"It gets {before.text} of points like its training set wrong, so no shift can hurt it "
            "much.\nGive it more capacity, or choose another."
        )
    if not before.classes:
        return _about_the_regression(settings, before, after, reveal)
    if seen is None or not (layers.rival or layers.fan or layers.field):
        return _about_the_classifier(before, after, reveal)
    verdict, harmful = seen.verdict, after.is_worse_than(before)
    if not verdict.alarms(settings.test.alpha):
        title = "No alarm: the rivals do not disagree unusually here"
        if reveal and harmful:
            title = f"No alarm, yet the true error has risen to {after.error:.1%}"
    elif reveal and not settings.data.shift_types(settings.shift):
        title = "False alarm: nothing has shifted, this batch is just unusual"
    elif reveal and not harmful:
        title = "Alarm, though this shift is not harmful"
    else:
        title = "Alarm: models that agree on the training data disagree here"
    return title, (
        f"The strongest rival contradicts the classifier on {verdict.statistic:.0%} of this batch; "
        f"without a shift, {verdict.typical:.0%} is typical.\n{_about_the_rivals(settings, seen)}"
    )


def one_of_two(
    settings: DetectSettings,
    fitted: Study,
    seen: Inspection | None,
    before: Truth,
    after: Truth,
    reveal: bool,
) -> tuple[str, str]:
    """The title and caption of one of two classifiers that stand side by side."""
    name = fitted.deployment.known.classifier.name(before.classes)
    error = (
        f"Error {before.text} → {after.text}. " * reveal
        + "It is at chance level. " * before.at_chance
    )
    if not reveal and not before.classes:
        return name, "Deployed y is hidden: diamonds show only x."
    alarm = seen and ("alarms" if seen.verdict.alarms(settings.test.alpha) else "is quiet")
    return name, f"{error}D-PDDM {alarm or 'does not apply'}."


def true_error(world: World, before: Truth, after: Truth, with_confidence: bool) -> TrueError:
    harmful = after.is_worse_than(before)
    if before.at_chance:
        judgement = "It was never better than chance"
    elif harmful:
        judgement = "Harmful: chance level or worse" if after.at_chance else "This shift is harmful"
    elif after.error > before.error and after.text != before.text:
        judgement = "A slight rise" + ": under 2 points" * bool(world.classes)
    else:
        judgement = "The error has not risen"
    remark = ""
    if with_confidence and world.classes:
        remark = f"Confidence {before.confidence:.0%} → {after.confidence:.0%}"
    elif world.group_names:
        remark = f"Worst group {np.nanmax(before.by_group):.0%} → {np.nanmax(after.by_group):.0%}"
    noun = "True error" if world.classes else "True mean squared error"
    return TrueError(noun, before.text, after.text, judgement, harmful, remark)


def estimate(found: Estimates | None, classes: int) -> tuple[str, str]:
    if found is None:
        return "No estimate without labels", "A class is missing from training"
    ours, style = found.referees, ".0%" if classes else ".2g"
    low, high = (ours.before + change for change in (ours.low, ours.high))
    peers = (
        f"ATC {found.atc:.0%}, CBPE {found.cbpe:.0%}" if classes else "ATC and CBPE need classes"
    )
    return f"Without labels: {ours.after:{style}} ({low:{style}} to {high:{style}})", peers


def round_headline(settings: DetectSettings, seen: Inspection, number: int) -> tuple[str, str]:
    rate, m = seen.verdict.statistic, seen.verdict.batch_rows
    if settings.compare:
        return f"Round {number}: {rate:.0%} disputed", "By the strongest rival, with no shift."
    return (
        f"Round {number}: the strongest rival disputes {rate:.0%} of an unshifted batch",
        f"Each round draws {m} points like the training data and adds this rate to Φ.\n"
        f"{_about_the_rivals(settings, seen)}",
    )


def _about_the_rivals(settings: DetectSettings, seen: Inspection) -> str:
    rank, search = min(settings.layers.rank, len(seen.rivals)), settings.rivals
    if rank > 1:
        rate = seen.rates[seen.ranked(rank)]
        return f"The marked one ranks {rank:,} of {len(seen.rivals):,}, at {rate:.0%}."
    return RIVALS[search.method].description.format(points=100 * search.tolerance)


def _about_the_regression(
    settings: DetectSettings, before: Truth, after: Truth, reveal: bool
) -> tuple[str, str]:
    name = settings.classifier.name(0).lower()
    earlier = f"On data like its training set, the {name}'s mean squared error is {before.text}."
    if not reveal:
        return (
            "Only the new inputs are known",
            f"{earlier}\nWithout their y, nobody can measure it now.",
        )
    if after.is_worse_than(before):
        return f"The squared error has grown {after.error / before.error:.1f} times", earlier
    return "The model fits the deployed points as well as before", earlier


def _about_the_classifier(before: Truth, after: Truth, reveal: bool) -> tuple[str, str]:
    sure = f"The classifier is {after.confidence:.0%} confident on deployed data"
    earlier = f"On data like its training set it is {before.confidence:.0%} confident"
    if not reveal:
        return sure, f"{earlier}. Without labels, nobody can count its mistakes."
    return (
        f"{sure}, and {1 - after.error:.0%} right",
        f"{earlier}, and {1 - before.error:.0%} right.",
    )
