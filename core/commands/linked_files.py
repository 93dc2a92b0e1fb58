"""What the commands do about the files that a scenario or a lesson names."""

import argparse
from collections.abc import Iterable

from core.errors import InputError
from core.links import Trust, trust_everything, trust_nothing
from core.needs import Reason, needs_of
from core.scenario import Scenario


def trust_of(arguments: argparse.Namespace) -> Trust:
    return trust_everything if arguments.trust else trust_nothing


def require_files(scenarios: Iterable[Scenario], otherwise: str) -> None:
    """Raise if one lacks a file. `otherwise` says how to supply it where --trust would not."""
    if needs := list(dict.fromkeys(need for each in scenarios for need in needs_of(each))):
        outside = [need.reason is Reason.OUTSIDE for need in needs]
        advice = ["Add --trust to allow that."] * any(outside) + [otherwise] * (not all(outside))
        raise InputError(" ".join([*(need.sentence for need in needs), *advice]))
