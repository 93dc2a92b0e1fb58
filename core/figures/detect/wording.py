"""The titles and captions of the Detect page's main plot."""

from core.classifiers.rivals import RIVALS
from core.detect.estimates import Estimates
from core.detect.inspection import Inspection
from core.detect.settings import DetectSettings
from core.detect.study import Truth
from core.monitoring.harm import is_harmful
from core.worlds.world import Shift, ShiftType

_MOVES = {
    ShiftType.COVARIATE: "the inputs move",
    ShiftType.PRIOR: "the class balance moves",
    ShiftType.CONCEPT: "the right answers move",
}


def kind_of_shift(shift: Shift) -> str:
    if not (present := [name for name, there in shift.types().items() if there]):
        return "No shift: deployment is like training"
    *first, last = present
    phrase = f"{', '.join(first)} and {last} shift" if first else f"{last} shift: {_MOVES[last]}"
    return phrase.capitalize()


def headline(
    settings: DetectSettings, seen: Inspection, before: Truth, after: Truth, reveal: bool
) -> tuple[str, str]:
    """The main picture's title and caption. Without `reveal`, only what a monitor can know."""
    layers, verdict = settings.layers, seen.verdict
    if not (layers.rival or layers.fan or layers.field):
        return _about_the_classifier(before, after, reveal)
    harmful = is_harmful(before.error, after.error)
    if not verdict.alarms(settings.test.alpha):
        title = "No alarm: the rivals do not disagree unusually here"
        if reveal and harmful:
            title = f"No alarm, yet the true error has risen to {after.error:.1%}"
    elif reveal and not any(settings.shift.types().values()):
        title = "False alarm: nothing has shifted, this batch is just unusual"
    elif reveal and not harmful:
        title = "Alarm, though this shift is not harmful"
    else:
        title = "Alarm: models that agree on the training data disagree here"
    return title, (
        f"The strongest rival contradicts the classifier on {verdict.statistic:.0%} of this batch; "
        f"without a shift, {verdict.typical:.0%} is typical.\n{_about_the_rivals(settings, seen)}"
    )


def estimate(found: Estimates) -> tuple[str, str]:
    ours = found.referees
    low, high = (ours.before + change for change in (ours.low, ours.high))
    return (
        f"Without labels: {ours.after:.0%} ({low:.0%} to {high:.0%})",
        f"ATC {found.atc:.0%}, CBPE {found.cbpe:.0%}",
    )


def round_headline(settings: DetectSettings, seen: Inspection, number: int) -> tuple[str, str]:
    rate, m = seen.verdict.statistic, seen.verdict.batch_rows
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


def _about_the_classifier(before: Truth, after: Truth, reveal: bool) -> tuple[str, str]:
    sure = f"The classifier is {after.confidence:.0%} confident on deployed data"
    earlier = f"On data like its training set it is {before.confidence:.0%} confident"
    if not reveal:
        return sure, f"{earlier}. Without labels, nobody can count its mistakes."
    return (
        f"{sure}, and {1 - after.error:.0%} right",
        f"{earlier}, and {1 - before.error:.0%} right.",
    )
