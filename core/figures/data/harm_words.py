"""How much worse the model is, in plain words. Every sentence follows from the one verdict."""

from core.data.criterion import Yardstick
from core.data.findings import Findings
from core.data.harm import FEWEST_LABELS, Assessment
from core.data.later_labels import spelled_otherwise, unknown_labels
from core.data.segments import Segment
from core.estimation.belief import Belief, Harm
from core.estimation.labelling import ROUND
from core.estimation.metrics import BALANCED, ERROR, MAE, OF_ONE_CLASS
from core.phrases import counted, first_few, listed, short, with_minus

QUESTION = "Is the model getting worse?"
_NOUNS = {ERROR: "error", BALANCED: "balanced error", MAE: "mean absolute error"}


def metric_noun(name: str) -> str:
    """For a metric's name, such as "recall:yes"."""
    kind, _, target = name.partition(":")
    return _NOUNS.get(kind) or f"{kind} of “{short(target)}”"


class Units:
    """Spells a metric's values. Recall and precision are shown as they are, and not as losses."""

    def __init__(self, counts: Yardstick) -> None:
        self.noun, self.is_rate = metric_noun(counts.name), counts.metric.kind != MAE
        self.is_score = counts.metric.kind in OF_ONE_CLASS
        self.rise = "fall" if self.is_score else "rise"
        self.factor = 100 if self.is_rate else 1

    def level(self, loss: float) -> str:
        return f"{1 - loss if self.is_score else loss:.1%}" if self.is_rate else _number(loss)

    def number(self, change: float) -> str:
        return f"{100 * abs(change):.1f}" if self.is_rate else _number(abs(change))

    def amount(self, change: float) -> str:
        """Its size, without a sign."""
        number = self.number(change).removesuffix(".0")
        return f"{number} point{'s' * (number != '1')}" if self.is_rate else number

    def signed(self, change: float) -> str:
        """As a rise in the loss."""
        return with_minus(f"{'-' if change < 0 else '+'}{self.number(change)}")

    def interval(self, belief: Belief) -> str:
        return f"{self.signed(belief.low)} to {self.signed(belief.high)}"

    def span(self, belief: Belief) -> str:
        """The interval, as values of the metric."""
        ends = [self.level(belief.before + change) for change in (belief.low, belief.high)]
        return " to ".join(ends[::-1] if self.is_score else ends)


