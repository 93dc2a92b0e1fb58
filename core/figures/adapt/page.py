"""The Adapt page's whole picture, for the window and for export."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from core.adapt.inference.posterior import CERTAIN
from core.adapt.network.shifts import ShiftVariable, all_shifts, first_shift, shifts_of
from core.adapt.playback.incidents import Audit, audit
from core.adapt.playback.result import Result, infer, sketch
from core.adapt.settings import AdaptSettings, Intervention
from core.adapt.tabs import INCIDENTS, TABLES, TABS
from core.figures.adapt import tables
from core.figures.adapt.cautious import log_verdicts, on_corrected
from core.figures.adapt.closeup import shift_plot
from core.figures.adapt.conflict import conflict_plot
from core.figures.adapt.diagram import Anchors, anchors, diagram_of
from core.figures.adapt.events import events_plot
from core.figures.adapt.graph import network_plot
from core.figures.adapt.incident_words import log_headline
from core.figures.adapt.incidents import fit_plot, incidents_plot, log_mistakes
from core.figures.adapt.joint import joint_plot, pair_of
from core.figures.adapt.node_closeup import node_plot
from core.figures.adapt.over_time import mistakes_plot, shift_over_time
from core.figures.adapt.verdicts import Verdicts, verdicts
from core.figures.adapt.wording import SHORTLIST
from core.figures.plot import Plot, PlotData
from core.figures.stock import notice
from core.progress import Job, Progress, stage


@dataclass(frozen=True, eq=False)
class Picture:
    main: Plot | None
    """None on the tab whose plot takes longer: see `both_papers`."""
    support: list[Plot]
    verdicts: Verdicts
    shift: ShiftVariable
    """The shift in view. Its node is the one to repair or switch off."""
    undoable: dict[str, Intervention]
    """That node's latest remedy of each kind, unless it has been found shifted since."""
    pair: tuple[str, ...]
    events: int
    """The events seen, or −1 for a rough picture."""
    observed: dict[str, str]
    """The states that the last event shows."""
    anchors: Anchors
    incidents: PlotData | None = None
    """The incident log, on its tab."""


def picture(
    settings: AdaptSettings, reveal: bool, dragging: bool = False, sketching: bool = True
) -> Job[Picture]:
    """All that the page shows. A long replay first yields a rough picture as progress.

    While `dragging`, the axes keep fixed ranges.
    """
    if settings.cautious:
        return (yield from _of_a_log(settings))
    audited = (yield from stage(audit(settings), 0, 0)) if settings.tab == INCIDENTS else None
    if sketching and (rough := (yield from stage(sketch(settings), 0, 0))):
        yield Progress("Replaying events", 0, _with_log(_picture(rough, reveal, dragging), audited))
    return _with_log(_picture((yield from infer(settings)), reveal, dragging), audited)


def _with_log(shown: Picture, audited: Audit | None) -> Picture:
    if audited is None:
        return shown
    return replace(shown, main=(plot := incidents_plot(audited)), incidents=plot.data)


def _of_a_log(settings: AdaptSettings) -> Job[Picture]:
    audited = yield from stage(audit(settings))
    result = yield from on_corrected(settings.changed({"view.tab": settings.tab}), audited)
    shown, (title, caption) = _picture(result, True), log_headline(audited)
    if settings.tab == "network" and shown.main and not settings.evidence:
        shown = replace(shown, main=replace(shown.main, title=title, caption=caption))
    support = [fit_plot(audited), log_mistakes(audited), shown.support[-1]]
    shown = replace(shown, support=support, verdicts=log_verdicts(audited), events=audited.seen)
    return _with_log(shown, audited if settings.tab == INCIDENTS else None)


def both_papers(settings: AdaptSettings, reveal: bool) -> Job[Plot]:
    yield Progress("Loading D-PDDM", 0)
    from core.adapt.monitoring import watch
    from core.figures.adapt.monitor import monitor_plot

    watched = yield from stage(watch(settings.stream, settings.events), 0, 0.8)
    return monitor_plot((yield from stage(infer(settings), 0.8, 1)), watched, reveal)


def plots(settings: AdaptSettings, reveal: bool, only: Collection[str] = ()) -> Job[list[Plot]]:
    if settings.view.tab == TABLES:
        found = yield from stage(tables.tables(settings.experiments, settings.seed))
        return found.marked(settings.events)
    shown = yield from stage(picture(settings, reveal, sketching=False))
    if settings.tab == INCIDENTS and shown.main:
        return [shown.main, shown.support[1]]
    if shown.main:
        return [shown.main, *shown.support]
    if only and "both-papers" not in only:
        return shown.support
    return [(yield from both_papers(settings, reveal)), *shown.support]


def _picture(result: Result, reveal: bool, dragging: bool = False) -> Picture:
    shift, tab = _shift_in_view(result), result.settings.view.tab
    network = result.settings.network
    support = [
        shift_over_time(result, shift, reveal, steady=dragging),
        mistakes_plot(result, reveal),
        conflict_plot(result, shift.node),
    ]
    pair = tuple(estimate.shift.name for estimate in (tab == "joint" and pair_of(result)) or ())
    return Picture(
        main=draw(result, shift, reveal) if (draw := TABS[tab].draw) else None,
        support=support,
        verdicts=verdicts(result, reveal),
        shift=shift,
        undoable=_undoable(result, shift.node),
        pair=pair,
        events=-1 if result.rough else result.run.seen,
        observed=result.observed_states(),
        anchors=anchors(network, diagram_of(network, result.settings.view))
        if tab == "network"
        else {},
    )


def _shift_in_view(result: Result) -> ShiftVariable:
    """The chosen shift or the chosen node's likeliest. By default, the likeliest of all."""
    network, chosen = result.settings.network, result.settings.view.chosen
    if chosen in all_shifts(network):
        return all_shifts(network)[chosen]
    ranked = result.posterior.ranked()
    if chosen in network.by_name:
        own = (estimate.shift for estimate in ranked if estimate.shift.node == chosen)
        return next(own, shifts_of(network, network[chosen])[0])
    if ranked and (ranked[0].p_shifted > SHORTLIST or result.posterior.p_any > CERTAIN):
        return ranked[0].shift
    # With nothing to show, stay on one shift rather than flicker among the unlikely.
    if remedies := result.settings.remedies():
        return shifts_of(network, network[remedies[-1].node])[0]
    return first_shift(network)


def _undoable(result: Result, node: str) -> dict[str, Intervention]:
    again = any(estimate.shift.node == node for estimate in result.posterior.culprits())
    return {
        remedy.kind: remedy
        for remedy in result.settings.remedies()
        if remedy.node == node and not (again and remedy.at < result.run.seen)
    }


def network_tab(result: Result, _: ShiftVariable, reveal: bool) -> Plot:
    return network_plot(result, reveal)


def events_tab(result: Result, shift: ShiftVariable, _: bool) -> Plot:
    return events_plot(result, shift.node)


def joint_tab(result: Result, _: ShiftVariable, reveal: bool) -> Plot:
    return joint_plot(result, reveal)


def close_up_tab(result: Result, shift: ShiftVariable, reveal: bool) -> Plot:
    chosen = result.settings.view.chosen
    if chosen in result.settings.network.by_name:
        return node_plot(result, chosen, reveal)
    if estimate := result.posterior.estimates.get(shift.name):
        return shift_plot(result, estimate, reveal)
    return notice("close-up", f"{shift.symbol} is held at zero", "The model does not let it shift.")
