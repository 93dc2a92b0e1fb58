"""Infer what has shifted in a Bayesian network, from a table of events or simulated ones."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.adapt.network import Discrete, Network, shipped, shipped_names
from core.adapt.settings import FEW_EVENTS, AdaptSettings, Move
from core.adapt.simulation.faults import check_value, dials
from core.adapt.simulation.faults.fault import Value
from core.commands.common import Report, add_encoding, add_setting, table, typed
from core.errors import InputError
from core.files import refuse_overwriting
from core.progress import Job, stage

if TYPE_CHECKING:
    from core.adapt.playback.result import Result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    defaults = AdaptSettings()
    parser.add_argument(
        "network",
        nargs="?",
        default="paper",
        metavar="NETWORK",
        help=f"a network file, or one of: {', '.join(shipped_names())} (default paper)",
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--events",
        type=Path,
        metavar="FILE",
        help="a table with a row per event and a column per observed node",
    )
    source.add_argument(
        "--count", type=typed(int), metavar="N", help=f"events to simulate (default {FEW_EVENTS})"
    )
    add_encoding(parser)
    parser.add_argument(
        "--shift",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a simulated shift, such as A.offset=14, A.noise=2 or O.table[a]=0.5,0.3,0.2",
    )
    add_setting(parser, "--prior", defaults, "assumptions.prior")
    add_setting(parser, "--hazard", defaults, "assumptions.hazard")
    add_setting(parser, "--particles", defaults, "assumptions.particles")
    parser.add_argument(
        "--seed",
        type=typed(int),
        default=defaults.seed,
        help="the random seed (default %(default)s)",
    )
    parser.add_argument(
        "--save",
        type=Path,
        metavar="FILE",
        help="write the network with every shift above 90%% repaired",
    )


def run(arguments: argparse.Namespace) -> Job[Report]:
    if arguments.save:
        refuse_overwriting([arguments.save], [arguments.network, arguments.events])
    settings = yield from stage(_settings(arguments), 0, 0.05)
    from core.adapt.playback.result import infer

    result = yield from stage(infer(settings), 0.05, 1)
    if arguments.save:
        from core.adapt.formats import write_network

        write_network(result.repaired(), arguments.save)
    for warning in _warnings(settings):
        print(warning, file=sys.stderr)
    found = _json(result)
    return Report(found, _text(result, found))


def _warnings(settings: AdaptSettings) -> Iterator[str]:
    if settings.recording and settings.recording.unused:
        yield f"Columns that name no node: {', '.join(settings.recording.unused)}."
    network = settings.network
    for name, dial in dials(network).items():
        for held in {name, dial.group}.intersection(network.fixed):
            if settings.dial(name) != dial.rest:
                yield f"The network holds {held} at zero, so the model cannot find it."


def _settings(arguments: argparse.Namespace) -> Job[AdaptSettings]:
    if arguments.events and arguments.shift:
        raise InputError("--shift is for simulated events, so it cannot go with --events.")
    network = _network(arguments.network)
    shifts = tuple(_shift(network, text) for text in arguments.shift)
    for name, count in Counter(name for name, _ in shifts).items():
        if count > 1:
            raise InputError(f"--shift sets {name} twice.")
    settings = AdaptSettings.parse(
        {
            "network": network,
            "timeline": [Move(shifts=shifts)],
            "assumptions": {key: vars(arguments)[key] for key in ("prior", "hazard", "particles")},
            "seed": arguments.seed,
            "events": FEW_EVENTS if arguments.count is None else arguments.count,
        }
    )
    if not arguments.events:
        return settings
    from core.adapt.formats.events import read_events

    recording = yield from read_events(arguments.events, network, arguments.encoding)
    return settings.recorded(recording, observed=recording.nodes)


def _network(name: str) -> Network:
    if name in shipped_names() and not Path(name).is_file():
        return shipped(name)
    from core.adapt.formats import read_network

    return read_network(Path(name))


def _shift(network: Network, text: str) -> tuple[str, Value]:
    name, _, values = (part.strip() for part in text.rpartition("="))
    try:
        numbers = tuple(map(float, values.split(",")))
    except ValueError:
        numbers = ()
    if not (name and numbers):
        raise InputError(f'--shift needs NAME=NUMBER, such as A.offset=14, not "{text}".')
    value = numbers if len(numbers) > 1 else numbers[0]
    name = _dial_named(network, name)
    check_value(network, name, value)
    return name, value


def _dial_named(network: Network, typed: str) -> str:
    """Letter case and spaces are forgiven where they leave no doubt."""
    if typed in dials(network):
        return typed
    from core.data.reading.spelling import name_key

    alike = [name for name in dials(network) if name_key(name) == name_key(typed)]
    return alike[0] if len(alike) == 1 else typed


def _json(result: "Result") -> dict[str, Any]:
    import numpy as np

    posterior = {
        name: dict(zip(node.states, p.tolist(), strict=True))
        for name, p in result.marginals.items()
        if isinstance(node := result.run.network[name], Discrete) and isinstance(p, np.ndarray)
    }
    shifts = {}
    for name, estimate in result.posterior.estimates.items():
        shifts[name] = {"p_shifted": estimate.p_shifted}
        if estimate.shift.kind != "table":
            shifts[name] |= zip(("mean", "low", "high"), estimate.reported(), strict=True)
    return {"events": result.run.seen, "posterior": posterior, "shifts": shifts}


def _text(result: "Result", found: dict[str, Any]) -> str:
    from core.figures.adapt.wording import headline, interval, size_text

    parts = ["\n".join(headline(result))]
    if ranked := result.posterior.ranked():
        rows = [(e.shift.name, f"{e.p_shifted:.0%}", size_text(e), interval(e)) for e in ranked]
        parts.append(table(("shift", "shifted", "mean", "90% interval"), rows))
    if found["posterior"]:
        beliefs = [
            (name, ", ".join(f"{state} {p:.1%}" for state, p in states.items()))
            for name, states in found["posterior"].items()
        ]
        parts.append(table(("node", f"posterior at event {found['events']:,}"), beliefs))
    return "\n\n".join(parts)
