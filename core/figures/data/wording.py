"""The findings in plain words, the same in the window, the command and the report."""

from dataclasses import dataclass
from math import sqrt

from core.classifiers.rivals.method import scaled_tolerance
from core.data.changes import Change
from core.data.findings import Findings
from core.data.labels import NEW_CLASS
from core.data.model import Errors
from core.data.projection import MOST_POINTS
from core.data.settings import JOINT, DataSettings
from core.intervals import Z95
from core.monitoring import DPDDM, MONITORS
from core.monitoring.harm import is_harmful
from core.phrases import counted, listed, short

FEW_ROWS = 30
WORSE, CHANGED = "Is the model getting worse?", "Did the data change?"


@dataclass(frozen=True)
class Answer:
    question: str
    alarm: bool
    p_value: float
    evidence: str
    """The effect size and the sample size."""

    @property
    def p_text(self) -> str:
        return p_text(self.p_value)


@dataclass(frozen=True)
class ErrorChange:
    before: float
    after: float
    remark: str
    within_noise: bool = False


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def headline(found: Findings, reveal: bool = True) -> str:
    before, after = found.about.errors, found.scored.errors
    if reveal and before and after:
        harmful = is_harmful(before.rate, after.rate)
        if found.worse and not harmful:
            return "Alarm, though the labels show no harm"
        if not found.worse and harmful and not _within_noise(before, after):
            return f"No alarm, yet the true error has risen to {after.rate:.1%}"
    if found.worse:
        return "Alarm: models that agree on the reference disagree here"
    if found.changed:
        return "The data changed, with no sign that the model is worse"
    if found.pair is None:
        return "No sign that the model is worse on these rows"
    return "No sign of a worse model, or of an overall change"


def model_sentence(found: Findings) -> str:
    about = found.about
    cut = f" {about.classes.names[1]}" if about.classes.cut is not None else ""
    return (
        f"The monitored model is one that Shift Lab trained to predict “{about.classes.column}”"
        f"{cut} on {about.training_rows:,} reference rows ({short(about.origin, 50)})."
    )


def caption(found: Findings) -> str:
    rows = found.scored.rows
    return (
        f"{rows.table.introduction} {model_sentence(found)} It meets {len(rows):,} current rows "
        f"({short(rows.description, 50)})."
    ).lstrip()


def answers(found: Findings) -> list[Answer]:
    verdict = found.verdicts[DPDDM]
    sampled = " sampled" * (verdict.batch_rows < len(found.scored.rows))
    evidence = (
        f"The strongest rival disputes {verdict.statistic:.1%} of {verdict.batch_rows:,}{sampled} "
        f"rows, against {verdict.typical:.1%} on the reference."
    )
    if verdict.batch_rows < FEW_ROWS:
        evidence += " Power is low with so few."
    result = [Answer(WORSE, found.worse, verdict.p_value, evidence)]
    if found.pair and (p := found.change_p_value) is not None:
        count = sum(change.changed(found.alpha) for change in found.changes)
        top = found.ranked()[0]
        evidence = (
            f"{count} of {counted(len(found.changes), 'column')} changed, over "
            f"{len(found.pair.reference):,} and {len(found.pair.current):,} rows. "
            f"Largest distance: {top.size:.2f} ({short(top.name, 18)})."
        )
        if found.changed and not count:
            evidence += f" {MONITORS[JOINT].label} sees a joint change."
        elif count and not found.changed:
            evidence += " That is borderline: the overall test is stricter."
        result.append(Answer(CHANGED, found.changed, p, evidence))
    return result


def _within_noise(before: Errors, after: Errors) -> bool:
    """Whether the error rose, but by less than a two-proportion z-test's 95% margin.

    The margin is 1.96 √(p (1 − p) (1/n + 1/m)), where p is the pooled error rate.
    """
    pooled = (before.rate * before.rows + after.rate * after.rows) / (before.rows + after.rows)
    noise = Z95 * sqrt(pooled * (1 - pooled) * (1 / before.rows + 1 / after.rows))
    return 0 < after.rate - before.rate < noise


