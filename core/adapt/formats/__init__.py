"""Network files. Each format's reader is imported when a file needs it."""

from collections.abc import Callable
from pathlib import Path

from core.adapt.network import FORMAT, Discrete, Network
from core.deferred import later
from core.documents import opening, read_bytes
from core.errors import InputError
from core.files import legible, write_atomically
from core.phrases import listed
from core.progress import Job, finish

_READERS: dict[str, Callable[[bytes, str], Network | Job[Network]]] = {
    ".bif": later.adapt.formats.bif.read,
    ".xml": later.adapt.formats.xmlbif.read,
    ".xmlbif": later.adapt.formats.xmlbif.read,
    ".bifxml": later.adapt.formats.xmlbif.read,
    ".net": later.adapt.formats.hugin.read,
    ".xdsl": later.adapt.formats.genie.read,
    ".json": later.adapt.formats.json_files.read,
}
READABLE = tuple(_READERS)
LARGEST_FILE = 5_000_000


def holds_network(path: Path) -> bool:
    """Whether a file looks like a network. JSON is told from a scenario by its content."""
    if path.suffix.lower() != ".json":
        return path.suffix.lower() in READABLE
    try:
        with path.open("rb") as file:
            start = file.read(2**16)
    except OSError:
        return False
    return FORMAT.name.encode() in start or b'"cpds"' in start


def read_network(path: Path) -> Network:
    """The whole network in a file, or an `InputError` that names the cause."""
    return finish(reading_network(path))


def reading_network(path: Path) -> Job[Network]:
    with opening(path):
        if (reader := _READERS.get(path.suffix.lower())) is None:
            raise InputError(f"The name of a network file ends in one of {', '.join(READABLE)}.")
        content = read_bytes(path)
        if len(content) > LARGEST_FILE:
            raise InputError(f"It is larger than the limit of {LARGEST_FILE // 10**6} MB.")
        if not content.strip():
            raise InputError("It is empty.")
        found = reader(content, legible(path.stem))
        # The readers of text formats are slow enough to be jobs.
        return found if isinstance(found, Network) else (yield from found)


def writable(network: Network) -> tuple[str, ...]:
    """The extensions that suit this network, the usual one first."""
    discrete = all(isinstance(node, Discrete) for node in network.nodes)
    return (".bif", ".net", ".xdsl", ".json") if discrete else (".json",)


def write_network(network: Network, path: Path) -> None:
    """Save in the format that the extension names."""
    from core.adapt.formats import bif, genie, hugin

    writers = {
        ".bif": bif.write,
        ".net": hugin.write,
        ".xdsl": genie.write,
        ".json": Network.to_json,
    }
    if (writer := writers.get(path.suffix.lower())) is None:
        choices = listed(writable(network), "or")
        raise InputError(f"Cannot save {path.name}. Give it a name that ends in {choices}.")
    write_atomically(path, writer(network))
