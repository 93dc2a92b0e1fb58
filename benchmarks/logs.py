"""Adapt on real logs: as they are, and with faults planted a third of the way in.

Each argument is one log and its options, in quotes:

    python -m benchmarks.logs "test.csv --healthy train.csv --target Occupancy --plant Light+300"
    python -m benchmarks.logs "log.csv --healthy 4000 --learn joint --ignore CO2,Light"

`--healthy` is a file, or how many of the first events are healthy; those are then not tested.
"""

import argparse
import re
import shlex
import sys
import time
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks import log_peers
from core.adapt.formats.events import read_events
from core.adapt.learning.from_log import network_for
from core.adapt.logs.diagnosis import diagnose
from core.adapt.logs.series import codes_in
from core.adapt.playback.incidents import Z90, Audit
from core.adapt.settings import LogFile
from core.adapt.simulation.sampling import column, conceal
from core.adapt.simulation.timeline import recorded, times_of
from core.commands.common import table
from core.progress import finish

WEEK = 7 * 86_400
FAULTS = {
    "offset": lambda v, sd: v + 3 * sd,
    "offset down": lambda v, sd: v - 2 * sd,
    "gain": lambda v, sd: 1.5 * v,
    "drift": lambda v, sd: v + 5 * sd * np.linspace(0, 1, len(v)),
    "stuck": lambda v, sd: np.full(len(v), v[np.isfinite(v)][0]),
    "missing": lambda v, sd: np.full(len(v), -999.0),
    "spike": lambda v, sd: np.r_[v[np.isfinite(v)][0] + 30 * sd, v[1:]],
}
"""In standard deviations of the sensor's healthy readings."""


class Log:
    def __init__(self, words):
        parser = argparse.ArgumentParser()
        parser.add_argument("events", type=Path)
        for flag, default in {
            "healthy": None,
            "target": "",
            "learn": "naive",
            "ignore": "",
        }.items():
            parser.add_argument(f"--{flag}", default=default, required=default is None)
        parser.add_argument("--plant", nargs="*", default=[], metavar="SENSOR+SIZE")
        self.asked = asked = parser.parse_args(shlex.split(words))
        ignored, first = (
            tuple(filter(None, asked.ignore.split(","))),
            asked.healthy.isdigit() and int(asked.healthy),
        )
        log = LogFile(asked.events, ignore=ignored)
        other = log if first else LogFile(Path(asked.healthy), ignore=ignored)
        span = (0, first - 1) if first else None
        self.network = network = finish(network_for(other, span, log, asked.learn, asked.target))
        recording = finish(read_events(log, network))
        self.healthy = recorded(network, finish(read_events(other, network)))[: first or None]
        self.events, self.times = recorded(network, recording)[first:], times_of(recording)
        self.times = self.times[first:] if recording.dated else None
        self.onset = len(self.events) // 3
        self.clean = self.audit(self.events)
        self.sensors = self.clean.diagnosis.sensors

    def audit(self, events):
        network = self.network
        job = diagnose(
            network, conceal(network, events), conceal(network, self.healthy), self.times
        )
        return Audit(finish(job), events[:, column(network, network.target)], len(events), None)

    def readings(self, events):
        """The sensors' columns, without codes."""
        both = np.vstack([self.events, self.healthy])[:, self.sensors.columns].T
        own = events[:, self.sensors.columns].T
        return np.transpose(
            [
                np.where(np.isin(v, codes_in(all_, all_)), np.nan, v)
                for v, all_ in zip(own, both, strict=True)
            ]
        )

    def planted(self, faults):
        """The events with these faults, by sensor's place. Cells that are codes stay so."""
        events, true = self.events.copy(), self.readings(self.events)[self.onset :]
        for j, fault in faults.items():
            sd, own = (
                self.clean.diagnosis.yardstick.habits.spread[j],
                events[self.onset :, self.sensors.columns[j]],
            )
            own[:] = np.where(
                np.isnan(true[:, j]) & (np.arange(len(own)) > 0), own, fault(true[:, j], sd)
            )
        return events

    def news(self, audit):
        """The incidents found since the onset that the clean log lacks, in the order found."""
        old = {(each.node, each.kind, each.start) for each in self.clean.incidents}
        new = (
            e
            for e in audit.incidents
            if e.found >= self.onset and (e.node, e.kind, e.start) not in old
        )
        return sorted(new, key=lambda each: each.found)


