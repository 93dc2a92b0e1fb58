"""The findings for the command line, as JSON and as text."""

from typing import Any

from core.commands.common import table
from core.data.drift import Drift
from core.data.findings import Findings
from core.data.harm import Assessment
from core.data.settings import DataSettings
from core.estimation.belief import Belief
from core.estimation.metrics import ERROR, MAE, Metric
from core.figures.data import harm_words, wording
from core.monitoring import MONITORS
from core.phrases import short

_LISTED_COLUMNS = 40
_WITHOUT_MODEL: dict[str, Any] = {
    "model_worse": False,
    "harm": None,
    "segments": [],
    "label": None,
    "warnings": [],
    "true_error": {"reference": None, "current": None},
}


def as_json(found: Drift, settings: DataSettings) -> dict[str, Any]:
    alpha = found.alpha
    columns: dict[str, dict[str, Any]] = {
        change.name: {
            "kind": change.kind,
            "p_value": change.p_value,
            "changed": change.changed(alpha),
            "distance": change.size,
            "effect": change.effect,
            "relied_on": found.relies_on(change.name),
            "missing": change.missing,
            "new": change.new,
            "remark": wording.remark(change),
        }
        for change in found.ranked()
    }
    for name, why in sorted(found.pair.left_out.items()) if found.pair else ():
        columns[name] = {"kind": "ignored", "p_value": None, "changed": False, "remark": why}
    modelled = found if isinstance(found, Findings) else None
    said = [*harm_words.cautions(modelled), wording.stand_in(modelled)] if modelled else []
    if modelled and modelled.harm.blind is None:
        said.append(harm_words.no_estimate(modelled))
    return {
        "reference_rows": found.about.reference_rows,
        "current_rows": len(found.rows),
        **(_model_json(modelled) if modelled else _WITHOUT_MODEL),
        "data_changed": found.changed if found.changes else None,
        "detectors": {
            name: {
                "p_value": verdict.p_value,
                "alarm": verdict.alarms(alpha),
                "statistic": verdict.statistic,
                "rows": verdict.batch_rows,
            }
            for name, verdict in found.verdicts.items()
        },
        "columns": columns,
        "notes": [*filter(None, said), *wording.notes(found, settings)],
    }


def _model_json(found: Findings) -> dict[str, Any]:
    harm, names, label = found.harm, found.about.classes.names, found.harm.label_change
    return {
        "model_worse": found.worse,
        "harm": {
            "verdict": str(harm.verdict),
            "metric": harm.yardstick.name,
            **_interval(harm.belief),
            "reference": harm.belief.before if harm.belief else None,
            "threshold": harm.yardstick.rise,
            "labels": harm.used,
            "without_labels": _interval(harm.blind),
            "collapsed": [names[fall.target] for fall in harm.collapses],
            "columns": harm.columns,
        },
        "segments": [
            {
                "rule": str(segment),
                "columns": list(dict.fromkeys(each.column for each in segment.conditions)),
                "share": segment.share,
                "reference": segment.before,
                "current": segment.after,
                "part": segment.part,
            }
            for segment in harm.segments
        ],
        "label": label
        and {
            "p_value": label.p_value,
            "changed": label.changed(found.alpha),
            "distance": label.size,
        },
        "warnings": harm_words.cautions(found),
        "true_error": dict(zip(("reference", "current"), _true_errors(found, harm), strict=True)),
    }


def _interval(belief: Belief | None) -> dict[str, float | None]:
    return {name: getattr(belief, name, None) for name in ("change", "low", "high")}


def _true_errors(found: Findings, harm: Assessment) -> tuple[float | None, float | None]:
    """The plain or mean absolute error on the reference, and on the labelled current rows."""
    if (estimator := found.watched.judge.estimator) is None:
        return None, None
    metric = Metric(MAE if found.about.as_number else ERROR)
    now = harm.labelled and estimator.measured(metric, harm.outputs.predicted, harm.truth)
    return estimator.before(metric).value, now.after if now else None


def as_text(found: Drift, settings: DataSettings) -> str:
    alpha = found.alpha
    verdicts = [
        f"{each.question} {_word(each.alarm)} ({wording.p_text(each.p_value)}). {each.evidence}"
        for each in wording.answers(found)
    ]
    detectors = [
        (
            MONITORS[name].label,
            f"{v.statistic:.3g}",
            f"{v.typical:.3g}",
            f"{v.p_value:.3f}",
            _word(v.alarms(alpha)),
        )
        for name, v in found.verdicts.items()
    ]
    columns = [
        (
            short(c.name, 32),
            c.kind,
            f"{c.size:.2f}",
            f"{c.corrected:.2g}",
            "yes" if c.changed(alpha) else "no",
            wording.described(found, c),
        )
        for c in found.ranked()[:_LISTED_COLUMNS]
    ]
    notes = wording.notes(found, settings)
    if more := len(found.changes) - len(columns):
        notes.insert(0, f"{more:,} more columns are in --json and --report.")
    modelled = found if isinstance(found, Findings) else None
    parts = (
        modelled and "\n".join(harm_words.cautions(modelled)),
        f"{wording.headline(found)}.\n{wording.caption(found)}",
        modelled and _harm_text(modelled),
        "\n".join(verdicts),
        detectors and table(("detector", "statistic", "by chance", "p", "verdict"), detectors),
        columns and table(("column", "kind", "distance", "corrected p", "changed", ""), columns),
        "\n".join(notes),
    )
    return "\n\n".join(part for part in parts if isinstance(part, str) and part)


def _harm_text(found: Findings) -> str:
    harm = found.harm
    lines = [f"{harm_words.QUESTION} {harm_words.verdict_word(harm)}. {harm_words.evidence(found)}"]
    lines += harm_words.findings(found)
    if step := harm_words.next_step(harm):
        lines.append(f"{step} --to-label FILE writes rows to label; --labels FILE reads them back.")
    return "\n".join(lines)


def _word(alarm: bool) -> str:
    return "Alarm" if alarm else "Quiet"
