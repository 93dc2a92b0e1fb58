"""Decides what a sensor's fault is, once there is a lead, and keeps that up to date."""

from dataclasses import replace
from operator import attrgetter

import numpy as np
from scipy.special import expit

from core.adapt.logs.explaining import Account, Stretch, explanations
from core.adapt.logs.incident import MOVING, FaultKind, Incident
from core.adapt.logs.ledger import FaultLedger, sampled
from core.adapt.logs.scans import ONSET, SURE, Lead, noise_gains, restlessness
from core.adapt.logs.series import LASTING, run_lengths

AS_GOOD = np.log(10)
"""Explanations within this much evidence of the best cannot be told from it."""
_WORTH_A_CHANGE = 8.0
_BORNE_OUT = 0.1
"""Nine in ten events since an odd jump must gain this much log likelihood by its correction."""
_AT_REST = 0.1
"""A flat line this near a sensor's floor, as a share of its spread, is the sensor at rest."""
_MOST_PINNED_EVENTS = 8
_MOST_AT_ONCE, _SUSPECTS = 3, 6
_evidence = attrgetter("evidence")


def follow_level(ledger: FaultLedger, lead: Lead, suspects: np.ndarray) -> bool:
    """Enter the faults that best explain a misfit. Returns False if none does, and holds back.

    `suspects` are the directions, likeliest first.
    """
    kept = ledger.faults
    for _ in range(_MOST_AT_ONCE if ledger.yardstick.independent else 1):
        new = [fault.direction for fault in ledger.faults if fault not in kept]
        others = [h for h in suspects[:_SUSPECTS].tolist() if h not in new]
        found = {h: _best(ledger, h, lead.start, lead.at) for h in others}
        h = max(found, key=lambda h: found[h].evidence, default=None)
        if h is None or found[h].evidence < _WORTH_A_CHANGE:
            return not new and _undone(ledger, kept)
        if _is_stuck(ledger, h, lead):
            return True
        if _is_wander(ledger, h, found[h], lead.at):
            return not new and _undone(ledger, kept)
        sure = (fault := found[h].fault) is None or fault.pinned
        _enter(
            ledger,
            h,
            found[h],
            {ledger.record.sensors.node(o): e for o, e in found.items() if o != h},
        )
        _join_as_a_drift(ledger, h, lead.at)
        for other in (*new, h) * 3 * bool(new):
            refit(ledger, other, lead.at)
        t, _ = sampled(lead.start, lead.start, lead.at, 200)
        if sure or np.median(ledger.residuals(t).misfit()) <= ledger.yardstick.misfit:
            return True
    return not _undone(ledger, kept)