def errors(audit):
    return " → ".join(f"{each:.1%}" for each in audit.errors() or ())


def share(flags):
    return f"{sum(flags)}/{len(flags)}"


def measure(log):
    names, clean = log.sensors.names, log.clean
    trials = [(j, kind) for j in range(len(names)) for kind in FAULTS]
    faulty = [log.planted({j: FAULTS[kind]}) for j, kind in trials]
    started = time.perf_counter()
    audits = [log.audit(events) for events in faulty]
    each_event = (time.perf_counter() - started) / len(faulty) / len(log.events)
    firsts = [next(iter(log.news(audit)), None) for audit in audits]
    right = [
        (j, kind, found)
        for (j, kind), found in zip(trials, firsts, strict=True)
        if found and found.node == names[j]
    ]
    spread = clean.diagnosis.yardstick.habits.spread
    offsets = [
        (found, float(FAULTS[kind](np.zeros(1), spread[j])[0]))
        for j, kind, found in right
        if kind.startswith("offset") and found.kind == "offset"
    ]
    large = [found for _, kind, found in right if kind == "offset"]
    pairs = list(combinations(range(len(names)), 2))[:10]
    both = [
        {
            e.node
            for e in log.news(
                log.audit(log.planted({a: FAULTS["offset"], b: FAULTS["offset down"]}))
            )[:2]
        }
        == {names[a], names[b]}
        for a, b in pairs
    ]
    worst = max((a.errors()[1] - a.errors()[0] for a in audits if a.errors()), default=np.nan)
    weeks = (
        np.nanmedian(np.diff(log.times)) * len(log.events) / WEEK
        if log.times is not None
        else np.nan
    )
    found = {
        "events; weeks": f"{len(log.events):,}; {weeks:.1f}",
        "incidents as it is, but for codes": sum(e.kind != "missing" for e in clean.incidents),
        "error as it is": errors(clean),
        "most error added under a fault": f"{worst:+.1%}" if clean.errors() else "",
        "right sensor first": f"{len(right)}/{len(trials)}",
        "wrong sensor first": sum(map(bool, firsts)) - len(right),
        "both of two faults": share(both),
        "right kind": share([kind.startswith(found.kind) for _, kind, found in right]),
        "offset within 10%": share([abs(found.size / size - 1) <= 0.1 for found, size in offsets]),
        "interval covers": share(
            [abs(f.size - size) <= Z90 * f.error + 1e-9 for f, size in offsets]
        ),
        "3 sd: median delay": np.median([found.found - log.onset for found in large] or np.nan),
        "3 sd: start within 10": share([abs(found.start - log.onset) <= 10 for found in large]),
        "ms an event": f"{1000 * each_event:.3f}",
    }
    readings = (
        log.readings(log.healthy),
        log.readings(log.events),
        [
            e[:, log.sensors.columns] if k == "missing" else log.readings(e)
            for e, (_, k) in zip(faulty, trials, strict=True)
        ],
    )
    for name, detector in (("CUSUM", log_peers.cusum), ("PCA", log_peers.pca)):
        blames = log_peers.first_blames(detector, *readings, log.onset).values()
        hits = (
            [bool(b) and b[0] == j for b, (j, _) in zip(each, trials, strict=True)]
            for each in blames
        )
        found[f"{name}: right sensor first"] = share(max(hits, key=sum, default=[]))
    for plant in log.asked.plant:
        name, size = re.fullmatch(r"(.+?)([-+][\d.]+)", plant).groups()
        found[plant] = errors(
            log.audit(log.planted({names.index(name): lambda v, _, size=size: v + float(size)}))
        )
    return found


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    logs = list(map(Log, sys.argv[1:]))
    results = list(map(measure, logs))
    rows = [
        [key, *(each.get(key, "") for each in results)]
        for key in {k: 0 for r in results for k in r}
    ]
    print(table(["", *(log.asked.events.stem[-16:] for log in logs)], rows))
