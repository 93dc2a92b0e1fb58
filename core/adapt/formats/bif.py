"""The Bayesian Interchange Format. A `property` holds title, names, target or observed."""

import re
from collections.abc import Collection, Sequence
from itertools import product
from typing import Any

from lark import Lark

from core.adapt.formats import assembly
from core.adapt.formats.syntax import identifiers, parse_text
from core.adapt.network import Discrete, Network
from core.errors import InputError
from core.progress import Job

_WORD = re.compile(r"[\w.-]+")
_GRAMMAR = Lark(
    r"""
    start: [network] (variable | probability)*
    network: "network"i [phrase] "{" PROPERTY* "}"
    variable: "variable"i phrase "{" PROPERTY* states PROPERTY* "}"
    states: "type"i "discrete"i "[" COUNT "]" "{" phrases "}" ";"
    probability: "probability"i "(" phrases ["|" phrases] ")" "{" (entry | PROPERTY)* "}"
    entry: (TABLE | DEFAULT | "(" phrases ")") NUMBERS+ ";"
    phrases: phrase ("," phrase)* ","?
    phrase: (WORD | QUOTED)+

    TABLE: "table"i
    DEFAULT: "default"i
    PROPERTY: /property\s("[^"\n]*"|[^;"])*;/i
    COUNT: /[0-9]{1,9}/
    NUMBERS: /[-+.\d,][-+.\deE,\s]*/
    QUOTED: /"[^"\n]*"/
    // Brackets keep a word together, as in the intervals (0, 50] and [0, 50).
    WORD: /(?!\/[\/*])/ (BRACKETED | /[^\s,;{}()|"]/)+
    BRACKETED: /(\(|\[(?=[^\])]{1,40},))[^\n;{}()\[\]|"]{1,80}[\])]/
    %ignore /\s+|\/\/[^\n]*|\/\*.*?\*\//s
    """,
    parser="lalr",
)


def read(content: bytes, name: str) -> Job[Network]:
    top: Any = yield from parse_text(content, _GRAMMAR, "BIF")
    header, *blocks = top.children
    variables = assembly.keyed(
        ((_text(b.children[0]), b) for b in blocks if b.data == "variable"), "declarations"
    )
    states = {key: _states(key, block) for key, block in variables.items()}
    families = [(_family(b, states), b) for b in blocks if b.data == "probability"]
    parents = assembly.keyed(((family[0], family[1:]) for family, _ in families), "tables")
    assembly.check_structure(states, parents)
    tables = {family[0]: _table(family, block, states) for family, block in families}
    names = {key: _spelled(block, [key, *states[key]]) for key, block in variables.items()}
    nodes = [
        assembly.node(
            Discrete,
            names[key][0],
            title=_property(block, "title"),
            parents=[names[parent][0] for parent in parents[key]],
            states=names[key][1:],
            table=tables[key],
            observed=_property(block, "observed") == "yes",
        )
        for key, block in variables.items()
    ]
    target = next(
        (names[k][0] for k, b in variables.items() if _property(b, "target") == "yes"), ""
    )
    title = _text(header.children[0]) if header and header.children[0] else "unknown"
    return assembly.assemble(name if title == "unknown" else title, nodes, target=target)


def _text(phrase: Any) -> str:
    return " ".join(word.strip('"') for word in phrase.children)


def _names(phrases: Any, *, several: bool) -> list[str]:
    """The names, split at commas, or at spaces if `several` are expected and there is no comma."""
    if several and len(phrases.children) == 1:
        return [word.strip('"') for word in phrases.children[0].children]
    return [_text(phrase) for phrase in phrases.children]


def _property(variable: Any, name: str) -> str:
    """The value of a variable's property, or ""."""
    notes = (child for child in variable.children if isinstance(child, str))
    found = (re.fullmatch(rf"property\s+{name}\s*=(.*);", note, re.DOTALL) for note in notes)
    return next((match[1].strip().strip('"') for match in found if match), "")


def _spelled(variable: Any, written: list[str]) -> list[str]:
    """The variable's name and states as the user spelled them, if `write` had to change any."""
    spelled = _property(variable, "names").split('" "')
    return spelled if len(spelled) == len(written) else written


