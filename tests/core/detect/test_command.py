import json

import pytest

from core.cli import run_command


def test_every_combination_is_reported(capsys):
    words = "detect --zeta -3,0 --gap 0,3 --detector dpddm,mmd --trials 30 --json"
    assert run_command(words.split()) == 0
    rows = json.loads(capsys.readouterr().out)
    keys = ["zeta", "gap", "dims", "batch_size", "seed", "detector", "alarm_rate", "true_error"]
    assert [list(row) for row in rows] == [keys] * 8
    found = {(row["zeta"], row["gap"], row["detector"]): row for row in rows}
    assert found[-3, 0, "dpddm"]["alarm_rate"] > 0.9
    assert found[0, 3, "dpddm"]["alarm_rate"] < 0.1 < 0.9 < found[0, 3, "mmd"]["alarm_rate"]
    assert found[-3, 0, "mmd"]["true_error"] > 0.05 > found[0, 0, "mmd"]["true_error"]


def test_the_default_is_a_table_with_no_shift(capsys):
    assert run_command(["detect", "--trials", "1"]) == 0
    header, _, row = capsys.readouterr().out.splitlines()
    assert "alarm rate" in header
    assert row.split()[:6] == ["0.0", "0.0", "2", "50", "0", "dpddm"]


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
    ],
)
def test_bad_input_names_its_cause(words, cause, capsys):
    assert run_command(["detect", *words.split()]) == 2
    printed = capsys.readouterr()
    assert cause in printed.err
    assert not printed.out
