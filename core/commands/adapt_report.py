"""What the `adapt` command prints."""

from typing import Any

import numpy as np

from core.adapt.inference.queries import Density
from core.adapt.playback.incidents import Z90, Audit
from core.adapt.playback.log import Score
from core.adapt.playback.result import Result
from core.adapt.settings import AdaptSettings
from core.commands.common import Report, table
from core.figures.adapt.incident_words import incident_table, log_headline, when
from core.figures.adapt.wording import headline, interval, number, size_text


def report(settings: AdaptSettings, result: Result, audit: Audit) -> Report:
    """If the settings are cautious, `result` is that of the network on the corrected events."""
    errors = audit.errors()
    if errors and not settings.cautious:
        errors = errors[0], float(np.nanmean(result.run.log.score(Score.ADAPTING)))
    marginals, network = result.marginals.items(), result.run.network
    found: dict[str, Any] = {
        "events": settings.events,
        "posterior": {
            name: dict(zip(network.discrete(name).states, p.tolist(), strict=True))
            for name, p in marginals
            if isinstance(p, np.ndarray)
        },
        "gaussian_posterior": {
            name: {"mean": p.centre, "sd": p.sd} for name, p in marginals if isinstance(p, Density)
        },
        "shifts": _cautious_shifts(audit) if settings.cautious else _filtered_shifts(result),
        "incidents": _incidents(audit),
        "error": errors and {"fixed": errors[0], "adapted": errors[1]},
        "fits": audit.diagnosis.fits(),
        "trust": audit.diagnosis.yardstick.trust,
        "skipped": np.flatnonzero(~audit.diagnosis.possible).tolist(),
    }
    return Report(found, _text(settings, result, audit, found))


def _filtered_shifts(result: Result) -> dict[str, dict[str, float]]:
    shifts = {}
    for name, estimate in result.posterior.estimates.items():
        shifts[name] = {"p_shifted": estimate.p_shifted}
        if estimate.shift.kind != "table":
            shifts[name] |= zip(("mean", "low", "high"), estimate.reported(), strict=True)
    return shifts


def _cautious_shifts(audit: Audit) -> dict[str, dict[str, float]]:
    return {
        shift.name: {"p_shifted": p}
        | ({} if shift.kind == "table" else {"mean": size} | _interval(size, error))
        for shift, (p, size, error) in audit.shifts().items()
    }


def _interval(size: float, error: float) -> dict[str, float]:
    return {"low": size - Z90 * error, "high": size + Z90 * error}


def _incidents(audit: Audit) -> list[dict[str, Any]]:
    return [
        {
            "node": each.node,
            "kind": each.kind,
            "start": each.start,
            "end": each.end,
            "found": each.found,
            "size": audit.size_now(each)[0],
            **_interval(*audit.size_now(each)),
            "probability": each.probability,
            "also": list(each.also),
            "start_time": when(audit, each.start) or None,
            "end_time": None if each.end is None else when(audit, each.end) or None,
        }
        for each in audit.incidents
    ]


def _text(settings: AdaptSettings, result: Result, audit: Audit, found: dict[str, Any]) -> str:
    parts = ["\n".join(log_headline(audit) if settings.cautious else headline(result))]
    if ranked := result.posterior.ranked():
        rows = [(e.shift.name, f"{e.p_shifted:.0%}", size_text(e), interval(e)) for e in ranked]
        parts.append(table(("shift", "shifted", "mean", "90% interval"), rows))
    if audit.incidents:
        incidents = incident_table(audit)
        parts.append(table(incidents.header, incidents.rows))
    if errors := found["error"]:
        rates = settings.network.classifies
        fixed, adapted = (f"{each:.1%}" if rates else number(each) for each in errors.values())
        what = "Error" if rates else "Mean absolute error"
        parts.append(f"{what} on {settings.network.target}: {fixed} fixed, {adapted} adapting.")
    beliefs = [
        (name, ", ".join(f"{state} {p:.1%}" for state, p in states.items()))
        for name, states in found["posterior"].items()
    ]
    beliefs += [
        (name, f"{number(each['mean'])} ± {number(each['sd'])}")
        for name, each in found["gaussian_posterior"].items()
    ]
    if beliefs:
        parts.append(table(("node", f"posterior at event {found['events']:,}"), beliefs))
    return "\n\n".join(parts)