def _states(key: str, variable: Any) -> list[str]:
    count, listed = next(variable.find_data("states")).children
    states = _names(listed, several=int(count) > 1)
    if len(states) != int(count):
        raise InputError(f"{key} declares {count} states but lists {len(states)}.")
    return states


def _family(block: Any, declared: Collection[str]) -> list[str]:
    """A table's node, then its parents."""
    parts = filter(None, block.children[:2])
    return [n for p in parts for n in _names(p, several=_text(p.children[0]) not in declared)]


def _table(family: list[str], block: Any, states: dict[str, list[str]]) -> list[list[float]]:
    key, *parents = family
    labels = dict.fromkeys(product(*(states[parent] for parent in parents)))
    rows: dict[tuple[str, ...] | None, list[float]] = {}
    for entry in block.find_data("entry"):
        head, *pieces = entry.children
        values = assembly.numbers(" ".join(pieces).replace(",", " "), key)
        found: dict[tuple[str, ...] | None, list[float]]
        if not isinstance(head, str):
            found = {tuple(_names(head, several=len(parents) > 1)): values}
        elif head.lower() == "default":
            found = {None: values}
        else:
            # In a whole table the node's own state changes slowest.
            found = {label: values[i :: len(labels)] for i, label in enumerate(labels)}
        for label in found:
            if label in rows or (label is not None and label not in labels):
                fault = "twice" if label in rows else "for states that its parents do not have"
                raise InputError(f"The table of {key} has the row {_shown(label)} {fault}.")
        rows |= found
    for label in labels:
        if label not in rows and None not in rows:
            raise InputError(f"The table of {key} lacks the row {_shown(label)}.")
        if len(row := rows[label if label in rows else None]) != len(states[key]):
            needed = f"{len(states[key])} entries, not {len(row)}"
            raise InputError(f"The row {_shown(label)} of the table of {key} needs {needed}.")
    return [rows[label if label in rows else None] for label in labels]


def _shown(label: tuple[str, ...] | None) -> str:
    return "“default”" if label is None else f"({', '.join(label)})" if label else "“table”"


def write(network: Network) -> bytes:
    """Other programs cannot read quoted names, so those become identifiers and a property."""
    variables, tables, ids = [], [], _words(list(network.by_name))
    for node in network.nodes:
        if not isinstance(node, Discrete):
            raise InputError(f"BIF cannot hold the continuous node {node.name}. Save as .json.")
        name, states = ids[node.name], list(_words(node.states).values())
        roles = ["observed"] * node.observed + ["target"] * (node.name == network.target)
        properties = [f"{role} = yes" for role in roles]
        properties += [f"title = {_label(node.title)}"] if node.title else []
        if [name, *states] != (spelled := [node.name, *node.states]):
            properties.append(f"names = {' '.join(map(_quoted, spelled))}")
        variables += [
            f"variable {name} {{",
            f"  type discrete [ {len(states)} ] {{ {', '.join(states)} }};",
            *(f"  property {each} ;" for each in properties),
            "}",
        ]
        given = f" | {', '.join(ids[parent] for parent in node.parents)}" if node.parents else ""
        tables.append(f"probability ( {name}{given} ) {{")
        labels = product(*(_words(p.states).values() for p in network.discrete_parents(node)))
        for label, row in zip(labels, node.table, strict=True):
            head = f"({', '.join(label)})" if label else "table"
            tables.append(f"  {head} {', '.join(map(repr, row))};")
        tables.append("}")
    return "\n".join([f"network {_label(network.name)} {{", "}", *variables, *tables, ""]).encode()


def _words(names: Sequence[str]) -> dict[str, str]:
    """Each name as it is written: itself if all are single words, or else an identifier."""
    return {n: n for n in names} if all(map(_WORD.fullmatch, names)) else identifiers(names)


def _label(text: str) -> str:
    """A title, quoted if need be, without the characters that BIF cannot hold."""
    label = "".join(c for c in re.sub(r'["\s]+', " ", text) if c.isprintable())
    return label if _WORD.fullmatch(label) else _quoted(label)


def _quoted(name: str) -> str:
    if '"' in name or not name.isprintable():
        raise InputError(f"BIF cannot hold the name {name!r}. Save as .json.")
    return f'"{name}"'