def _join_as_a_drift(ledger: FaultLedger, h: int, now: int) -> None:
    """Replace a staircase of faults, each starting where the last ended, by one drift that fits."""
    stairs: list[Incident] = []
    for fault in sorted(ledger.faults, key=lambda fault: -fault.start):
        joins = fault.end == (stairs[-1].start - 1 if stairs else None)
        if fault.direction == h and fault.kind in MOVING and joins and not fault.pinned:
            stairs.append(fault)
    if len(stairs) < 2:
        return
    kept, oldest = ledger.faults, stairs[-1]
    ledger.faults = [fault for fault in kept if fault not in stairs]
    first = min(oldest.start, max(ledger.settled(h), 2 * oldest.start - now))
    stretch = ledger.stretch(h, first, (first + now) // 2, now)
    apart = (
        stretch.residuals.gain(h, np.sum(list(map(stretch.excess, stairs)), 0)) @ stretch.weights
    )
    starts = np.linspace(first, oldest.found, 12).round().astype(int).tolist()
    best = max(explanations(stretch, [], list(set(starts))), key=_evidence)
    if best.fault and best.evidence > apart - _WORTH_A_CHANGE * (len(stairs) - 1):
        ledger.swap(None, replace(best.fault, found=oldest.found, probability=sureness(apart)))
    else:
        ledger.faults = kept


def _is_wander(ledger: FaultLedger, h: int, best: Account, now: int) -> bool:
    """Whether it would change the correction by less than its level alone can show."""
    if ledger.yardstick.independent or best.fault is None or best.fault.pinned:
        return False
    t, raw = np.arange(best.start, now + 1), ledger.raw(h)[best.start : now + 1]
    change = best.fault.excess(t, raw) - ledger.moves(t)[:, h]
    return bool(np.abs(change).max() < 0.8 * ledger.least[h])


def _undone(ledger: FaultLedger, kept: list[Incident]) -> bool:
    ledger.faults = kept
    return True


def follow_jump(ledger: FaultLedger, j: int, k: int) -> None:
    """Enter the fault that begins or ends with a decisive jump into event k."""
    before, now = ledger.lasts(j), min(k + LASTING - 1, len(ledger.readings) - 1)
    if ledger.lasts(j, (FaultKind.STUCK,)) or k <= (before.start if before else ledger.settled(j)):
        return
    if before is None and _is_a_return(ledger, j, k, now):
        return
    best = max(explanations(ledger.stretch(j, k, k, now), [k], [], before), key=_evidence)
    _enter(ledger, j, replace(best, evidence=max(best.evidence, SURE)), {})


def review_jump(ledger: FaultLedger, j: int, k: int, now: int) -> None:
    """Enter the fault of an odd jump into event k, if the readings since then bear it out."""
    before = ledger.lasts(j)
    if ledger.lasts(j, (FaultKind.STUCK,)) or k <= (before.start if before else ledger.settled(j)):
        return
    stretch = ledger.stretch(j, k, k, now)
    best = max(explanations(stretch, [k], [], before), key=_evidence)
    gains = [stretch.residuals.gain(j, stretch.excess(fault)) for fault in (before, best.fault)]
    if best.evidence >= SURE and np.quantile(gains[1] - gains[0], 0.1) > _BORNE_OUT:
        _enter(ledger, j, best, {})


def _is_a_return(ledger: FaultLedger, j: int, k: int, now: int) -> bool:
    """Whether the readings jump from a misfit to a fit, as when an unnoticed fault ends."""
    t = np.arange(max(0, k - LASTING), now + 1)
    scores = np.abs(np.nan_to_num(ledger.residuals(t).scores()[:, j]))
    was, is_ = np.median(scores[t < k]), np.median(scores[t >= k])
    return bool(was > max(3, 2 * is_))


def follow_flat_line(ledger: FaultLedger, j: int, first: int, now: int) -> None:
    """Enter the cause of equal readings from event `first` to `now`, too many to be healthy."""
    raw, rest, before = ledger.raw(j), ledger.yardstick.habits.rest[j], ledger.lasts(j)
    name, height = ledger.record.sensors.names[j], float(raw[now] - rest)
    if ledger.lasts(j, (FaultKind.STUCK,)):
        return
    if abs(height) < _AT_REST * ledger.yardstick.habits.spread[j]:  # So it has no offset.
        if before and before.kind is not FaultKind.GAIN:
            ledger.close(before, _onset(ledger, j, -before.size, before.start + 1, first) or first)
        return
    fault = Incident(name, FaultKind.STUCK, first, now, float(raw[now]), direction=j)
    # A sensor that rests lies flat at its offset, and has not been lower since it jumped by that.
    lower = np.flatnonzero(raw[:first] < raw[now] - 1e-9 * abs(height))
    since = max(ledger.settled(j), int(lower[-1]) + 1 if len(lower) else 0)
    if np.isfinite(height) and (k := _onset(ledger, j, height, since, first)) is not None:
        fault = replace(fault, kind=FaultKind.OFFSET, start=k, size=height, pinned=True)
    elif (
        before and before.kind is FaultKind.OFFSET and abs(before.size - height) < 0.2 * abs(height)
    ):
        fault = replace(before, size=height, error=0.0, pinned=True)
    _take_over(ledger, before, fault)
    for noise in [f for f in ledger.faults if f.kind is FaultKind.NOISE and f.start >= first - 1]:
        ledger.swap(noise)  # The flat line's misfit passed for noise.


def _onset(ledger: FaultLedger, j: int, size: float, first: int, last: int) -> int | None:
    """The event in this range into which the readings step by most nearly `size`, if any does."""
    raw = ledger.raw(j)
    if (
        not first
        and np.isfinite(ledger.yardstick.habits.rest[j])
        and raw[0] - ledger.yardstick.habits.rest[j] == size
    ):
        return 0
    misses = np.abs(np.nan_to_num(np.diff(raw[max(first, 1) - 1 : last + 1])) - size)
    if not len(misses) or misses.min() > 0.15 * abs(size):
        return None
    return max(first, 1) + int(misses.argmin())


def _take_over(ledger: FaultLedger, before: Incident | None, fault: Incident) -> None:
    """Enter a fault. One that was found during it was this one under another name."""
    if (
        before
        and before.found >= fault.start
        and not (before.pinned and before.start < fault.start)
    ):
        ledger.swap(before, replace(fault, found=before.found))
        return
    if before:
        ledger.close(before, fault.start)
    ledger.swap(None, fault)


def _is_stuck(ledger: FaultLedger, j: int, lead: Lead) -> bool:
    """Whether the misfit is that of a long flat line, which is then followed as one."""
    habits = ledger.yardstick.habits
    if j >= len(habits.run) or ledger.raw(j)[lead.at] == habits.rest[j]:
        return False
    run = int(
        run_lengths(ledger.raw(j)[max(0, lead.at - 4 * int(habits.run[j])) : lead.at + 1])[-1]
    )
    if run <= max(habits.run[j], 2, min(0.7 * (lead.at - lead.start), 3 * habits.run[j])):
        return False
    follow_flat_line(ledger, j, lead.at - run + 1, lead.at)
    return True


def _best(ledger: FaultLedger, h: int, start: int, now: int) -> Account:
    before = ledger.lasts(h)
    earliest = before.start + 1 if before else ledger.settled(h)
    start = min(max(start, earliest), now)
    first = min(max(earliest, start - 3 * (now - start) - 20), start)
    stretch = ledger.stretch(h, first, start, now)
    return max(explanations(stretch, *_onsets(stretch, first, start), before), key=_evidence)


def _onsets(stretch: Stretch, first: int, start: int) -> tuple[list[int], list[int]]:
    """The events at which a sudden fault, and a drift, may have begun."""
    sizes = np.abs(stretch.lasting[first : max(first, stretch.now - LASTING + 2)])
    largest = first + np.argsort(-sizes)[: min(3, np.count_nonzero(sizes))]
    drifts = np.linspace(first, start, 5).round().astype(int).tolist()
    return list({start, *largest.tolist()}), list(set(drifts))


def _enter(ledger: FaultLedger, h: int, best: Account, rivals: dict[str, Account]) -> None:
    if before := ledger.lasts(h):
        ledger.close(before, best.start)
    if best.fault:
        alike = (n for n, e in rivals.items() if e.fault and e.evidence > best.evidence - AS_GOOD)
        also = tuple(name for name in alike if name != best.fault.node)
        ledger.swap(None, replace(best.fault, also=also, probability=sureness(best.evidence)))


def sureness(evidence: float) -> float:
    """The probability of a fault that was found, which was then at least 90%."""
    return float(expit(max(evidence, SURE) - ONSET))


def refit(ledger: FaultLedger, h: int, now: int) -> None:
    """Judge the kind, start and size of the direction's lasting fault again, on all its events."""
    if (fault := ledger.lasts(h)) is None:
        return
    if fault.pinned and not fault.error:
        return
    reach = 0 if fault.pinned else 3 * (fault.found - fault.start) + 20
    first = max(min(ledger.settled(h), fault.start), fault.start - reach)
    stretch = ledger.stretch(h, first, (fault.start + now) // 2, now)
    if fault.pinned:  # Only its kind is open, and wander does not average out.
        share = min(1, _MOST_PINNED_EVENTS / stretch.weights.sum())
        stretch = replace(stretch, weights=share * stretch.weights)
    starts, drifts = (
        [fault.start],
        np.linspace(first, max(fault.found - 2, first), 7).round().astype(int).tolist(),
    )
    found = explanations(stretch, starts, [] if fault.pinned else list({*drifts, fault.start}))
    if (best := max(found, key=_evidence)).evidence < -SURE:
        ledger.close(fault, now)
    elif best.fault:
        sure = max(fault.probability, sureness(best.evidence))
        ledger.swap(
            fault, replace(best.fault, found=fault.found, also=fault.also, probability=sure)
        )


def follow_noise(ledger: FaultLedger, lead: Lead) -> None:
    """Enter a sensor's extra noise, or end it."""
    j = lead.which
    if before := ledger.lasts(j, (FaultKind.NOISE,)):
        ledger.close(before, lead.start)
        return
    if ledger.yardstick.independent and _is_a_gain(ledger, lead):
        return
    name, start = ledger.record.sensors.names[j], max(0, lead.start - 1)
    fault = Incident(
        name, FaultKind.NOISE, start, lead.at, 1.0, probability=sureness(SURE), direction=j
    )
    _take_over(ledger, None, fault)
    refit_noise(ledger, j, lead.at)


def _is_a_gain(ledger: FaultLedger, lead: Lead) -> bool:
    """Whether a gain, which is then entered, accounts for what looked like noise."""
    kept, j, best = ledger.faults, lead.which, _best(ledger, lead.which, lead.start, lead.at)
    if not (best.fault and best.fault.kind is FaultKind.GAIN and best.evidence >= SURE):
        return False
    _enter(ledger, j, best, {})
    scores = ledger.residuals(np.arange(min(best.start, lead.start), lead.at + 1)).scores()[:, [j]]
    calm = noise_gains(np.diff(scores, axis=0) / ledger.yardstick.unrest[j]).sum() < 0
    return bool(calm) or not _undone(ledger, kept)


def refit_noise(ledger: FaultLedger, j: int, now: int) -> None:
    """Size the sensor's extra noise, as a factor on its node's own standard deviation."""
    if (fault := ledger.lasts(j, (FaultKind.NOISE,))) is None:
        return
    yardstick, sensors = ledger.yardstick, ledger.record.sensors
    t = np.arange(max(fault.start, now - 2000), now + 1)
    scores = ledger.residuals(t, noisy=True).scores()
    steps = restlessness(ledger.readings[t], scores, yardstick.independent)[:, j]
    steps = np.abs(steps[~np.isnan(steps)])
    steps = np.minimum(steps, 6 * np.median(np.r_[steps, yardstick.unrest[j]]))  # Not spikes.
    added = max(0, float(steps @ steps) / max(len(steps), 1) - yardstick.unrest[j] ** 2) / 2
    own = np.mean(ledger.record.discretes.parts.network.gaussian(fault.node).sd)
    size = float(np.sqrt(1 + added * (sensors.sd[j] if yardstick.independent else 1) ** 2 / own**2))
    sure = sureness(SURE * (now - fault.start + 1) / (fault.found - fault.start + 1))
    ledger.swap(
        fault, replace(fault, size=size, error=size / max(len(steps), 1) ** 0.5, probability=sure)
    )
