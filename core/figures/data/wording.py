"""The findings in plain words, the same in the window, the command and the report."""

from dataclasses import dataclass

from core.classifiers.rivals.method import scaled_tolerance
from core.data.changes import Change
from core.data.drift import Drift
from core.data.findings import Findings
from core.data.labels import NEW_CLASS
from core.data.projection import MOST_POINTS
from core.data.settings import JOINT, DataSettings
from core.figures.data import harm_words
from core.monitoring import DPDDM, MONITORS, QUESTIONS
from core.phrases import counted, listed, short

FEW_ROWS = 30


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


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def headline(found: Drift) -> str:
    if isinstance(found, Findings):
        return harm_words.headline(found)
    if not found.changed:
        return "No sign that the data changed"
    return "The data changed" + ", but only by a trifle" * _only_trifles(found)


def _only_trifles(found: Drift) -> bool:
    changed = [change for change in found.changes if change.changed(found.alpha)]
    return bool(changed) and not any(change.matters(found.alpha) for change in changed)


def model_sentence(found: Findings) -> str:
    about, origin = found.about, short(found.about.origin, 50)
    if about.own:
        return (
            f"The monitored model is yours: “{short(about.own.prediction)}” predicts "
            f"“{about.classes.column}” on {about.reference_rows:,} reference rows ({origin})."
        )
    cut = f" {about.classes.names[1]}" * (about.classes.cut is not None and not about.as_number)
    return (
        f"The monitored model is one that Shift Lab trained to predict “{about.classes.column}”"
        f"{cut} on {about.training_rows:,} reference rows ({origin})."
    )


def caption(found: Drift) -> str:
    about, rows = found.about, found.rows
    current = f"{len(rows):,} current rows ({short(rows.description, 50)})"
    if not isinstance(found, Findings):
        return (
            f"With no label there is no model, so only the data are compared: "
            f"{about.reference_rows:,} reference rows ({short(about.origin, 50)}) and {current}."
        )
    return f"{rows.table.introduction} {model_sentence(found)} It meets {current}.".lstrip()


def stand_in(found: Findings) -> str:
    """What D-PDDM watches, if not the monitored model; else ""."""
    about = found.about
    side = f" as {about.classes.names[1]} or not" * about.as_number
    if about.own:
        return f"D-PDDM watches a stand-in, trained to imitate your predictions{side}."
    return side and f"D-PDDM watches a stand-in, trained to classify the label{side}."


def answers(found: Drift) -> list[Answer]:
    """D-PDDM's answer if there is a model, and whether the data changed if that can be tested."""
    result = [_disagreement(found)] if isinstance(found, Findings) else []
    if (p := found.change_p_value) is not None:
        result.append(Answer(QUESTIONS.changed, found.changed, p, _change_evidence(found)))
    return result


def _disagreement(found: Findings) -> Answer:
    verdict = found.verdicts[DPDDM]
    sampled = " sampled" * (verdict.batch_rows < len(found.rows))
    sentences = (
        f"The strongest rival disputes {verdict.statistic:.1%} of {verdict.batch_rows:,}{sampled} "
        f"rows, against {verdict.typical:.1%} on the reference.",
        "That alone does not mean harm." * (found.disputed and not found.worse),
        "Harm can come without it." * (found.worse and not found.disputed),
        "Power is low with so few." * (verdict.batch_rows < FEW_ROWS),
        stand_in(found),
    )
    evidence = " ".join(filter(None, sentences))
    return Answer(QUESTIONS.disagree, found.disputed, verdict.p_value, evidence)


def changed_columns(found: Drift) -> str:
    """As in "2 of 9 columns changed". Trifles are not counted."""
    count = sum(change.matters(found.alpha) for change in found.changes)
    beyond = any(c.changed(found.alpha) and not c.matters(found.alpha) for c in found.changes)
    return f"{count} of {counted(len(found.changes), 'column')} changed{' notably' * beyond}"


def _change_evidence(found: Drift) -> str:
    significant, top = any(c.changed(found.alpha) for c in found.changes), found.ranked()[0]
    evidence = (
        f"{changed_columns(found)}, over {found.about.reference_rows:,} and {len(found.rows):,} "
        "rows."
    )
    if top.matters(found.alpha):
        evidence += f" Largest distance: {top.size:.2f} ({short(top.name, 18)})."
    elif significant:
        evidence += " So many rows show even trifles."
    if found.changed and not significant:
        evidence += f" {MONITORS[JOINT].label} sees a joint change."
    elif significant and not found.changed:
        evidence += " That is borderline: the overall test is stricter."
    return evidence


def effect(found: Drift, change: Change) -> str:
    """The size of a column's change, and whether the model relies on it; "" if it is unchanged."""
    if not change.changed(found.alpha):
        return ""
    reliance = {True: "; the model relies on it", False: "; the model hardly uses it", None: ""}
    return f"A {change.effect} change{reliance[found.relies_on(change.name)]}."


def described(found: Drift, change: Change) -> str:
    return f"{effect(found, change)} {remark(change)}".strip()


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


def notes(found: Drift, settings: DataSettings, *, shared: bool = False) -> list[str]:
    """Sentences on what was read, left out and sampled. If `shared`, ignored columns go unnamed."""
    rows, pair = found.rows, found.pair
    result = list(pair.notes if pair else rows.table.notes)
    if pair:
        named = (name for name in pair.left_out if not (shared and rows.ignores(name)))
        omitted = [f"{name} ({pair.left_out[name]})" for name in named]
        if unnamed := len(pair.left_out) - len(omitted):
            omitted.append(f"{counted(unnamed, 'column')} by choice")
        result.append(f"Left out of the features: {listed(omitted, most=13)}.")
    tested: dict[int, list[str]] = {}
    for name, verdict in found.verdicts.items():
        if verdict.batch_rows < len(rows):
            tested.setdefault(verdict.batch_rows, []).append(MONITORS[name].label)
    if tested:
        samples = "; ".join(f"{size:,} for {', '.join(names)}" for size, names in tested.items())
        result.append(f"Seeded subsamples of the {len(rows):,} current rows: {samples}.")
    if isinstance(found, Findings):
        return harm_words.notes(found) + result + _model_notes(found, settings)
    return result


def _model_notes(found: Findings, settings: DataSettings) -> list[str]:
    rows, pair, about, result = found.rows, found.pair, found.about, []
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
    if len(rows) > len(found.scored.sample):
        result.append(f"The estimate uses a seeded sample of {len(found.scored.sample):,} rows.")
    if len(rows) > MOST_POINTS:
        result.append(f"The picture shows a seeded sample of {MOST_POINTS:,} current rows.")
    calibration = (
        f"Φ comes from {held:,} held-out rows and {len(found.deployment.fixed.rivals):,} rivals"
    )
    if reference := found.deployment.reference:
        tolerance = scaled_tolerance(settings.rivals.tolerance, reference.y)
        calibration += f", whose training error is within ε = {tolerance:.1%} of the model's"
    return [*result, f"{calibration}."]
