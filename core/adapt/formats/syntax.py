"""Turns a file's bytes into a tree, or says where it is damaged."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree
from lark import Lark, Tree, UnexpectedInput

from core.data.reading import decoding
from core.errors import InputError
from core.progress import Job, Progress

TOKENS_A_STEP = 2000
MOST_WORDS = 1000
"""More consecutive words than this are taken for prose: no list of names is as long."""


def decoded(content: bytes) -> str:
    with decoding.decoded(content, "It", "Save the network as UTF-8 text.") as text:
        return text.read()


def parse_text(content: bytes, grammar: Lark, kind: str) -> Job[Tree]:
    text = decoded(content)
    try:
        parser, run, token = grammar.parse_interactive(text), 0, None
        for count, token in enumerate(parser.iter_parse()):
            run = run + 1 if token.type == "WORD" else 0
            if run > MOST_WORDS:
                raise InputError(f"It is not valid {kind}: line {token.line} reads like prose.")
            if count % TOKENS_A_STEP == 0:
                yield Progress("Reading the network", (token.start_pos or 0) / len(text))
        return parser.feed_eof(token)
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        found = (
            "it ends too soon" if ended else f"{text[error.pos_in_stream :]!r:.30} is unexpected"
        )
        raise InputError(f"It is not valid {kind}: at line {error.line}, {found}.") from None


def parse_xml(content: bytes, root: str, kind: str) -> Element:
    """The root element. All tags are put in lower case, without their namespace."""
    try:
        tree = ElementTree.fromstring(content.lstrip())
    except DefusedXmlException:
        raise InputError("It declares XML entities, which Shift Lab does not follow.") from None
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"It is not valid XML: {error}.") from None
    for element in tree.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
    if tree.tag != root:
        raise InputError(f"It is not {kind}: it starts with <{tree.tag}>, not <{root}>.")
    return tree


def texts(element: Element, tag: str) -> list[str]:
    return [(child.text or "").strip() for child in element.findall(tag)]


def identifiers(names: Iterable[str]) -> dict[str, str]:
    """For each name, a distinct one of ASCII letters, digits and "_" that starts with a letter."""
    plain = {name: re.sub(r"\W", "_", name, flags=re.ASCII) for name in names}
    found = {name: name for name, own in plain.items() if own == name and name[0].isalpha()}
    for name, own in plain.items():
        if name not in found:
            own = own if own[0].isalpha() else f"x{own}"
            while own in found.values():
                own += "_"
            found[name] = own
    return {name: found[name] for name in plain}