def truth(found: Findings, reveal: bool) -> ErrorChange | str:
    """The true error, or why it is not shown."""
    before, after = found.about.errors, found.scored.errors
    if not reveal:
        return "Hidden: a monitor has no labels"
    if before is None or after is None:
        return "The current rows have no labels"
    if _within_noise(before, after):
        return ErrorChange(
            before.rate, after.rate, "The rise is within sampling noise", within_noise=True
        )
    if max(abs(errors.balanced - errors.rate) for errors in (before, after)) > 0.05:
        balanced = f"Classes weighed equally: {before.balanced:.0%} → {after.balanced:.0%}"
        return ErrorChange(before.rate, after.rate, balanced)
    return ErrorChange(
        before.rate, after.rate, f"On {before.rows:,} held-out and {after.rows:,} current rows"
    )


def truth_sentence(found: Findings) -> str:
    before, after = found.about.errors, found.scored.errors
    if before is None or after is None:
        return "The true error is unavailable: the current rows have no labels of its classes."
    if _within_noise(before, after):
        judgement = "The rise is within sampling noise"
    else:
        judgement = f"This shift is {'' if is_harmful(before.rate, after.rate) else 'not '}harmful"
    return (
        f"True error: {before.rate:.1%} on {before.rows:,} held-out reference rows, "
        f"{after.rate:.1%} on {after.rows:,} current rows. {judgement}. "
        f"With the classes weighed equally: {before.balanced:.1%} and {after.balanced:.1%}."
    )


def remark(change: Change) -> str:
    """Sentences on a column's new categories, missing share or constancy; "" if there are none."""
    before, after = change.missing
    if change.constant:
        return "Empty, unchanged." if before == 1 else "Constant, unchanged."
    parts = []
    if change.new:
        parts.append(f"New: {listed(list(map(short, change.new)))}.")
    if f"{before:.0%}" != f"{after:.0%}":
        parts.append(f"Missing: {before:.0%} → {after:.0%}.")
    return " ".join(parts)


def notes(found: Findings, settings: DataSettings, *, shared: bool = False) -> list[str]:
    """Sentences on what was read, left out and sampled. If `shared`, ignored columns go unnamed."""
    rows, pair, about = found.scored.rows, found.pair, found.about
    result = list(pair.notes if pair else rows.table.notes)
    if pair:
        named = (name for name in pair.left_out if not (shared and rows.ignores(name)))
        omitted = [f"{name} ({pair.left_out[name]})" for name in named]
        if unnamed := len(pair.left_out) - len(omitted):
            omitted.append(f"{counted(unnamed, 'column')} by choice")
        result.append(f"Left out of the features: {listed(omitted, most=13)}.")
    if found.verdicts[DPDDM].batch_rows < FEW_ROWS:
        result.append("With so few current rows, power is low: a quiet test says little.")
    if new_class_rows := int((found.scored.truth == NEW_CLASS).sum()):
        result.append(
            f"{counted(new_class_rows, 'row')} now have a class that the reference lacks."
        )
    held = len(found.deployment.fixed.pool)
    if pair and about.training_rows + held < len(pair.reference):
        result.append(
            f"Of {len(pair.reference):,} reference rows, a seeded sample of "
            f"{about.training_rows:,} labelled ones trained the model."
        )
    tested: dict[int, list[str]] = {}
    for name, verdict in found.verdicts.items():
        if verdict.batch_rows < len(rows):
            tested.setdefault(verdict.batch_rows, []).append(MONITORS[name].label)
    if tested:
        samples = "; ".join(f"{size:,} for {', '.join(names)}" for size, names in tested.items())
        result.append(f"Seeded subsamples of the {len(rows):,} current rows: {samples}.")
    if len(rows) > MOST_POINTS:
        result.append(f"The picture shows a seeded sample of {MOST_POINTS:,} current rows.")
    calibration = (
        f"Φ comes from {held:,} held-out rows and {len(found.deployment.fixed.rivals):,} rivals"
    )
    if reference := found.deployment.reference:
        tolerance = scaled_tolerance(settings.rivals.tolerance, reference.y)
        calibration += f", whose training error is within ε = {tolerance:.1%} of the model's"
    return [*result, f"{calibration}."]
