"""GeNIe's XDSL: chance nodes with a full table, noisy-MAX nodes and deterministic nodes."""

from collections.abc import Collection
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from core.adapt.formats import assembly
from core.adapt.formats.syntax import identifiers, parse_xml
from core.adapt.network import Discrete, Network, normalised
from core.errors import InputError

_KINDS = {"noisyadder": "noisy adder", "mau": "utility"}


def read(content: bytes, name: str) -> Network:
    root = parse_xml(content, "smile", "a GeNIe network")
    declared = assembly.keyed(((e.get("id", ""), e) for e in root.findall("nodes/*")), "nodes")
    for key, element in declared.items():
        if element.tag not in ("cpt", "deterministic", "noisymax"):
            raise assembly.unsupported(key, _KINDS.get(element.tag, element.tag))
        if element.get("dynamic") == "plate":
            raise InputError(f"{key} is on a temporal plate. Unroll the network in GeNIe first.")
    states = {key: [s.get("id", "") for s in e.findall("state")] for key, e in declared.items()}
    parents = {key: _listed(element, "parents", declared) for key, element in declared.items()}
    assembly.check_structure(states, parents)
    _refuse_agrums_order(root, parents)
    titles = {e.get("id"): e.findtext("name", "") for e in root.findall("extensions//node")}
    nodes = [
        assembly.node(
            Discrete,
            key,
            title=titles.get(key, "").strip(),
            parents=parents[key],
            states=states[key],
            table=_noisy_max(element, key, [len(states[n]) for n in (*parents[key], key)])
            if element.tag == "noisymax"
            else _table(element, key, states[key]),
        )
        for key, element in declared.items()
    ]
    return assembly.assemble(name, nodes, root.findtext("extensions/genie/comment", "").strip())


def _listed(element: Element, tag: str, known: Collection[str]) -> list[str]:
    """A space-separated list split into `known` names, which may contain spaces themselves."""
    words = element.findtext(tag, "").split()
    names = {tuple(name.split()): name for name in known if name.strip()}
    lengths = set(map(len, names))
    if lengths <= {1}:
        return [names.get((word,), word) for word in words]
    # fitting[i]: the names that start at word i and are followed only by whole names.
    fitting: dict[int, list[tuple[str, ...]]] = {len(words): [()]}
    for start in reversed(range(len(words))):
        spans = (tuple(words[start : start + n]) for n in lengths if fitting.get(start + n))
        fitting[start] = [span for span in spans if span in names]
    if not fitting[0]:
        strangers = [word for word in words if not any(word in name for name in names)]
        return strangers or words
    found, start = [], 0
    while start < len(words):
        span, *others = fitting[start]
        if others:
            raise InputError(
                f"The list of {tag} of {element.get('id')} may name “{names[span]}” or "
                f"“{names[others[0]]}”. Rename one without a space."
            )
        found.append(names[span])
        start += len(span)
    return found


def _refuse_agrums_order(root: Element, parents: dict[str, list[str]]) -> None:
    """Raises for a file saved by aGrUM in which a node has several parents.

    aGrUM 3.3 varies the first parent fastest and GeNIe the last. Other versions may do either.
    """
    agrum = any(e.get("app", "").startswith("aGrUM") for e in root.findall("extensions/genie"))
    if agrum and (doubtful := [key for key, given in parents.items() if len(given) > 1]):
        raise InputError(
            f"It was saved by pyAgrum, which may order the rows of {doubtful[0]} differently from "
            "GeNIe. Save it from pyAgrum as BIF instead."
        )


def _table(element: Element, key: str, states: list[str]) -> list:
    if element.tag == "cpt":
        values = assembly.numbers(element.findtext("probabilities", ""), key)
        return assembly.in_rows(values, len(states))
    results = _listed(element, "resultingstates", states)
    if len(results) * len(states) > assembly.MAX_ENTRIES:
        raise InputError(f"{key} has more results than its parents have states.")
    if unknown := [result for result in results if result not in states]:
        raise InputError(f"{key} has the result {unknown[0]}, which is not one of its states.")
    return [[float(state == result) for state in states] for result in results]


def _noisy_max(element: Element, key: str, sizes: list[int]) -> list:
    """The full table. `sizes` are the numbers of states of the parents, and then of the node.

    Each parent's state, and the leak, causes an outcome of its own. The node takes the severest,
    which is the first. A parent's rows come in the order of its `strengths`, and the leak's last.
    """
    *counts, width = sizes
    strengths = assembly.numbers(element.findtext("strengths", ""), key)
    values = assembly.numbers(element.findtext("parameters", ""), key)
    if len(strengths) != sum(counts) or len(values) != (sum(counts) + 1) * width:
        raise InputError(f"{key} needs a strength and a row for each parent's state, and a leak.")
    rows = np.array([normalised(tuple(row), key) for row in assembly.in_rows(values, width)])
    no_worse = rows[:, ::-1].cumsum(1)[:, ::-1]
    joint, first = no_worse[-1:], 0
    for count in counts:
        order = strengths[first : first + count]
        if sorted(order) != list(range(count)):
            raise InputError(f"The strengths of {key} must list each parent's states once, from 0.")
        joint = (joint[:, None] * no_worse[first + np.argsort(order)]).reshape(-1, width)
        first += count
    return np.maximum(-np.diff(joint, append=0), 0).tolist()


def write(network: Network) -> bytes:
    """As GeNIe saves it: parents first, and rows with the last parent changing fastest."""
    ids, (name,) = identifiers(network.by_name), identifiers([network.name or "Network"]).values()
    root = Element("smile", version="1.0", id=name, numsamples="10000", discsamples="10000")
    nodes = SubElement(root, "nodes")
    genie = SubElement(
        SubElement(root, "extensions"), "genie", version="1.0", app="Shift Lab", name=name
    )
    depths: dict[str, int] = {}
    for node in network.ordered:
        if not isinstance(node, Discrete):
            raise InputError(
                f"XDSL output cannot hold the continuous node {node.name}. Save as .json."
            )
        table = SubElement(nodes, "cpt", id=ids[node.name])
        for state in identifiers(node.states).values():
            SubElement(table, "state", id=state)
        if node.parents:
            SubElement(table, "parents").text = " ".join(ids[parent] for parent in node.parents)
        SubElement(table, "probabilities").text = " ".join(
            repr(p) for row in node.table for p in row
        )
        depth = 1 + max((depths[parent] for parent in node.parents), default=-1)
        left, top = 20 + 130 * list(depths.values()).count(depth), 20 + 90 * depth
        depths[node.name] = depth
        look = SubElement(genie, "node", id=ids[node.name])
        SubElement(look, "name").text = "".join(c for c in node.called if c.isprintable())
        SubElement(look, "interior", color="e5f6f7")
        SubElement(look, "outline", color="000080")
        SubElement(look, "font", color="000000", name="Arial", size="8")
        SubElement(look, "position").text = f"{left} {top} {left + 110} {top + 40}"
    indent(root)
    return tostring(root, "utf-8", xml_declaration=True)
