"""Infer what has shifted in a Bayesian network, from a table of events or simulated ones."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from core.adapt.network import Network, shipped, shipped_names
from core.adapt.settings import FEW_EVENTS, TEMPLATES, AdaptSettings, LogFile, Move
from core.adapt.simulation.faults import check_value, dials
from core.adapt.simulation.faults.fault import Value
from core.commands.common import Report, add_encoding, add_setting, list_of, typed
from core.errors import InputError
from core.files import csv_bytes, refuse_overwriting, write_atomically
from core.phrases import first_few
from core.progress import Job, stage


def add_arguments(parser: argparse.ArgumentParser) -> None:
    defaults = AdaptSettings()
    parser.add_argument(
        "network",
        nargs="?",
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
    parser.add_argument(
        "--healthy", type=Path, metavar="FILE", help="a log that is known to be free of faults"
    )
    parser.add_argument(
        "--learn",
        choices=TEMPLATES,
        help="in place of NETWORK, fit one to the healthy log: naive makes the target the parent "
        "of every sensor, joint also links all sensors, and structure learns the arrows",
    )
    parser.add_argument(
        "--target", default="", metavar="COLUMN", help="the class; in --events it only scores"
    )
    parser.add_argument(
        "--time", default="", metavar="COLUMN", help="(default: the first of times)"
    )
    parser.add_argument(
        "--ignore", type=list_of(str), default=[], metavar="LIST", help="columns to leave out"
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
    parser.add_argument(
        "--face-value",
        action="store_true",
        help="run the particle filter on --events, as --prior paper does, with the sparse prior",
    )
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
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="write each event's corrected readings and posterior, as CSV",
    )


def run(arguments: argparse.Namespace) -> Job[Report]:
    outputs = list(filter(None, [arguments.save, arguments.out]))
    refuse_overwriting(outputs, [arguments.network, arguments.events, arguments.healthy])
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise InputError("--save and --out need different files.")
    if arguments.out and arguments.out.suffix.lower() != ".csv":
        raise InputError("--out writes CSV, so give it a name that ends in .csv.")
    settings = yield from stage(_settings(arguments), 0, 0.1)
    from core.adapt.formats import write_network
    from core.adapt.playback.incidents import audit
    from core.adapt.playback.result import infer
    from core.commands.adapt_report import report
    from core.figures.adapt.cautious import on_corrected
    from core.figures.adapt.incident_words import corrected_table

    audited = yield from stage(audit(settings), 0.1, 0.9 if settings.cautious else 0.2)
    job = on_corrected(settings, audited) if settings.cautious else infer(settings)
    result = yield from stage(job, 0.9 if settings.cautious else 0.2, 1)
    if arguments.save:
        write_network((audited if settings.cautious else result).repaired(), arguments.save)
    if arguments.out:
        corrected = corrected_table(audited)
        write_atomically(arguments.out, csv_bytes(corrected.header, corrected.rows))
    for warning in _warnings(settings, np.flatnonzero(~audited.diagnosis.possible)):
        print(warning, file=sys.stderr)
    return report(settings, result, audited)


def _warnings(settings: AdaptSettings, impossible: np.ndarray) -> Iterator[str]:
    if len(impossible):
        yield f"Skipped as impossible, counting events from 0: {first_few(impossible, 10)}."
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
    of_logs = ("healthy", "learn", "time", "ignore", "face_value")
    for flag in (name for name in of_logs if vars(arguments)[name] and not arguments.events):
        raise InputError(f"--{flag.replace('_', '-')} needs --events.")
    if arguments.learn and (arguments.network or not arguments.healthy):
        raise InputError("--learn fits a network to --healthy. Give that, and no NETWORK.")
    how = arguments.encoding, arguments.time, tuple(arguments.ignore)
    log, healthy = (path and LogFile(path, *how) for path in (arguments.events, arguments.healthy))
    if arguments.learn:
        from core.adapt.learning.from_log import network_for

        network = yield from network_for(healthy, None, log, arguments.learn, arguments.target)
    else:
        network = _aimed(_network(arguments.network or "paper"), arguments.target)
    shifts = tuple(_shift(network, text) for text in arguments.shift)
    for name, count in Counter(name for name, _ in shifts).items():
        if count > 1:
            raise InputError(f"--shift sets {name} twice.")
    settings = AdaptSettings.parse(
        {
            "network": network,
            "timeline": [Move(shifts=shifts)],
            "assumptions": {
                key: vars(arguments)[key] for key in ("prior", "hazard", "particles", "face_value")
            },
            "seed": arguments.seed,
            "events": FEW_EVENTS if arguments.count is None else arguments.count,
        }
    )
    if not arguments.events:
        return settings
    from core.adapt.formats.events import read_events, with_healthy

    recording = yield from read_events(log, network)
    if healthy:
        recording = with_healthy(recording, (yield from read_events(healthy, network)))
    return settings.recorded(recording)


def _aimed(network: Network, target: str) -> Network:
    """The network with this node as its hidden target, if one is given."""
    if not target:
        return network
    alike = [name for name in network.by_name if name.casefold() == target.casefold()]
    name = alike[0] if len(alike) == 1 else target
    return network.changed({"target": name}).with_node(name, observed=False)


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
