"""Hugin's NET language: discrete and conditional Gaussian nodes."""

import re
from itertools import pairwise
from typing import Any

import numpy as np
from lark import Lark

from core.adapt.formats import assembly
from core.adapt.formats.syntax import identifiers, parse_text
from core.adapt.network import Discrete, Network, Node
from core.errors import InputError
from core.progress import Job

_GRAMMAR = Lark(
    r"""
    start: "net" body _block* | "class" WORD "{" class_body "}"
    class_body: (attribute | _block)*
    _block: node | potential
    node: WORD+ body | WORD+ ":" _BINDINGS body -> instance
    potential: "potential" "(" names ["|" names] ")" body
    names: WORD*
    body: "{" attribute* "}"
    attribute: WORD "=" (STRING | RAW)* ";"

    _BINDINGS: /[^{]+/
    WORD: /[^\s{}()|=;:%"]+/
    STRING: /"(\\.|[^"\\])*"/s
    RAW: /[^\s;%"{}][^;%"{}]*/
    %ignore /\s+|%[^\n]*/
    """,
    parser="lalr",
)
_NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_TERM = re.compile(rf"([-+]*)(?:({_NUMBER})(?:\*(\w+))?|(\w+))(?=[-+]|$)")
_NORMAL = re.compile(r"normal\(([^(),]+),([^(),]+)\)")


def read(content: bytes, name: str) -> Job[Network]:
    top: Any = yield from parse_text(content, _GRAMMAR, "Hugin NET")
    header = next(child for child in top.children if not isinstance(child, str))
    for instance in top.find_data("instance"):
        raise assembly.unsupported(instance.children[-2], "instance")
    blocks = [*header.children, *top.children[1:]]
    declared = assembly.keyed(
        (_declaration(b) for b in blocks if getattr(b, "data", "") == "node"), "declarations"
    )
    potentials = assembly.keyed(map(_potential, top.find_data("potential")), "tables")
    states = {key: fields.get("states", ()) for key, fields in declared.items()}
    assembly.check_structure(states, {key: given for key, (given, _) in potentials.items()})
    nodes = []
    for key, fields in declared.items():
        parents, data = potentials[key]
        if "states" in fields:
            table = _table(key, data, len(states[key]))
            nodes.append(assembly.node(Discrete, key, parents=parents, table=table, **fields))
        else:
            continuous = [parent for parent in parents if not states[parent]]
            nodes.append(_gaussian(key, data, continuous, parents=parents, **fields))
    return assembly.assemble(name, nodes, "".join(_strings(_attributes(header).get("HR_Desc", []))))


def _attributes(body: Any) -> dict[str, list[str]]:
    found = (child.children for child in body.children if child.data == "attribute")
    return {str(name): pieces for name, *pieces in found}


def _strings(pieces: list[str]) -> list[str]:
    quoted = (piece[1:-1] for piece in pieces if piece.startswith('"'))
    return [re.sub(r"\\(.)", lambda m: {"n": "\n", "t": " "}.get(m[1], m[1]), s) for s in quoted]


def _words(pieces: list[str]) -> list[str]:
    return " ".join(pieces).replace("(", " ").replace(")", " ").split()


def _declaration(block: Any) -> tuple[str, dict[str, Any]]:
    """A node's name, and its title and (unless it is continuous) its states."""
    *kind, key = map(str, block.children[:-1])
    if kind not in (["node"], ["discrete", "node"], ["continuous", "node"]):
        raise assembly.unsupported(key, " ".join(kind))
    attributes = _attributes(block.children[-1])
    title = " ".join("".join(_strings(attributes.get("label", []))).split())
    if "continuous" in kind:
        return key, {"title": title}
    listed = attributes.get("states", [])
    labels = _strings(listed) or _words(listed)
    values = _words(attributes.get("state_values", []))
    if len(values) == len(labels) + 1:
        values = [f"{low} to {high}" for low, high in pairwise(values)]
    if not labels:
        raise InputError(f"{key} has no states.")
    values = values if len(values) == len(labels) else [str(i) for i in range(len(labels))]
    states = [label or value for label, value in zip(labels, values, strict=True)]
    return key, {"title": title, "states": states}


def _potential(block: Any) -> tuple[str, tuple[list[str], list[str]]]:
    """The node's name, its parents, and the pieces of its data."""
    own, given, body = block.children
    if len(own.children) != 1:
        raise InputError(f"The potential ({' '.join(own.children)}) must be for one node.")
    key, data = str(own.children[0]), _attributes(body).get("data")
    if not data:
        raise InputError(f"{key} has no table. If it has an expression, generate its table first.")
    return key, ([str(parent) for parent in given.children] if given else [], data)


def _table(key: str, data: list[str], width: int) -> list:
    """The table with each row normalised, since Hugin's rows need not sum to 1."""
    rows = assembly.in_rows(assembly.numbers(" ".join(_words(data)), key), width)
    totals = [sum(row) if min(row) >= 0 and sum(row) > 0 else 1 for row in rows]
    return [[value / total for value in row] for row, total in zip(rows, totals, strict=True)]


def _gaussian(key: str, data: list[str], continuous: list[str], **fields: Any) -> Node:
    text, rows = "".join("".join(data).split()), []
    if _NORMAL.sub("", text).strip("()"):
        raise InputError(f"Each entry of {key} must be normal(mean, variance).")
    for mean, variance in _NORMAL.findall(text):
        terms = _terms(key, mean, continuous)
        rows.append((terms[""], [terms[p] for p in continuous], assembly.numbers(variance, key)[0]))
    return assembly.gaussian(key, rows, **fields)


def _terms(key: str, mean: str, continuous: list[str]) -> dict[str, float]:
    """The weight of each parent in a sum such as 2.5-4*C+D, and under "" the constant."""
    terms, start = dict.fromkeys(["", *continuous], 0.0), 0
    while start < len(mean):
        term = _TERM.match(mean, start)
        if term is None or (parent := term[3] or term[4] or "") not in terms:
            raise InputError(f"The mean of {key}, {mean:.40}, is not linear in its parents.")
        terms[parent] += (-1) ** term[1].count("-") * float(term[2] or 1)
        start = term.end()
    return terms


def write(network: Network) -> bytes:
    """In the plain form that pgmpy and pyAgrum read too: no comments, and identifiers as states."""
    ids, nodes, potentials = identifiers(network.by_name), [], []
    for node in network.nodes:
        if not isinstance(node, Discrete):
            raise InputError(
                f"NET output cannot hold the continuous node {node.name}. Save as .json."
            )
        states = " ".join(f'"{state}"' for state in identifiers(node.states).values())
        # pgmpy takes the words "node " and "potential " in a label for the start of a block.
        label = re.sub(r"(?<=node) |(?<=potential) |[^\w .,+-]", "_", node.called)
        nodes += [
            f"node {ids[node.name]}",
            "{",
            f"  states = ({states});",
            f'  label = "{label}";',
            "}",
        ]
        data = [
            f"({' '.join(np.format_float_positional(p, trim='0') for p in row)})"
            for row in node.table
        ]
        for parent in reversed(network.discrete_parents(node)):
            data = [f"({' '.join(group)})" for group in assembly.in_rows(data, len(parent.states))]
        given = " ".join(ids[parent] for parent in node.parents)
        head = f"{ids[node.name]} | {given}" if given else ids[node.name]
        potentials += [f"potential ( {head} )", "{", f"  data = {data[0]};", "}"]
    return "\n".join(["net", "{", "}", *nodes, *potentials, ""]).encode()
