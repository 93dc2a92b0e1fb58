"""The Adapt page on a user's log: the fixed network on corrected events, and no particle filter."""

from base64 import b64encode

import numpy as np

from core.adapt.network.shifts import all_shifts
from core.adapt.playback.incidents import Audit
from core.adapt.playback.replay import replay
from core.adapt.playback.result import Result
from core.adapt.playback.run import FilterOptions
from core.adapt.settings import AdaptSettings, Recording
from core.figures.adapt.incident_words import sentence
from core.figures.adapt.verdicts import LISTED, Suspect, Verdicts
from core.figures.adapt.wording import error_text
from core.phrases import counted
from core.progress import Job, stage

_RECENT = 2
"""The pictures of the network show no more events than this."""


def on_corrected(settings: AdaptSettings, audit: Audit) -> Job[Result]:
    """Inference on the last corrected events, with no shift left to infer."""
    found, network = audit.diagnosis, audit.repaired(sensors_too=False)
    last = np.flatnonzero(found.possible[: audit.seen])[-_RECENT:]
    cells = found.corrected[last] if len(last) else found.corrected[found.possible][:1]
    packed = b64encode(cells.astype("<f8").tobytes())
    recording = Recording(source="", nodes=tuple(network.by_name), cells=packed)
    plain = settings.changed(
        {
            "network": network.changed({"fixed": tuple(all_shifts(network))}),
            "recording": recording,
            "events": len(last),
            "timeline": (),
            "assumptions.prior": "none",
            "view.phase": "posterior",
        }
    )
    run = yield from stage(replay(plain.stream, FilterOptions(plain.assumptions), len(last)))
    return Result(plain, run)


def log_verdicts(audit: Audit) -> Verdicts:
    found, errors = audit.diagnosis, audit.errors()
    span = (
        f"Guessing {found.network.target} in {counted(audit.seen, 'event')}"
        if errors
        else "Needs labels"
    )
    fixed, adapting = (error_text(found.network, each) for each in errors or (np.nan, np.nan))
    share = float(found.strange[: audit.seen].sum() / max(audit.seen, 1))
    note = "The share of events that, once corrected, fit worse than 99% of healthy ones."
    latest = sorted(audit.incidents, key=lambda each: (each.end is not None, -each.found))
    suspects = tuple(
        Suspect(
            each.node, f"{each.node} {each.kind}", each.probability, f"{sentence(audit, each)}."
        )
        for each in latest[:LISTED]
    )
    return Verdicts(span, (fixed, adapting, "–"), share, f"{share:.0%}", note, suspects, "Misfits")
