"""The sentences and numbers that describe a result."""

from math import exp, floor, log10

import numpy as np

from core.adapt.inference.posterior import CERTAIN, Estimate, Ridge
from core.adapt.inference.queries import Density
from core.adapt.network import Discrete, Network
from core.adapt.playback.result import Result
from core.phrases import counted, listed, with_minus

SHORTLIST = 0.5


def number(value: float) -> str:
    """The value to about three significant figures, with a Unicode minus sign."""
    size = abs(value)
    if size >= 1e6 or 0 < size < 1e-3:
        text = f"{value:.2g}"
    else:
        decimals = 1 if size == 0 else min(4, max(0, 1 - floor(log10(size)), int(size < 100)))
        text = f"{value + 0.0:,.{decimals}f}"
    return with_minus(text)


def error_text(network: Network, error: float) -> str:
    return "–" if np.isnan(error) else f"{error:.0%}" if network.classifies else number(error)


def size_text(estimate: Estimate, size: float | None = None) -> str:
    """A shift's size as text, such as "+14.0", "×2.5" or "20%". By default its posterior mean."""
    size = estimate.mean if size is None else size
    if estimate.shift.kind == "table":
        return f"{size:.0%}"
    if estimate.shift.kind == "noise":
        return f"×{exp(size):.{1 if size > -1 else 2}f}"
    decimals = max(0, 1 - floor(log10(estimate.relevant)))
    rounded = round(size, decimals) + 0.0
    return with_minus(f"{rounded:{'+' if rounded else ''},.{decimals}f}")


def interval(estimate: Estimate) -> str:
    return f"{size_text(estimate, estimate.low)} to {size_text(estimate, estimate.high)}"


def headline(result: Result) -> tuple[str, str]:
    """The main plot's title and caption. Neither uses the true shifts."""
    settings, run = result.settings, result.run
    if settings.view.phase != "posterior":
        return _slow_motion(result)
    if settings.evidence:
        told = [f"{name} is {state or 'unobserved'}" for name, state in settings.evidence]
        return f"If {listed(told)}, {_belief(result)}", "Click a state again to retract it."
    if not run.seen:
        return (
            "No events yet: these are the model's priors",
            "Press Play or Step to feed it events.",
        )
    if not result.posterior.estimates:
        return f"The model assumes that nothing shifts, so {_belief(result)}", "It cannot adapt."
    title, caption = _verdict(result)
    remedies = [
        f"{run.network[r.node].called} was {'repaired' if r.kind == 'repair' else 'switched off'} "
        f"at event {r.at:,}."
        for r in settings.remedies()[-2:]
    ]
    if run.model.particles < run.options.assumptions.particles:
        caption += f" A network this large runs on {run.model.particles:,} particles."
    return title, " ".join([caption, *remedies])


def _verdict(result: Result) -> tuple[str, str]:
    posterior, network = result.posterior, result.run.network
    ridge, culprits = posterior.ridge, posterior.culprits()
    if ridge:
        culprits = [each for each in culprits if each.shift not in (*ridge.up, *ridge.down)]
        title, caption = _on_a_ridge(result, ridge)
        return (
            (_finding(network, culprits[0]), f"{title}. {caption}")
            if culprits
            else (title, caption)
        )
    if len(culprits) == 1:
        found = culprits[0]
        what = "90% interval" if found.shift.kind != "table" else "Share of its probability moved:"
        hedge = " Hidden states are involved, so this may rest on the prior." * found.tentative
        source = "inferred without a single label"
        if network.target in result.run.model.observability.ever:
            source = f"from {counted(result.run.seen, 'event')}"
        return _finding(network, found), f"{what} {interval(found)}, {source}.{hedge}"
    if culprits:
        names = listed([estimate.shift.symbol for estimate in culprits])
        sizes = [f"{e.shift.symbol} {size_text(e)} ({interval(e)})" for e in culprits]
        return (
            f"The model has found shifts in {names}",
            f"With 90% intervals: {listed(sizes, most=3)}.",
        )
    ranked = posterior.ranked()
    if ranked[0].p_shifted > SHORTLIST or posterior.p_any > CERTAIN:
        leads = [
            f"{e.shift.label} ({e.p_shifted:.0%})"
            for e in ranked[:3]
            if e.p_shifted > ranked[0].p_shifted / 3
        ]
        return (
            "Something may have shifted, but no culprit is clear yet",
            f"The shortlist: {listed(leads, 'or')}. A culprit is named above 90%.",
        )
    return (
        "No further shift has been found"
        if result.settings.remedies()
        else f"No shift found in {counted(result.run.seen, 'event')}",
        f"The likeliest is {ranked[0].shift.label}, at {ranked[0].p_shifted:.0%}. "
        "Small shifts take longer to show.",
    )


def _finding(network: Network, found: Estimate) -> str:
    shift, node = found.shift, network[found.shift.node]
    if shift.kind == "table":
        what = "table" if node.parents else "mix of states"
        return f"The {what} of {node.called} has shifted, and the model is adapting to it"
    if shift.kind == "noise":
        return f"The noise of {node.called} is {number(exp(found.mean))} times what it was"
    subject = f"{node.called}{shift.label.removeprefix(shift.node) * bool(shift.given)}"
    size = size_text(found).lstrip("+−")
    if node.observed:
        change = f"reads {size} too {'high' if found.mean > 0 else 'low'}"
    else:
        change = f"has {'risen' if found.mean > 0 else 'fallen'} by {size}"
    return f"{subject} {change}, and the model has corrected for it"


def _on_a_ridge(result: Result, ridge: Ridge) -> tuple[str, str]:
    up, down = (
        listed(list(dict.fromkeys(s.node for s in side))) for side in (ridge.up, ridge.down)
    )
    if up and down:
        why = f"A rise in {up} looks just like one in {down}"
    else:
        why = f"Shifts of {up or down} cannot be told apart"
    if result.run.model.sparse:
        on_it = [e for e in result.posterior.ranked() if e.shift in (*ridge.up, *ridge.down)]
        favoured = [e for e in on_it if e.p_shifted > SHORTLIST] or on_it[:1]
        sizes = [f"{e.shift.symbol} {size_text(e)}" for e in favoured]
        reading = f"Most likely {listed(sizes, most=3)} ({favoured[-1].p_shifted:.0%})"
    else:
        sizes = [
            f"{shift.symbol} {size_text(result.posterior.estimates[shift.name], size)}"
            for shift, size in ridge.simplest
        ]
        reading = f"Most simply {listed(sizes, most=3) or 'no offset'}"
    caption = f"{why}. No number of events can settle it: see the ridge under Two shifts."
    return f"{reading}, but that rests on the prior", caption


def _slow_motion(result: Result) -> tuple[str, str]:
    event = max(result.run.seen, 1)
    if result.settings.view.phase == "prior":
        return (
            f"Before event {event:,}: what the model expects to see",
            f"The Δ nodes hold what it learned from {counted(event - 1, 'event')}.",
        )
    return (
        f"Event {event:,} arrives: the observed nodes take their values",
        "No belief has moved yet. Next, the evidence flows to the hidden nodes and the Δ nodes.",
    )


def _belief(result: Result) -> str:
    target = result.run.network[result.run.network.target]
    marginal = result.marginals.get(target.name)
    if isinstance(marginal, Density):
        return f"{target.called} is {number(marginal.centre)} ± {number(marginal.sd)}"
    if isinstance(marginal, np.ndarray) and isinstance(target, Discrete):
        return f"{target.called} is {target.states[marginal.argmax()]} at {marginal.max():.0%}"
    return f"{target.called} is as observed"
