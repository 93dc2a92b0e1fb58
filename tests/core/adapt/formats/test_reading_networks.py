import re
from contextlib import suppress
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.adapt.formats import READABLE, reading_network
from core.adapt.network import shipped
from core.errors import InputError

GARDENS = ["a.bif", "a.xml", "a.xdsl", "a.net"]
WET = [[0.7, 0.3], [0.8, 0.2], [0.9, 0.1], [0.1, 0.9], [0.4, 0.6], [0.6, 0.4]]


@pytest.mark.parametrize("name", GARDENS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_format_gives_the_same_network_however_it_was_saved(read, files, name, encoding):
    text = files[name].replace("\n", "\r\n").replace("dry", "séché")
    network = read(name.upper(), text.encode(encoding))
    assert [(n.name, n.states, n.parents, n.observed) for n in network.nodes] == [
        ("Rain", ("yes", "no"), (), False),
        ("Hose", ("off", "low", "high"), (), False),
        ("Wet", ("wet", "séché"), ("Rain", "Hose"), True),
    ]
    np.testing.assert_allclose(network["Wet"].table, WET, rtol=1e-14)
    assert network.target == "Rain"


def test_a_windows_code_page_is_read(read, files):
    text = files["a.net"].replace("Wet lawn", "Die Wiese ist überall naß, völlig durchnäßt")
    assert read("a.net", text.encode("cp1252"))["Wet"].title.endswith("völlig durchnäßt")


def test_our_own_file_may_have_a_byte_order_mark(read):
    assert read("own.json", b"\xef\xbb\xbf" + shipped().to_json()) == shipped()


@pytest.mark.parametrize("name", GARDENS)
def test_rounded_thirds_are_renormalised(read, files, name):
    text = re.sub(r"0\.5(,?) 0\.3,? 0\.2", r"0.3333\1 0.3333\1 0.3333", files[name])
    assert read(name, text)["Hose"].table[0] == pytest.approx([1 / 3] * 3, abs=1e-15)


@pytest.mark.parametrize("name", GARDENS)
@pytest.mark.parametrize(
    "row", ["-0.5 1.5", "0 0", "0.7", "", "0.7 0.3 0.5 0.5", "1e999 0", "1e 0"]
)
def test_a_bad_row_is_refused_by_its_node(read, files, name, row):
    text = re.sub(r"0\.7,? 0\.3", row or ",", files[name])
    with pytest.raises(InputError, match=rf"Cannot open {name}.*Wet"):
        read(name, text)


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("a.bif", "(no, low) 0.4, 0.6;", "", r"Wet lacks the row \(no, low\)"),
        ("a.bif", "(no, low)", "(no, off)", r"Wet has the row \(no, off\) twice"),
        ("a.bif", "(no, low)", "(no, lo)", r"Wet has the row \(no, lo\) for states"),
        ("a.bif", "[3]", "[4]", "Hose declares 4 states"),
        ("a.bif", "variable Hose", "variable Rain", "two declarations for Rain"),
        ("a.bif", "( Hose )", "( Rain )", "two tables for Rain"),
        ("a.bif", "probability ( Rain )", "//", "Rain has no table"),
        ("a.bif", "Rain, Hose", "Rain, Pipe", "Wet uses Pipe"),
        ("a.bif", "Rain ) { table", "Rain | Wet ) { default", "cycle: .*Wet"),
        ("a.bif", "0.8, 0.2;\n}", "0.8", "line 14, it ends too soon"),
        ("a.xml", '"nature"', '"decision"', "Rain is a node of the kind “decision”"),
        ("a.xml", "<FOR>Hose", "<FOR>Pipe", "Pipe"),
        ("a.xdsl", "</nodes>", '<noisyadder id="Mud"/></nodes>', "Mud .*noisy adder"),
        ("a.xdsl", "</nodes>", '<equation id="Mud"/></nodes>', "Mud .*equation"),
        ("a.xdsl", "</nodes>", '<decision id="Mow"/></nodes>', "Mow .*decision"),
        ("a.xdsl", 'cpt id="Wet"', 'cpt id="Wet" dynamic="plate"', "Wet is on a temporal plate"),
        ("a.net", "node Rain", "decision Rain", "Rain .*decision"),
        ("a.net", "node Rain", "instance I : Other (a = b; c) { } node Rain", "I .*instance"),
        ("a.net", "data = ( 0.2 0.8 );", "model_nodes = ();", "Rain has no table"),
        ("mixed.net", "3 * X", "X * X", "mean of Y.*not linear"),
        ("mixed.net", "3 * X", "3 * K", "mean of Y.*not linear"),
        ("mixed.net", "0.25", "0", "variance of Y"),
        ("mixed.net", "potential (K)", "potential (K | X)", "K is discrete"),
        ("linear.json", "[9]", "[-9]", "variance of Y"),
        ("linear.json", '"Z": [5], ', "", "Y needs exactly"),
        ("linear.json", '"Z", "Y"], "a', '"Z", "Y", "W"], "a', "W has no table"),
        ("linear.json", '["X", "Y"], ', "", "parents of Y disagree about X"),
    ],
)
def test_a_fault_is_named(read, files, name, old, new, cause):
    assert old in files[name]
    with pytest.raises(InputError, match=cause):
        read(name, files[name].replace(old, new))


