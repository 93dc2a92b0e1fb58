"""The two JSON formats: our own, and pgmpy's for linear-Gaussian networks."""

from pydantic import ConfigDict
from pydantic_core import from_json

from core.adapt.formats import assembly
from core.adapt.formats.syntax import decoded
from core.adapt.network import Network, Node
from core.errors import InputError
from core.settings import Settings

INTERCEPT = "(Intercept)"


class _Regression(Settings):
    model_config = ConfigDict(extra="ignore")

    coefficients: dict[str, tuple[float]]
    variance: tuple[float]
    parents: tuple[str, ...]


class _LinearGaussian(Settings):
    model_config = ConfigDict(extra="ignore")

    nodes: tuple[str, ...]
    arcs: tuple[tuple[str, str], ...]
    cpds: dict[str, _Regression]


def read(content: bytes, name: str) -> Network:
    text = decoded(content).encode()
    try:
        values = from_json(text)
    except ValueError as error:
        raise InputError(f"It is not valid JSON: {error}.") from None
    if not isinstance(values, dict) or "cpds" not in values:
        return Network.from_json(text)
    file = _LinearGaussian.parse(values)
    parents = {key: cpd.parents for key, cpd in file.cpds.items()}
    assembly.check_structure(assembly.keyed(((key, ()) for key in file.nodes), "nodes"), parents)
    implied = {(parent, key) for key in parents for parent in parents[key]}
    for parent, key in sorted(implied ^ set(file.arcs)):
        raise InputError(f"Its arcs and the parents of {key} disagree about {parent}.")
    return assembly.assemble(name, [_node(key, file.cpds[key]) for key in file.nodes])


def _node(name: str, cpd: _Regression) -> Node:
    terms = (INTERCEPT, *cpd.parents)
    if set(cpd.coefficients) != set(terms):
        raise InputError(f"{name} needs exactly these coefficients: {', '.join(terms)}.")
    intercept, *weights = (cpd.coefficients[term][0] for term in terms)
    return assembly.gaussian(name, [(intercept, weights, cpd.variance[0])], parents=cpd.parents)
