"""Carries the Adapt page's settings over to a network whose graph has been edited."""

import numpy as np

from core.adapt.network import Discrete, Network
from core.adapt.network.editing import origins
from core.adapt.settings import AdaptSettings, Move, Recording
from core.adapt.simulation.faults import check_value
from core.errors import InputError


def restructured(
    settings: AdaptSettings, network: Network, renames: dict[str, str]
) -> AdaptSettings:
    """The settings with this network. Moves of sliders that it no longer has are dropped."""

    def still_fits(name: str, value: float | tuple[float, ...]) -> bool:
        try:
            check_value(network, name, value)
        except InputError:
            return False
        return True

    def carried(name: str) -> str:
        old = next((old for old in renames if name.startswith(f"{old}.")), None)
        return renames[old] + name.removeprefix(old) if old else name

    timeline = [
        change.changed(
            {"shifts": [(carried(n), v) for n, v in change.shifts if still_fits(carried(n), v)]}
        )
        if isinstance(change, Move)
        else change.changed({"node": renames.get(change.node, change.node)})
        for change in settings.timeline
        if isinstance(change, Move) or renames.get(change.node, change.node) in network.by_name
    ]
    recording = settings.recording and _carried(
        settings.recording, settings.network, network, renames
    )
    fresh = {"evidence": (), "view.places": (), "view.pair": ("", "")}
    return settings.changed(
        {"network": network, "timeline": timeline, "recording": recording, **fresh}
    )


def _carried(
    recording: Recording, old: Network, new: Network, renames: dict[str, str]
) -> Recording:
    kept = [name for name in recording.nodes if renames.get(name, name) in new.by_name]
    if not kept:
        raise InputError("That is the last node that your events show.")

    def cells(packed: bytes) -> bytes:
        table = np.frombuffer(packed, "<f8").reshape(-1, len(recording.nodes))
        table = table[:, [recording.nodes.index(name) for name in kept]]
        for column, name in zip(table.T, kept, strict=True):
            if isinstance(was := old[name], Discrete):
                sources = origins(was.states, new.discrete(renames.get(name, name)).states)
                for place in (
                    set(range(len(was.states))).difference(sources).intersection(column.tolist())
                ):
                    raise InputError(
                        f"Your events show the state {was.states[int(place)]} of {name}."
                    )
                places = [
                    sources.index(at) if at in sources else np.nan for at in range(len(was.states))
                ]
                column[:] = np.take([*places, np.nan], np.nan_to_num(column, nan=-1).astype(int))
        return table.tobytes()

    nodes = tuple(renames.get(name, name) for name in kept)
    return recording.model_copy(
        update={
            "nodes": nodes,
            "cells": cells(recording.cells),
            "healthy": cells(recording.healthy),
        }
    )