@pytest.mark.parametrize("extension", [*READABLE, ".txt"])
@pytest.mark.parametrize(
    "content", [b"", b"Dear Ann, hello.", bytes(range(256)), b"<html/>", b"[" * 9999, b"{}", b"//"]
)
def test_garbage_is_refused(read, extension, content):
    with pytest.raises(InputError, match="Cannot open junk"):
        read(f"junk{extension}", content)


def test_a_long_file_is_read_in_steps_and_prose_is_refused_at_once(read, folder):
    (folder / "long.bif").write_text("variable x { type discrete [2] { " + "a, " * 10**5)
    fractions = [step.fraction for step in islice(reading_network(folder / "long.bif"), 3)]
    assert 0 <= fractions[0] < fractions[1] < fractions[2] < 0.1
    with pytest.raises(InputError, match="line 1 reads like prose"):
        read("prose.bif", "network " + "lorem ipsum " * 1000)


def test_xml_entities_are_not_followed(read, files, folder):
    (folder / "word.txt").write_text("Rain")
    for value in ('"Rain"', f'SYSTEM "{(folder / "word.txt").as_uri()}"'):
        text = files["a.xml"].replace("<!ELEMENT", f"<!ENTITY r {value}> <!ELEMENT")
        with pytest.raises(InputError, match="entities"):
            read("a.xml", text.replace("Rain<", "&r;<"))


def test_limits_are_stated(read):
    names = [f"n{i}" for i in range(60)]
    text = "".join(f"variable {n} {{ type discrete [2] {{ a, b }}; }}" for n in [*names, "Hub"])
    text += "".join(f"probability ({n}) {{ table 0.5, 0.5; }}" for n in names)
    with pytest.raises(InputError, match=r"limit of 500,000.*Hub"):
        read("a.bif", text + f"probability (Hub | {', '.join(names)}) {{ default 0.5, 0.5; }}")
    states = ", ".join(f"s{i}" for i in range(128))
    text = f"variable Wide {{ type discrete [128] {{ {states} }}; }} probability (Wide) {{ }}"
    with pytest.raises(InputError, match="Wide has 128 states, and the limit is 127"):
        read("a.bif", text)
    with pytest.raises(InputError, match="limit of 5 MB"):
        read("a.bif", " " * 5_000_001)


@pytest.mark.parametrize(
    "rows",
    [
        "table .7 .8 .9 .1 .4 .6 .3 .2 .1 .9 .6 .4;",
        '("yes" "off") .7 .3; default .6 .4; (yes low) .8 .2; (yes, high) .9 .1; '
        "(no, off) .1 .9; (no, low) .4 .6;",
    ],
)
def test_older_spellings_of_bif(read, files, rows):
    text = files["a.bif"].partition("( Wet")[0] + f'( "Wet" "Rain" "Hose" ) {{ {rows} }}'
    np.testing.assert_allclose(read("a.bif", text)["Wet"].table, WET)


def test_bif_names_may_be_odd(read, files):
    text = files["a.bif"].replace("low", "(0_5]").replace("high", ">=7.5 l/s")
    network = read("a.bif", text.replace("Hose", "garden hose").replace("Wet", "rain"))
    assert network["garden hose"].states == ("off", "(0_5]", ">=7.5 l/s")
    assert network["rain"].parents == ("Rain", "garden hose")


def test_hugin_weights_classes_and_intervals(read, files):
    text = files["a.net"].replace("( 0.2 0.8 )", "( 10 40 )").replace("net {", "class C {")
    text = text.replace('"; }\nnode Rain', '";\nnode Rain') + "}"
    network = read("a.net", text.replace('("yes" "no")', '("" ""); state_values = (0 1 5)'))
    assert (network["Rain"].states, network["Rain"].table) == (("0 to 1", "1 to 5"), ((0.2, 0.8),))
    assert network.story == 'Each node is 100% "real"; {honestly}.'


def test_a_deterministic_genie_node_becomes_a_table(read, files):
    node = """<deterministic id="Dry"><state id="t"/><state id="f"/><parents>Hose</parents>
        <resultingstates>t f f</resultingstates></deterministic></nodes>"""
    network = read("a.xdsl", files["a.xdsl"].replace("</nodes>", node))
    assert network["Dry"].table == ((1, 0), (0, 1), (0, 1))
    assert (network.target, network["Wet"].title) == ("Hose", "Wet lawn")


def test_gaussian_files_give_variances_and_name_their_weights(read, files):
    y = read("mixed.net", files["mixed.net"])["Y"]
    assert (y.intercept, y.weights, y.sd) == ((2, -1), ((-3,), (1,)), (3, 0.5))
    y = read("linear.json", files["linear.json"])["Y"]
    assert (y.intercept, y.weights, y.sd, y.observed) == ((2,), ((-3, 5),), (3,), True)


@pytest.mark.parametrize("name", [*GARDENS, "mixed.net", "linear.json", "own.json"])
@settings(max_examples=100)
@given(data=st.data())
def test_a_damaged_file_is_refused_or_keeps_every_node(read, files, name, data):
    whole = shipped().to_json() if name == "own.json" else files[name].encode()
    count = len(read(name, whole).nodes)
    start = data.draw(st.integers(0, len(whole)))
    end = start + data.draw(st.sampled_from([0, 1, 3, 10, 10_000]))
    patch = data.draw(st.binary(max_size=3) | st.sampled_from([bytes([c]) for c in b'"(){};,-0e|']))
    with suppress(InputError):
        assert len(read(name, whole[:start] + patch + whole[end:]).nodes) == count
