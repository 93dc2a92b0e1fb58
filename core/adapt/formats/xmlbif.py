"""XMLBIF 0.3."""

from core.adapt.formats import assembly
from core.adapt.formats.syntax import parse_xml, texts
from core.adapt.network import Discrete, Network


def read(content: bytes, name: str) -> Network:
    root = parse_xml(content, "bif", "XMLBIF")
    variables = assembly.keyed(
        ((v.findtext("name", "").strip(), v) for v in root.iter("variable")), "declarations"
    )
    for key, variable in variables.items():
        kind = variable.get("TYPE") or variable.get("type", "nature")
        if kind.lower() != "nature":
            raise assembly.unsupported(key, kind)
    tables = assembly.keyed(
        ((d.findtext("for", "").strip(), d) for d in root.iter("definition")), "tables"
    )
    states = {key: texts(variable, "outcome") for key, variable in variables.items()}
    parents = {key: texts(table, "given") for key, table in tables.items()}
    assembly.check_structure(states, parents)
    nodes = []
    for key, own in states.items():
        values = assembly.numbers(" ".join(texts(tables[key], "table")), key)
        table = assembly.in_rows(values, len(own))
        nodes.append(assembly.node(Discrete, key, parents=parents[key], states=own, table=table))
    return assembly.assemble(root.findtext("network/name", "").strip() or name, nodes)