def _number(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= value < 1e12 else f"{value:.3g}"


def verdict_word(harm: Assessment) -> str:
    if harm.verdict is Harm.CANNOT_TELL:
        return "Cannot tell" + " without labels" * (not harm.used)
    if harm.verdict is Harm.NO_SIGN:
        return "No sign of harm"
    return "Worse" if harm.belief and harm.belief.low > 0 else "Probably worse"


def headline(found: Findings) -> str:
    harm, belief, units = found.harm, found.harm.belief, Units(found.harm.yardstick)
    if harm.verdict is Harm.NO_SIGN:
        changed = found.changed and any(change.matters(found.alpha) for change in found.changes)
        return "No sign of harm" + ", though the data changed" * changed
    if harm.verdict is Harm.WORSE and belief:
        way = "down" if units.is_score else "up"
        if harm.complete:
            return f"Worse: the {units.noun} is {way} {units.amount(belief.change)}"
        return (
            f"{verdict_word(harm)}: the {units.noun} is {way} about {units.amount(belief.change)}"
        )
    if harm.complete and harm.collapses:
        name = short(found.about.classes.names[harm.collapses[0].target])
        return f"Cannot tell from the {units.noun}: class “{name}” has collapsed"
    if harm.complete:
        return "Cannot tell, even with all labels"
    if harm.used:
        return f"Cannot tell yet: {harm.used:,} labels are too few"
    return "Cannot tell without labels"


def basis(harm: Assessment) -> str:
    if harm.complete:
        return "With all labels" if harm.used == len(harm.truth) else f"On {harm.used:,} labels"
    return f"With {harm.used:,} labels" if harm.informed else "Without labels"


def evidence(found: Findings) -> str:
    """The change with its interval, and what that means for the verdict."""
    harm, belief, units = found.harm, found.harm.belief, Units(found.harm.yardstick)
    if belief is None:
        quiet = harm.verdict is Harm.NO_SIGN
        return "D-PDDM is quiet, as it seldom is under harm. " * quiet + no_estimate(found)
    source = "Measured" if harm.complete and harm.informed else f"Estimated {basis(harm).lower()}"
    way = "up" if (belief.change >= 0) != units.is_score else "down"
    said = (
        f"{source}: the {units.noun} goes from {units.level(belief.before)} to "
        f"{units.level(belief.after)}, {way} {units.amount(belief.change)} "
        f"(90% interval: {units.span(belief) if units.is_score else units.interval(belief)})."
    )
    if harm.verdict is Harm.NO_SIGN and belief.high > harm.yardstick.rise:
        noise = " That is within noise." * (belief.change >= harm.yardstick.rise)
        return f"{said}{noise} A {units.rise} of up to {units.amount(belief.high)} could hide."
    if harm.complete and harm.verdict is Harm.CANNOT_TELL and not harm.collapses:
        return f"{said} With this many rows, that is too close to what counts as harm."
    return said


def no_estimate(found: Findings) -> str:
    if found.pair or found.changes:
        noun = metric_noun(found.harm.yardstick.name)
        return f"The {noun} cannot be worked out: there are no rows for it to count."
    return (
        "This monitor is from Shift Lab 0.1.0: it cannot estimate the error without labels, "
        "test columns or find segments. Save it again from the reference table."
    )


def next_step(harm: Assessment) -> str:
    """What more labels would do; "" if there are none to add."""
    if harm.complete or not len(harm.asked):
        return ""
    if 0 < harm.labelled < FEWEST_LABELS:
        return f"{counted(harm.labelled, 'label')} so far. They count from {FEWEST_LABELS} on."
    if harm.verdict is Harm.CANNOT_TELL:
        return f"Label {ROUND}{' more' * bool(harm.used)} rows to narrow the interval."
    return "" if harm.used else "Only labels can show a change in how rows are labelled."


def cautions(found: Findings) -> list[str]:
    """What must be said before any verdict."""
    traits, about = found.watched.judge.traits, found.about
    label, said = short(about.classes.column), []
    if traits.guesses:
        said.append(
            f"The model is no better than guessing “{label}” on the reference, so it has little "
            "to lose and the verdict says little."
        )
    classes = first_few(about.classes.names, 6)
    if spelled_otherwise(about, about.truth(found.rows.table)):
        said.append(f"The current table's labels are not used: none of them is one of {classes}.")
    elif unknown := unknown_labels(about, found.harm.truth):
        said.append(
            f"For {counted(unknown, 'row')} the label is none of {classes}. Each counts as a "
            "mistake of the model's, so check the spelling."
        )
    if traits.leak and about.own and traits.leak == about.own.prediction:
        said.append(
            "The predictions are never wrong on the reference. If the model was trained on those "
            "rows, any new rows will look worse."
        )
    elif traits.leak:
        said.append(
            f"The column “{short(traits.leak)}” gives the label away: it alone predicts “{label}” "
            "almost perfectly. Leave it out, unless it is known before the label is."
        )
    return said


def findings(found: Findings, most: int = 3) -> list[str]:
    """Sentences on up to `most` collapsed classes and segments, on columns, and on the label."""
    harm, names, said = found.harm, found.about.classes.names, []
    for fall in harm.collapses[:most]:
        name, figures = short(names[fall.target]), f"from {fall.before:.0%} to {fall.after:.0%}"
        if not fall.of_recall:
            said.append(
                f"Class “{name}” has all but vanished from the predictions, {figures}: it has "
                "become rare, or its recall has collapsed."
            )
        elif harm.complete:
            said.append(f"Class “{name}” has collapsed: its recall fell {figures}.")
        else:
            said.append(f"Class “{name}” has probably collapsed: its recall goes {figures}.")
    said += [
        f"Where {segment}: {segment_figures(harm, segment)}." for segment in harm.segments[:most]
    ]
    if harm.columns and (most > 1 or not harm.segments):
        moved = listed([f"“{short(name)}”" for name in harm.columns])
        said.append(
            f"Of the changed columns, {moved} best account{'s' * (len(harm.columns) == 1)} for it."
        )
    if (label := harm.label_change) and label.matters(found.alpha):
        said.append(f"The label's own distribution changed, by {label.size:.2f}.")
    return said


def segment_figures(harm: Assessment, segment: Segment) -> str:
    units = Units(harm.yardstick)
    before = "" if segment.before is None else f"{units.level(segment.before)} → "
    expected = "expected " * (not harm.complete)
    return (
        f"{segment.share:.0%} of rows, {expected}{units.noun} {before}{units.level(segment.after)}"
    )


def notes(found: Findings) -> list[str]:
    harm, units = found.harm, Units(found.harm.yardstick)
    said = [f"A {units.rise} of {units.amount(harm.yardstick.rise)} counts as harm."]
    if harm.labelled >= FEWEST_LABELS and (unused := harm.labelled - harm.used):
        said.append(
            f"{counted(unused, 'label')} were not used: their rows are not a fair sample, so they "
            "cannot stand for the others."
        )
    if harm.used and harm.used < len(harm.truth):
        said.append("The labelled rows are taken to be typical, and not chosen by their outcome.")
    return said
