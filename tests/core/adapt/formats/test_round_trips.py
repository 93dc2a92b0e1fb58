from itertools import product
from math import prod

import numpy as np
import pyagrum
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pgmpy.inference import VariableElimination
from pgmpy.models import LinearGaussianBayesianNetwork
from pgmpy.readwrite import BIFReader, NETReader, XDSLReader

from core.adapt.formats import read_network, writable, write_network
from core.adapt.network import Network, shipped
from core.errors import InputError

ODD = st.text(
    st.characters(codec="utf-8").filter(lambda c: c.isprintable() and c != '"'), min_size=1
)
KEYWORDS = st.sampled_from(["table", "default", "property", "variable", "type", "1", "a b", "//"])
PLAIN = st.text("abcXYZ", min_size=1, max_size=4).map("n{}".format)


@st.composite
def networks(draw, names):
    keys = draw(st.lists(names, min_size=1, max_size=5, unique_by=str.lower))
    random, nodes = np.random.default_rng(draw(st.integers(0, 99))), []
    for key in keys:
        parents = [node for node in draw(st.permutations(nodes)) if draw(st.booleans())]
        states = draw(st.lists(names, min_size=1, max_size=3, unique=True))
        table = random.dirichlet([0.3] * len(states), prod(len(p["states"]) for p in parents))
        node = {"kind": "discrete", "name": key, "states": states, "table": table.tolist()}
        nodes.append(
            node | {"parents": [p["name"] for p in parents], "observed": random.random() < 0.5}
        )
    nodes, target = draw(st.permutations(nodes)), draw(st.sampled_from(keys))
    return Network.parse({"name": "Mine", "nodes": nodes, "target": target})


@pytest.mark.parametrize("name", ["saved.BIF", "saved.json"])
@given(network=networks(ODD | KEYWORDS))
def test_a_round_trip_is_exact(folder, name, network):
    write_network(network, folder / name)
    assert read_network(folder / name) == network


@settings(max_examples=5)
@given(network=networks(PLAIN))
def test_pgmpy_reads_our_bif(folder, network):
    write_network(network, folder / "ours.bif")
    theirs = BIFReader(folder / "ours.bif")
    for node in network.nodes:
        assert theirs.variable_parents[node.name] == list(node.parents)
        assert theirs.variable_states[node.name] == list(node.states)
        np.testing.assert_array_equal(theirs.variable_cpds[node.name].T, node.table)


def test_pgmpy_reads_a_bif_whose_names_have_spaces_and_signs(tmp_path):
    rain = {"name": "Rain fall", "states": ["(0, 5]", "a lot"], "table": [[0.7, 0.3]]}
    wet = {"name": "Wet", "parents": ["Rain fall"], "states": ["no", "yes"]}
    wet["table"] = [[0.9, 0.1], [0.2, 0.8]]
    nodes = [{"kind": "discrete"} | node for node in (rain, wet)]
    write_network(Network.parse({"name": "n", "target": "Wet", "nodes": nodes}), tmp_path / "a.bif")
    theirs = VariableElimination(BIFReader(tmp_path / "a.bif").get_model())
    assert theirs.query(["Wet"], {"Rain_fall": "a_lot"}).values == pytest.approx([0.2, 0.8])


@pytest.mark.parametrize("extension", ["bif", "bifxml", "net"])
def test_we_read_what_pyagrum_saves(tmp_path, extension):
    pyagrum.initRandom(1)
    theirs = pyagrum.fastBN("A{x|y|z}->C{p|q}<-B{u|v};C->D{k|l|m}<-A;B->D")
    pyagrum.saveBN(theirs, str(tmp_path / f"a.{extension}"))
    ours = read_network(tmp_path / f"a.{extension}")
    assert len(ours.nodes) == 4
    for node in ours.nodes:
        for label, row in zip(ours.rows(node), node.table, strict=True):
            expected = theirs.cpt(node.name)[dict(zip(node.parents, label, strict=True))]
            np.testing.assert_allclose(row, expected, atol=1e-5)


def test_xdsl_is_read_as_pgmpy_reads_it_but_not_from_pyagrum(read, files, folder):
    ours = read("a.xdsl", files["a.xdsl"].replace("\n  0.5 0.3 0.2\n", "0.5 0.3 0.2"))
    wet = XDSLReader(str(folder / "a.xdsl")).get_model().get_cpds("Wet")
    for (rain, hose), row in zip(ours.rows(ours["Wet"]), ours["Wet"].table, strict=True):
        assert wet.get_value(Wet="wet", Rain=rain, Hose=hose) == row[0]
    pyagrum.saveBN(pyagrum.fastBN("A{x|y}->C{p|q}<-B{u|v}"), str(folder.parent / "agrum.xdsl"))
    with pytest.raises(InputError, match=r"pyAgrum.*rows of C"):
        read_network(folder.parent / "agrum.xdsl")


