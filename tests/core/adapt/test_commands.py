"""The `adapt` and `reproduce tables` commands."""

import json

import numpy as np
import pytest
from scipy.stats import binomtest, multivariate_normal

from core.adapt.experiments import paper_tables
from core.adapt.formats import read_network
from core.adapt.network import Network
from core.cli import run_command
from core.progress import finish
from tests.core.adapt.engine import discrete, gaussian

CLEAN = "A,B,C,O,R\n15.5,1.5,0.5,a,a\n24.5,,10.5,b,\n33.5,20.5,19.5,c,c\n,8.5,,b,a\n"


@pytest.fixture
def answer(capsys):
    def run(*words):
        assert run_command([*map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def events(tmp_path):
    def write(text, name="events.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


def test_simulated_shifts_are_found_and_reported_in_their_own_units(answer):
    shifts = [
        "--shift",
        "E.offset[a]=-6",
        "--shift",
        "B.noise=3",
        "--shift",
        "Class.table=0.8,0.1,0.1",
    ]
    found = answer("adapt", "--count", 120, "--hazard", 0, *shifts)
    assert (found["events"], list(found["posterior"])) == (120, ["Class"])
    assert {n for n, s in found["shifts"].items() if s["p_shifted"] > 0.9} == {
        "E.offset[a]",
        "B.noise",
        "Class.table",
    }
    assert found["shifts"]["B.noise"]["mean"] == pytest.approx(3, abs=0.6)
    offset = found["shifts"]["E.offset[a]"]
    assert -7 < offset["low"] < offset["mean"] < offset["high"] < -5


def test_the_fixed_model_reads_the_last_row_exactly(answer, events):
    found = answer("adapt", "--events", events("A,B,O\n1,2,c\n4.5,6,b\n"), "--prior", "none")
    readings = [multivariate_normal([m, m], 4 + np.eye(2)).pdf([4.5, 6]) for m in (0, 10, 20)]
    joint = np.array([0.13, 0.74, 0.13]) * readings
    assert list(found["posterior"]["Class"].values()) == pytest.approx(
        joint / joint.sum(), abs=1e-9
    )
    assert set(found["posterior"]) == {"Class", "R"}


def test_a_table_as_users_save_it_gives_the_same_result(answer, events):
    untidy = (
        "My events\n\nr;id;o;Sensor C;b;a\nA;1;A;0,5;1,5;15,5\nNA;2; B;10,5;;24,5\n"
        "C;3;C;19,5;20,5;33,5\nA;4;B;?;8,5;\n"
    )
    assert answer("adapt", "--events", events(untidy, "untidy.csv")) == answer(
        "adapt", "--events", events(CLEAN)
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("c,c", "d,c"), "Row 4 of events.csv has “d” in column “O”"),
        (CLEAN.replace("33.5", "high"), "Row 4 of events.csv has “high” in column “A”"),
        (CLEAN.replace("33.5", "1e300"), "Event 3 of events.csv has 1e+300 for A"),
        ("A,a,B\n1,20,3\n", "two columns for A: “A” and “a”"),
        ("A,A,B\n1,20,3\n", "two columns for A"),
        ("x,y\n1,2\n3,4\n", "No column of events.csv is named after a node"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(capsys, events, text, cause):
    assert run_command(["adapt", "--events", str(events(text))]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--shift A.offset", "NAME=NUMBER"),
        ("--shift A.offset=nan", "A.offset needs one number"),
        ("--shift E.offset=3", "E.offset[a]"),
        ("--shift O.table[a]=0.5,0.5", "each of a, b, c"),
        ("--shift O.table[a]=0.5,0.6,0.5", "sum to 1"),
        ("--shift A.offset=1 --shift a.Offset=2", "sets A.offset twice"),
        ("--count -1", "events"),
        ("--hazard 2", "hazard"),
        ("missing.bif", "missing.bif"),
        ("--events x.csv --shift A.offset=1", "cannot go with"),
    ],
)
def test_bad_arguments_are_refused_with_their_cause(capsys, words, cause):
    assert run_command(["adapt", *words.split()]) == 2
    assert cause in capsys.readouterr().err


def test_nodes_that_differ_only_in_case_keep_their_own_columns(answer, events, tmp_path):
    nodes = [gaussian("x", [0, 9], [1, 1], ["X"]), discrete("X", [[0.5, 0.5]])]
    network = Network.parse({"name": "cases", "target": "X", "nodes": nodes})
    (tmp_path / "cases.json").write_bytes(network.to_json())
    table = events("X,x\ns0,0.5\n,8.5\n")
    found = answer("adapt", tmp_path / "cases.json", "--events", table, "--prior", "none")
    assert found["posterior"]["X"]["s1"] == pytest.approx(1)


def test_what_the_model_cannot_use_is_named_beside_the_json(capsys, events):
    run_command(["adapt", "--events", str(events("A,Bb\n1,2\n")), "--json"])
    assert "name no node: Bb" in capsys.readouterr().err
    run_command(["adapt", "--shift", "E.noise=3", "--count", "1", "--json"])
    assert "holds E.noise at zero" in capsys.readouterr().err


def test_zeros_stay_zero_unless_they_are_freed(answer, capsys, events, tmp_path):
    table = events("a\ns0\ns1\n")
    for free in (False, True):
        nodes = [discrete("a", [[1, 0]], observed=True, free_zeros=free)]
        network = Network.parse({"name": "sure", "target": "a", "nodes": nodes})
        (tmp_path / f"{free}.json").write_bytes(network.to_json())
    for prior in ("sparse", "none"):
        words = ["adapt", str(tmp_path / "False.json"), "--events", str(table), "--prior", prior]
        assert answer(*words)["skipped"] == [1]
        words[3] = str(events("a\ns1\ns1\n", "none.csv"))
        assert run_command(words) == 2
        assert "Every event is impossible" in capsys.readouterr().err
    words = ["adapt", tmp_path / "True.json", "--events", table]
    assert answer(*words)["shifts"]["a.table"]["p_shifted"] > 0.9
    assert answer(*words, "--face-value")["shifts"]["a.table"]["p_shifted"] == 1


def test_the_repaired_network_is_saved(answer, tmp_path):
    found = answer("adapt", "--shift", "A.offset=14", "--save", tmp_path / "repaired.json")
    saved = read_network(tmp_path / "repaired.json")
    assert saved["A"].intercept[0] == pytest.approx(found["shifts"]["A.offset"]["mean"])
    assert saved["B"].intercept == (0,)


def test_the_tables_come_out_near_the_papers(answer):
    entries = answer("reproduce", "tables", "--trials", 384, "--particles", 16)
    assert [(e["table"], e["events"]) for e in entries] == [
        (table, events) for table in ("I", "II", "III", "IV") for events in (0, 1, 2, 3, 4, 30)
    ]
    for entry in entries:
        # Each must be compatible with its target, at the 0.001 level.
        interval = binomtest(round(384 * entry["error"]), 384).proportion_ci(0.999)
        if entry["events"] == 30:
            assert interval.low <= (0.065 if entry["table"] in ("II", "III") else 0.012)
        else:
            margin = 0.035 if entry["events"] else 0.01
            assert interval.low - margin <= entry["paper"] <= interval.high + margin


def test_the_sparse_prior_removes_the_cost_of_adapting_to_nothing():
    outcomes = finish(paper_tables(192, 16, ("paper", "sparse"), 0))
    paper, sparse = (o.errors[1] for o in outcomes if o.experiment.table == "IV")
    assert sparse < paper / 2
