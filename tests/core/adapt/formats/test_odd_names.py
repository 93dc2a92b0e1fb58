"""Numbers as node names, and states with spaces, commas and brackets."""

import numpy as np
import pytest

from core.adapt.formats import read_network, write_network
from core.adapt.formats.events import read_events
from core.adapt.settings import LogFile
from core.errors import InputError
from core.progress import finish

GARDENS = ["a.bif", "a.xml", "a.xdsl", "a.net"]


def renamed(text, **names):
    for old, new in names.items():
        text = text.replace(old, new)
    return text


@pytest.fixture
def events(tmp_path_factory):
    def events(network, text, encoding=""):
        (path := tmp_path_factory.mktemp("events") / "e.csv").write_text(text, encoding or "utf-8")
        recording = finish(read_events(LogFile(path, encoding), network))
        cells = np.frombuffer(recording.cells).reshape(-1, len(recording.nodes))
        return dict(zip(recording.nodes, cells.T.tolist(), strict=True))

    return events


@pytest.mark.parametrize("name", GARDENS)
@pytest.mark.parametrize(
    "states",
    [("(0, 50]", "(50, inf)"), ("[0, 50)", "[50, 100]"), ("very high", "high (over 5, or so)")],
)
def test_odd_states_load_take_events_and_survive_saving(read, files, folder, events, name, states):
    network = read(name, renamed(files[name], high=states[1], low=states[0], Hose="garden_hose"))
    assert network["garden_hose"].states == ("off", *states)
    assert network["Wet"].table[1] == pytest.approx((0.8, 0.2))
    for saved in ("saved.bif", "saved.json"):
        write_network(network, folder / saved)
        assert read_network(folder / saved).nodes == network.nodes
    text = f'Garden hose,Rain\n"{states[1]}",yes\n"{states[0]}",no\n'
    assert events(network, text) == {"Rain": [0, 1], "garden_hose": [2, 1]}


@pytest.mark.parametrize(
    "text",
    [
        "Hose\n" + "(0, 50]\n" * 30,
        "Hose\n" + "(0,50]\n" * 30,
        "Hose;Rain\n" + "(0, 50];very wet\n" * 30,
        "Hose\tRain\n" + "(0, 50]\tvery wet\n" * 30,
        "Rain\n" + "very wet\n" * 30,
    ],
)
def test_such_states_need_no_quotes(read, files, events, text):
    network = read("a.xml", renamed(files["a.xml"], low="(0, 50]", no="very wet"))
    assert all(cells == [1] * 30 for cells in events(network, text).values())


@pytest.mark.parametrize("name", GARDENS)
def test_nodes_may_be_numbered(read, files, events, name):
    network = read(name, renamed(files[name], Rain="1", Hose="2", Wet="3"))
    assert events(network, "3,1\nwet,no\ndry,yes\n") == {"1": [1, 0], "3": [0, 1]}


@pytest.mark.parametrize(
    "text",
    ["1,2,3\n1,2,3\n2,1,1\n1,2,3\n", "Log\n\n3,note,1,2\n3,a,1,2\n1,b,2,1\n3,c,1,2\n"],
)
def test_numbered_nodes_may_have_numbered_states(read, events, text):
    bif = "".join(
        f"variable {n} {{ type discrete [3] {{ 1, 2, 3 }}; }}"
        f"probability ({n}) {{ table .2 .3 .5; }}"
        for n in "123"
    )
    network = read("a.bif", bif)
    assert events(network, text) == {"1": [0, 1, 0], "2": [1, 0, 1], "3": [2, 0, 2]}
    with pytest.raises(InputError, match="No column"):
        events(network, "1,1,2\n2,1,1\n")


def test_numbered_gaussian_nodes(read, files, events):
    network = read("linear.json", renamed(files["linear.json"], X="1", Z="2", Y="3"))
    assert events(network, "3,1\n0.5,2\n1.5,4\n") == {"1": [2, 4], "3": [0.5, 1.5]}


def test_spaces_in_xdsl_names(read, files, folder, events):
    node = """<deterministic id="Dry"><state id="very dry"/><state id="dry"/>
        <parents>Hose</parents><resultingstates>very dry dry dry</resultingstates>
        </deterministic></nodes>"""
    text = renamed(files["a.xdsl"].replace("</nodes>", node), Hose="Garden hose")
    network = read("a.xdsl", text)
    assert network["Wet"].parents == ("Rain", "Garden hose")
    assert network["Dry"].table == ((1, 0), (0, 1), (0, 1))
    write_network(network, folder / "saved.bif")
    saved = read_network(folder / "saved.bif")
    assert events(saved, "Garden hose,Wet lawn\nlow,dry\n") == {"Garden hose": [1], "Wet": [1]}
    with pytest.raises(InputError, match="parents of Wet may name"):
        read("a.xdsl", text.replace('id="Dry"', 'id="Rain Garden hose"'))
    with pytest.raises(InputError, match="Wet uses Snow"):
        read("a.xdsl", text.replace("<parents>Rain", "<parents>Snow"))


@pytest.mark.parametrize("name", ["a.bif", "a.net"])
@pytest.mark.parametrize("state", ["é", "ü", "€"])
def test_one_windows_letter(read, files, name, state):
    assert read(name, files[name].replace("dry", state).encode("cp1252"))["Wet"].states[1] == state


def test_events_in_a_named_encoding(read, files, events):
    network = read("a.bif", files["a.bif"].replace("dry", "сухо"))
    assert events(network, "Wet,Rain\nсухо,no\n", "cp1251") == {"Rain": [1], "Wet": [1]}
