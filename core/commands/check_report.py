"""The findings for the command line, as JSON and as text."""

from typing import Any

from core.commands.common import table
from core.data.findings import Findings
from core.data.settings import DataSettings
from core.figures.data import wording
from core.monitoring import MONITORS
from core.phrases import short

_LISTED_COLUMNS = 40


def as_json(found: Findings, settings: DataSettings) -> dict[str, Any]:
    about, alpha, after = found.about, found.alpha, found.scored.errors
    columns: dict[str, dict[str, Any]] = {
        change.name: {
            "kind": change.kind,
            "p_value": change.p_value,
            "changed": change.changed(alpha),
            "distance": change.size,
            "missing": change.missing,
            "new": change.new,
            "remark": wording.remark(change),
        }
        for change in found.ranked()
    }
    for name, why in sorted(found.pair.left_out.items()) if found.pair else ():
        columns[name] = {"kind": "ignored", "p_value": None, "changed": False, "remark": why}
    return {
        "reference_rows": about.reference_rows,
        "current_rows": len(found.scored.rows),
        "model_worse": found.worse,
        "data_changed": found.changed if found.pair else None,
        "true_error": {
            "reference": about.errors.rate if about.errors else None,
            "current": after.rate if after else None,
        },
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
        "notes": wording.notes(found, settings),
    }


def as_text(found: Findings, settings: DataSettings) -> str:
    alpha = found.alpha
    verdicts = "\n".join(
        f"{each.question} {_word(each.alarm)} ({wording.p_text(each.p_value)}). {each.evidence}"
        for each in wording.answers(found)
    )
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
            wording.remark(c),
        )
        for c in found.ranked()[:_LISTED_COLUMNS]
    ]
    notes = wording.notes(found, settings)
    if more := len(found.changes) - len(columns):
        notes.insert(0, f"{more:,} more columns are in --json and --report.")
    parts = (
        f"{wording.headline(found)}.\n{wording.caption(found)}",
        f"{verdicts}\n{wording.truth_sentence(found)}",
        table(("detector", "statistic", "by chance", "p", "verdict"), detectors),
        columns and table(("column", "kind", "distance", "corrected p", "changed", ""), columns),
        "\n".join(notes),
    )
    return "\n\n".join(part for part in parts if part)


def _word(alarm: bool) -> str:
    return "Alarm" if alarm else "Quiet"
