import json

import numpy as np
import pytest

from core.cli import run_command
from core.data.pairs import load_pair
from core.errors import InputError
from core.progress import finish


def pair_of(settings):
    return finish(load_pair(settings.inputs()))


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda t: t.drop(columns="height"), "needs “height”, which new.csv lacks, .*verdict.$"),
        (lambda t: t.rename(columns={"height": "stature"}), "Is “height” now “stature”"),
        (
            lambda t: t.rename(columns={"height": "height_cm"}).assign(age=50.5),
            "Is “height” now “height_cm”",
        ),
        (
            lambda t: t.rename(columns={"site": "place", "x": "dose"}).assign(ward="z", n=90.5),
            "Is “x” now “dose”\\? Is “site” now “place”",
        ),
    ],
)
def test_a_feature_that_has_gone_stops_the_check_and_its_new_name_is_guessed(
    on, frame, change, said
):
    with pytest.raises(InputError, match=said):
        pair_of(on(frame(), change(frame(seed=1))))


def test_only_features_are_needed(on, frame):
    old = frame().assign(id=range(400), day="2024-01-31", spare=frame(seed=2).x)
    pair = pair_of(
        on(old, frame(seed=1).drop(columns="sick"), spelling__kinds=[("spare", "ignored")])
    )
    assert pair.features == ("height", "site", "x")


@pytest.mark.parametrize(
    ("renames", "cause"),
    [
        ([("height", "statur")], "no column “statur”. Did you mean “stature”"),
        ([("weight", "stature")], "reference has no column “weight”"),
        ([("x", "stature")], "has both “x” and “stature”"),
        ([("height", "stature"), ("x", "stature")], "cannot stand for two"),
    ],
)
def test_a_wrong_rename_is_named(on, frame, renames, cause):
    new = frame(seed=1).rename(columns={"height": "stature"})
    with pytest.raises(InputError, match=cause):
        pair_of(on(frame(), new, current__renames=renames))


def test_the_command_asks_and_a_mapped_column_gives_the_same_answer(frame, saved, tmp_path, capsys):
    def check(*words):
        status = run_command(["check", *words, "--detector", "mmd", "--json"])
        out, err = capsys.readouterr()
        return json.loads(out)["detectors"]["dpddm"] if status == 0 else (status, out, err)

    old, new = saved(frame(150)), frame(80, 1, shift=3)
    renamed, monitor = saved(new.rename(columns={"x": "dose mg"})), str(tmp_path / "m.monitor")
    usual = check(old, saved(new), "--label", "sick", "--save-monitor", monitor)
    for start in ((old, renamed, "--label", "sick"), (monitor, renamed)):
        status, out, err = check(*start)
        assert (status, out) == (2, "") and "--rename 'x=dose mg'" in err
        assert ("--ignore x" in err) == (start[0] == old)
        assert check(*start, "--rename", "x=dose mg") == usual
    assert check(old, renamed, "--label", "sick", "--rename", "dose mg=x") == usual
    assert check(old, renamed, "--label", "sick", "--ignore", "x")["rows"] == 80


@pytest.mark.parametrize(
    ("spare", "cells"), [("ward", ["p", "q"]), ("height_band", ["p", "q"]), ("id", range(90))]
)
def test_a_monitor_suggests_no_text_or_id_for_a_number(
    frame, saved, tmp_path, capsys, spare, cells
):
    table, monitor = frame(90).assign(**{spare: np.resize(cells, 90)}), str(tmp_path / "m.monitor")
    words = ["--label", "sick", "--share", "0.5", "--ignore", spare, "--detector", "mmd"]
    assert run_command(["check", saved(table), *words, "--save-monitor", monitor]) == 0
    assert run_command(["check", monitor, saved(table.drop(columns="height"))]) == 2
    said = capsys.readouterr().err
    assert "needs “height”" in said and spare not in said

    assert run_command(["check", monitor, saved(table), "--ignore", spare]) == 0
    assert run_command(["check", monitor, saved(table), "--ignore", "Height"]) == 2
    assert "A saved monitor cannot leave out “height”" in capsys.readouterr().err


def test_categories_that_now_read_as_numbers_are_still_suggested(on, frame):
    old, new = frame().assign(kids=["1", "2", "3+", "3+"] * 100), frame().assign(children=2)
    with pytest.raises(InputError, match="Is “kids” now “children”"):
        pair_of(on(old, new))
