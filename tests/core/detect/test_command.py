import json

import numpy as np
import pytest
from scipy import stats

from core.cli import run_command
from core.detect.settings import Experiment
from core.detect.study import study
from core.progress import finish


def test_every_combination_is_reported(capsys):
    words = "detect --zeta -3,0 --gap 0,3 --detector dpddm,mmd --trials 30 --json"
    assert run_command(words.split()) == 0
    rows = json.loads(capsys.readouterr().out)
    keys = ["zeta", "gap", "dims", "batch_size", "seed", "detector", "alarm_rate", "true_error"]
    keys.append("estimated_error")
    assert [list(row) for row in rows] == [["world", "classifier", *keys]] * 8
    found = {(row["zeta"], row["gap"], row["detector"]): row for row in rows}
    assert found[-3, 0, "dpddm"]["alarm_rate"] > 0.9
    assert found[0, 3, "dpddm"]["alarm_rate"] < 0.1 < 0.9 < found[0, 3, "mmd"]["alarm_rate"]
    assert found[-3, 0, "mmd"]["true_error"] > 0.05 > found[0, 0, "mmd"]["true_error"]


def test_the_default_is_a_table_with_no_shift(capsys):
    assert run_command(["detect", "--trials", "1"]) == 0
    header, _, row = capsys.readouterr().out.splitlines()
    assert "alarm rate" in header
    assert row.split()[:8] == ["sine", "mlp", "0.0", "0.0", "2", "50", "0", "dpddm"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--detector psi", '"psi"'),
        ("--dims 1", "dims"),
        ("--zeta nan", "zeta"),
        ("--batch-size 0", "batch_size"),
        ("--seed -1", "seed"),
        ("--trials 0", "--trials"),
        ("--alpha 2", "alpha"),
        ("--rivals guess", "method"),
        ("--world flat", "gaussians"),
        ("--classifier oracle", "logistic"),
        ("--world gaussians --zeta 1", '"zeta" is no slider of gaussians'),
        ("--world gaussians --set turn=200", "turn"),
        ("--set gap=1 --gap 2", "twice"),
        ("--set turn=20", "gaussians: move, turn"),
        ("--set hidden=2.5", "whole number"),
        ("--classifier logistic --rivals last-layer", "neural network"),
    ],
)
def test_bad_input_names_its_cause(words, cause, capsys):
    assert run_command(["detect", *words.split()]) == 2
    printed = capsys.readouterr()
    assert cause in printed.err
    assert not printed.out


def test_another_world_and_classifier_with_their_own_sliders(capsys):
    words = (
        "detect --world gaussians --classifier logistic --set turn=0,60 --set decay=1,5 --spread 1"
    )
    assert run_command([*words.split(), "--trials", "40", "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)
    assert [(row["turn"], row["decay"]) for row in rows] == [(0, 1), (0, 5), (60, 1), (60, 5)]
    assert {(row["world"], row["classifier"]) for row in rows} == {("gaussians", "logistic")}
    assert rows[0]["spread"] == 1
    assert rows[0]["alarm_rate"] < 0.2 < 0.9 < rows[2]["alarm_rate"]
    # The error of the fitted straight boundary on two clouds has a closed form.
    kinds = {"data.kind": "gaussians", "classifier.kind": "logistic"}
    at_zero, *along = finish(study(Experiment().changed(kinds))).model.logits(np.eye(3, 2, -1))[
        :, 0
    ]
    slope = along - at_zero
    margins = slope @ [1, np.sqrt(3)] + np.array([at_zero, -at_zero])
    expected = stats.norm.cdf(-margins / np.linalg.norm(slope)).mean()
    assert rows[2]["true_error"] == pytest.approx(expected, abs=0.02)
