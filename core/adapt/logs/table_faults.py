"""Decides which table has shifted, once there is a lead, and keeps it up to date."""

from dataclasses import replace

import numpy as np

from core.adapt.inference.sizes import moved_share
from core.adapt.logs.incident import FaultKind, Incident
from core.adapt.logs.ledger import FaultLedger, sampled
from core.adapt.logs.scans import ONSET, Lead
from core.adapt.logs.sensor_faults import AS_GOOD, sureness
from core.adapt.logs.tables import Refit

_SAMPLED = 1000
_CONTENDERS = 20.0
"""Tables within this much evidence of the best are compared again as events come in."""


def follow_table(ledger: FaultLedger, lead: Lead, nodes: list[int]) -> list[int]:
    """Enter the shift of one of `nodes`, or the end of one. Returns those still in question."""
    tables, lasting = ledger.record.discretes.tables, _lasting(ledger)
    ratios, weights = _ratios(ledger, lead.start, lead.at)
    found = {node: ledger.record.discretes.refit(node, ratios, weights) for node in nodes}
    gains = {node: each.log_bayes_factor for node, each in found.items()}
    for fault in lasting:  # Against the table as it is now believed, not the nominal one.
        span, node = tables.span(fault.node), tables.index[fault.node]
        back = weights @ np.log(ledger.record.discretes.nominal[span] @ ratios[span] + 1e-300)
        if back > ONSET / 2 and gains.get(node, 0) < ONSET / 2 and lead.start > fault.start:
            ledger.close(fault, lead.start)
            return []
        gains[node] = gains.get(node, 0) + back
    best = max(gains, key=gains.__getitem__)
    if gains[best] < ONSET / 2:
        return []
    name = tables.nodes[best].name
    if before := next((fault for fault in lasting if fault.node == name), None):
        if lead.start - before.found < 2 * (before.found - before.start) + 20:
            refit_table(ledger, before, lead.at, [best])  # It was only misjudged at first.
            return []
        ledger.close(before, lead.start)
    ledger.swap(
        None, _judged(ledger, Incident(name, FaultKind.TABLE, lead.start, lead.at, 0), found, best)
    )
    return [node for node in nodes if gains[node] > gains[best] - _CONTENDERS]


def refit_table(ledger: FaultLedger, fault: Incident, now: int, nodes: list[int]) -> list[int]:
    """Judge again which of `nodes` has shifted, and how. Returns those still in question."""
    discretes, taken = ledger.record.discretes, {f.node for f in _lasting(ledger) if f is not fault}
    nodes = [node for node in nodes if discretes.tables.nodes[node].name not in taken]
    ratios, weights = _ratios(ledger, fault.start, now, fault)
    found = {
        n: discretes.refit(n, ratios, weights) for n in {*nodes, discretes.tables.index[fault.node]}
    }
    best = max(found, key=lambda node: found[node].log_bayes_factor)
    ledger.swap(fault, _judged(ledger, fault, found, best))
    least = found[best].log_bayes_factor - _CONTENDERS
    return [node for node, each in found.items() if each.log_bayes_factor > least]


def _lasting(ledger: FaultLedger) -> list[Incident]:
    return [f for f in ledger.faults if f.kind is FaultKind.TABLE and f.end is None]


def _ratios(
    ledger: FaultLedger, first: int, now: int, but: Incident | None = None
) -> tuple[np.ndarray, np.ndarray]:
    record, (t, _) = ledger.record, sampled(first, first, now, _SAMPLED)
    density = ledger.residuals(t).log_density()
    ratios = record.discretes.ratios(ledger.cells(but), record.events[t], density)
    # A sample's own luck must not count several times, so its events are not weighted up.
    each = min(1, ledger.yardstick.table_trust * (now - first + 1) / len(t))
    return ratios, each * record.possible[t]


def _judged(ledger: FaultLedger, fault: Incident, found: dict[int, Refit], best: int) -> Incident:
    parts, (evidence, table) = ledger.record.discretes.parts, found[best]
    names, cells = [node.name for node in parts.tables.nodes], parts.tables.nominal.copy()
    cells[parts.tables.span(names[best])] = table
    size = float(moved_share(parts, cells[:, None])[parts.tables.free.tolist().index(best), 0])
    ranked = sorted(found, key=lambda node: -found[node].log_bayes_factor)
    also = (
        names[n] for n in ranked if n != best and found[n].log_bayes_factor > evidence - AS_GOOD
    )
    sure = sureness(evidence + ONSET / 2)
    return replace(
        fault, node=names[best], size=size, table=table, also=tuple(also), probability=sure
    )