def test_we_read_the_gaussian_networks_that_pgmpy_saves(tmp_path):
    theirs = LinearGaussianBayesianNetwork.get_random(n_nodes=6, edge_prob=0.5, seed=0)
    theirs.save(str(tmp_path / "a.json"))
    for node in read_network(tmp_path / "a.json").nodes:
        cpd = theirs.get_cpds(node.name)
        assert node.parents == tuple(cpd.evidence)
        np.testing.assert_allclose([*node.intercept, *np.ravel(node.weights)], cpd.beta)
        np.testing.assert_allclose(node.sd, cpd.std)


def test_what_bif_cannot_hold_is_refused_and_the_old_file_stays(read, files, tmp_path):
    garden, path = read("a.bif", files["a.bif"]), tmp_path / "old.bif"
    assert (writable(garden), writable(shipped())) == (
        (".bif", ".net", ".xdsl", ".json"),
        (".json",),
    )
    path.write_bytes(b"old")
    with pytest.raises(InputError, match="continuous node E"):
        write_network(shipped(), path)
    with pytest.raises(InputError, match="cannot hold the name"):
        write_network(garden.with_node("Wet", states=('5"', "dry")), path)
    with pytest.raises(InputError, match=r"ends in \.bif, \.net, \.xdsl or \.json"):
        write_network(garden, tmp_path / "a.dsl")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("extension", ["bif", "net", "xdsl"])
def test_peers_give_the_same_posterior_on_what_we_save(tmp_path, extension):
    random = np.random.default_rng(0)
    shapes = {"D": (3, ["C", "A", "B"]), "C": (2, ["B", "A"]), "A": (3, []), "B": (2, [])}
    nodes = [
        {"kind": "discrete", "name": name, "title": f"The node {name}", "parents": parents}
        | {"states": [f"s{i}" for i in range(size)]}
        | {"table": random.dirichlet([1] * size, prod(shapes[p][0] for p in parents)).tolist()}
        for name, (size, parents) in shapes.items()
    ]
    network = Network.parse({"name": "My net", "nodes": nodes, "target": "A"})
    d, c, a, b = (np.array(node.table) for node in network.nodes)
    joint = np.einsum("cab,bac,a,b->a", d[:, 1].reshape(2, 3, 2), c.reshape(2, 3, 2), a[0], b[0])
    write_network(network, path := tmp_path / f"ours.{extension}")
    reader = {"bif": BIFReader, "net": NETReader, "xdsl": XDSLReader}[extension](str(path))
    found = VariableElimination(reader.get_model()).query(["A"], {"D": "s1"}, show_progress=False)
    np.testing.assert_allclose(found.values, joint / joint.sum())
    if extension != "xdsl":  # pyAgrum misreads GeNIe's order of rows.
        theirs = pyagrum.getPosterior(pyagrum.loadBN(str(path)), target="A", evs={"D": "s1"})
        np.testing.assert_allclose(theirs.toarray(), joint / joint.sum(), atol=1e-6)
    for node in read_network(path).nodes:
        np.testing.assert_allclose(node.table, network[node.name].table)


@pytest.mark.parametrize("extension", ["net", "xdsl"])
@settings(max_examples=10)
@given(network=networks(ODD | KEYWORDS))
def test_any_names_become_identifiers_and_the_tables_stay(folder, extension, network):
    write_network(network, path := folder / f"odd.{extension}")
    tables = [
        sorted(np.round(n.table, 12).tolist() for n in each.nodes)
        for each in (read_network(path), network)
    ]
    assert tables[0] == tables[1]


def test_a_noisy_max_node_takes_the_severest_of_its_causes(read):
    by_state = {
        "A": [[0, 0, 1], [0.5, 0.2, 0.3], [0.1, 0.3, 0.6]],
        "B": [[0.2, 0.7, 0.1], [0, 0, 1]],
    }
    leak, states = [0.01, 0.04, 0.95], '<state id="x"/><state id="y"/>'
    rows = [*(by_state["A"][i] for i in (1, 2, 0)), *by_state["B"], leak]
    network = read(
        "max.xdsl",
        f"""<smile><nodes>
        <cpt id="A">{states}<state id="z"/><probabilities>.2 .3 .5</probabilities></cpt>
        <cpt id="B">{states}<probabilities>.5 .5</probabilities></cpt>
        <noisymax id="Y">{states}<state id="none"/><parents>A B</parents>
        <strengths>1 2 0 0 1</strengths>
        <parameters>{" ".join(map(str, np.ravel(rows)))}</parameters></noisymax></nodes></smile>""",
    )
    expected = np.zeros((3, 2, 3))
    for a, b, i, j, k in product(range(3), range(2), *[range(3)] * 3):
        expected[a, b, min(i, j, k)] += by_state["A"][a][i] * by_state["B"][b][j] * leak[k]
    np.testing.assert_allclose(network["Y"].table, expected.reshape(6, 3))
