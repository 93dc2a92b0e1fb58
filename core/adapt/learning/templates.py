"""A network for a table's columns, fitted to its healthy rows."""

import warnings
from collections.abc import Mapping
from itertools import permutations

import numpy as np

from core.adapt.network import Network
from core.errors import InputError

FEWEST_ROWS = 20
_MOST_PARENTS, _MOST_SEARCHED_ROWS = 3, 2000
_LEAST_NOISE = 1e-3
"""A node's sd is at least this share of its column's, so that a constant class stays possible."""

States = Mapping[str, tuple[str, ...]]
"""By column, its states. A column of numbers has none."""


def from_template(
    name: str, template: str, states: States, target: str, rows: np.ndarray
) -> Network:
    """`rows` (n, columns) hold readings, positions of states, or NaN. `target` may be ""."""
    if len(rows) < FEWEST_ROWS:
        raise InputError(f"Learning needs at least {FEWEST_ROWS} healthy events, not {len(rows)}.")
    parents = _PARENTS[template](states, target, rows)
    nodes = [
        {"name": column, "parents": parents[column], "observed": column != target}
        | fitted(column, parents[column], states, rows)
        for column in states
    ]
    return Network.parse({"name": name, "nodes": nodes, "target": target or next(iter(states))})


def _naive(states: States, target: str, _: np.ndarray) -> dict[str, list[str]]:
    def may_follow(column: str) -> bool:
        return bool(target) and column != target and (bool(states[target]) or not states[column])

    return {column: [target] * may_follow(column) for column in states}


def _joint(states: States, target: str, rows: np.ndarray) -> dict[str, list[str]]:
    """Each sensor also depends on those before it, which allows any covariance."""
    parents = _naive(states, target, rows)
    sensors = [column for column in states if not states[column] and column != target]
    return parents | {
        name: [*parents[name], *sensors[:place]] for place, name in enumerate(sensors)
    }


def _searched(states: States, target: str, rows: np.ndarray) -> dict[str, list[str]]:
    """pgmpy's hill climbing on the BIC, with no arrow from a number to a state."""
    import pandas as pd

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)
        from pgmpy.causal_discovery import ExpertKnowledge, HillClimbSearch

    whole = rows[~np.isnan(rows).any(1)]
    if len(whole) < FEWEST_ROWS:
        raise InputError(f"Learning a structure needs {FEWEST_ROWS} events with no empty cell.")
    frame = pd.DataFrame(whole[:: -(-len(whole) // _MOST_SEARCHED_ROWS)], columns=list(states))
    frame = frame.astype({column: "category" for column in states if states[column]})
    forbidden = [
        (a, b) for a, b in permutations(states, 2) if b == target or (states[b] and not states[a])
    ]
    kinds = {bool(own) for own in states.values()}
    search = HillClimbSearch(
        scoring_method="bic-cg" if len(kinds) > 1 else "bic-d" if True in kinds else "bic-g",
        max_indegree=_MOST_PARENTS,
        expert_knowledge=ExpertKnowledge(forbidden_edges=forbidden),
        return_type="dag",
        show_progress=False,
    )
    graph = search.fit(frame).causal_graph_
    return {column: [p for p in states if graph.has_edge(p, column)] for column in states}


_PARENTS = {"naive": _naive, "joint": _joint, "structure": _searched}


def fitted(column: str, parents: list[str], states: States, rows: np.ndarray) -> dict[str, object]:
    """A node's parameters, from the rows that show it and its parents."""
    places = [list(states).index(name) for name in (*parents, column)]
    own = rows[:, places][~np.isnan(rows[:, places]).any(1)]
    if len(own) < len(parents) + 3:
        raise InputError(
            f"Too few healthy events show {' and '.join([column, *parents])} together."
        )
    sizes = [len(states[name]) for name in parents]
    given, count = (
        [i for i, size in enumerate(sizes) if size],
        int(np.prod([s for s in sizes if s])),
    )
    row = np.zeros(len(own), int)
    for i in given:
        row = row * sizes[i] + own[:, i].astype(int)
    if width := len(states[column]):
        counts = np.bincount(row * width + own[:, -1].astype(int), minlength=count * width) + 0.5
        table = counts.reshape(count, width)
        return {
            "kind": "discrete",
            "states": states[column],
            "table": (table / table.sum(1)[:, None]).tolist(),
        }
    numbers = np.delete(own, given, axis=1)
    enough = numbers.shape[1] + 2
    fits = [
        _regression(numbers[row == r] if (row == r).sum() >= enough else numbers)
        for r in range(count)
    ]
    least = max(_LEAST_NOISE * float(own[:, -1].std()), 1e-6 * abs(float(own[0, -1])), 1e-9)
    return {
        "kind": "gaussian",
        "intercept": [fit[0] for fit in fits],
        "weights": [fit[1] for fit in fits] if numbers.shape[1] > 1 else [],
        "sd": [max(fit[2], least) for fit in fits],
    }


def _regression(numbers: np.ndarray) -> tuple[float, list[float], float]:
    """The intercept, weights and residual sd of the last column on the others."""
    mean = numbers.mean(0)
    x, y = (numbers - mean)[:, :-1], (numbers - mean)[:, -1]
    weights = np.linalg.lstsq(x, y)[0]
    return float(mean[-1] - mean[:-1] @ weights), weights.tolist(), float((y - x @ weights).std())
