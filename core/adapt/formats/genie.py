"""GeNIe's XDSL: chance nodes with a full table, and deterministic nodes."""

from xml.etree.ElementTree import Element

from core.adapt.formats import assembly
from core.adapt.formats.syntax import parse_xml
from core.adapt.network import Discrete, Network
from core.errors import InputError

_KINDS = {"noisymax": "noisy-MAX", "noisyadder": "noisy adder", "mau": "utility"}


def read(content: bytes, name: str) -> Network:
    root = parse_xml(content, "smile", "a GeNIe network")
    declared = assembly.keyed(((e.get("id", ""), e) for e in root.findall("nodes/*")), "nodes")
    for key, element in declared.items():
        if element.tag not in ("cpt", "deterministic"):
            raise assembly.unsupported(key, _KINDS.get(element.tag, element.tag))
        if element.get("dynamic") == "plate":
            raise InputError(f"{key} is on a temporal plate. Unroll the network in GeNIe first.")
    states = {key: [s.get("id", "") for s in e.findall("state")] for key, e in declared.items()}
    parents = {key: element.findtext("parents", "").split() for key, element in declared.items()}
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
            table=_table(element, key, states[key]),
        )
        for key, element in declared.items()
    ]
    return assembly.assemble(name, nodes, root.findtext("extensions/genie/comment", "").strip())


def _refuse_agrums_order(root: Element, parents: dict[str, list[str]]) -> None:
    """aGrUM 3.3 runs the first parent fastest, GeNIe the last. Its other versions may do either."""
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
    results = element.findtext("resultingstates", "").split()
    if len(results) * len(states) > assembly.MAX_ENTRIES:
        raise InputError(f"{key} has more results than its parents have states.")
    if unknown := [result for result in results if result not in states]:
        raise InputError(f"{key} has the result {unknown[0]}, which is not one of its states.")
    return [[float(state == result) for state in states] for result in results]
