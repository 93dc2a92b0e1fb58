import numpy as np
import pandas as pd
import pytest

from core.data.encoding import encode, learn_features
from core.data.hospital import hospital
from core.data.labels import NEW_CLASS, UNLABELLED
from core.data.pairs import load_pair
from core.data.periods import periods
from core.data.settings import EXAMPLES
from core.errors import InputError
from core.progress import finish


def pair_of(settings):
    return finish(load_pair(settings.inputs()))


@pytest.fixture
def dated(frame):
    days = pd.date_range("2020-01-01", periods=400, freq="12h")
    return frame().assign(
        when=days, ward=np.repeat(["A", "B", "C", "D"], 100), age=np.arange(400) // 8
    )


@pytest.mark.parametrize(
    ("split", "reference", "current"),
    [
        ({"by": "rows", "share": 0.25}, range(100), range(100, 400)),
        ({"by": "rows", "swap": True}, range(200, 400), range(200)),
        ({"by": "group", "column": "Ward", "values": ("a", "B")}, range(200), range(200, 400)),
        (
            {"by": "threshold", "column": "age", "until": "9", "since": "40"},
            range(80),
            range(320, 400),
        ),
        ({"by": "time", "column": "when", "until": "2020-01-31"}, range(62), range(62, 400)),
    ],
)
def test_splits(on, dated, split, reference, current):
    pair = pair_of(on(dated, split=split))
    assert pair.reference.places.tolist() == list(reference)
    assert pair.current.places.tolist() == list(current)


def test_what_gives_the_split_away_is_left_out_unless_asked_for(on, dated):
    table = dated.assign(
        patientId=np.arange(400) % 90,
        case_no=np.random.default_rng(0).permutation(400) * 977,
        serial=np.random.default_rng(0).permutation(400),
        code=[f"P{n}x" for n in range(400)],
        timestamp=np.linspace(1.6e9, 1.7e9, 400),
    )
    split = {"by": "group", "column": "ward"}
    pair = pair_of(on(table, split=split))
    assert pair.features == ("age", "height", "site", "x")
    assert pair.left_out["ward"] == "the split is made on it"
    kinds = (("serial", "numeric"), ("age", "ignored"))
    assert pair_of(on(table, split=split, spelling__kinds=kinds)).features == (
        "height",
        "serial",
        "site",
        "x",
    )


def test_columns_are_matched_by_name_and_take_the_references_kind(on, frame):
    old = frame().assign(grade=np.tile(["1", "2", "3+"], 134)[:400], only_old=1.5)
    new = frame(seed=1).assign(grade=1, only_new=2).rename(columns=str.upper).iloc[:, ::-1]
    pair = pair_of(on(old, new, spelling__kinds=(("only_old", "ignored"),)))
    assert pair.features == ("grade", "height", "site", "x")
    assert pair.current.column("grade").levels == ("1",)
    assert set(pair.left_out) == {"sick", "only_old", "ONLY_NEW"}


def test_true_and_1_are_one_value_whichever_table_has_which(on, frame):
    truths = (table := frame()).assign(sick=table.sick == "yes", id_shown=table.x > 0)
    digits = truths.astype({"sick": int, "id_shown": int})
    for tables in ((truths, digits), (digits, truths)):
        pair = pair_of(on(*tables))
        assert pair.classes.of(pair.current.table).tolist() == digits.sick.tolist()
        (old, new) = (
            encode(learn_features(pair.reference.table, pair.features), side.table)
            for side in (pair.reference, pair.current)
        )
        assert "id_shown" in pair.features
        assert (old == new).all()


def test_a_likely_code_for_missing_is_remarked_on_until_it_is_named(on, frame):
    table = frame().assign(dose=[-999, 1, 2, -3] * 100)
    assert "-999" in pair_of(on(table)).notes[0]
    assert pair_of(on(table, spelling__missing=("-999",))).notes == ()


def test_labels(on, frame):
    new = frame(5).assign(sick=["YES", "no", "", "maybe", "no"])
    pair = pair_of(on(frame(), new))
    assert pair.classes.of(pair.current.table).tolist() == [1, 0, UNLABELLED, NEW_CLASS, 0]
    pair = pair_of(on(frame(), new, label={"column": "x", "cut": 0.0}))
    assert pair.classes.of(pair.current.table).tolist() == (new.x > 0).tolist()
    pair = pair_of(on(frame(), new, label={"column": "x"}))
    assert pair.classes.of(pair.reference.table).mean() == 0.5
    assert "median" in pair.notes[0]


def test_a_numeric_class_is_matched_by_value(on, frame):
    old = frame().assign(sick=np.tile([2, 10], 200))
    pair = pair_of(on(old, frame(5).assign(sick=[10.0, 10, 2, 3, np.nan])))
    assert pair.classes.of(pair.current.table).tolist() == [1, 1, 0, NEW_CLASS, UNLABELLED]


@pytest.mark.parametrize(
    ("tables", "changes", "cause"),
    [
        (lambda t: (t.assign(sick="no"), t), {}, "only the class “no”"),
        (lambda t: (t[:3], t), {}, "has 3 rows; it needs 20"),
        (lambda t: (t, t[:3]), {}, "has 3 rows; it needs 5"),
        (lambda t: (t, t.add_prefix("other ")), {}, "share no columns"),
        (lambda t: (t.assign(v="2 kg"), t.assign(v="4 lb")), {}, "in lb in one .* in kg"),
        (lambda t: (t.assign(v="20%"), t.assign(v=0.2)), {}, "in % in one .* in fractions"),
        (lambda t: (t[["sick"]],), {}, "No column is left"),
        (lambda t: (t,), {"label__column": "sik"}, "Did you mean “sick”"),
        (lambda t: (t,), {"label__cut": 1.0}, "holds no numbers"),
        (lambda t: (t,), {"label": {"column": "x", "cut": 9.0}}, "leaves only one class"),
        (lambda t: (t,), {"split": {"by": "group", "column": "site", "values": ("z",)}}, "a, b"),
        (lambda t: (t,), {"split": {"by": "threshold", "column": "site"}}, "by group"),
        (lambda t: (t,), {"split": {"by": "threshold", "column": "x", "until": "9"}}, "x > 9"),
        (lambda t: (t, t.assign(x=["high", *t.x[1:]])), {}, "Row 2 of new.csv has “high”"),
    ],
)
def test_what_cannot_be_compared_gets_its_cause(on, frame, tables, changes, cause):
    with pytest.raises(InputError, match=cause):
        pair_of(on(*tables(frame()), **changes))


def test_encoding_takes_new_categories_gaps_and_wild_values(on, frame):
    new = frame(5).assign(site=["a", "B", "c", "", "a"], x=[0, 1e300, 0, 0, np.nan])
    pair = pair_of(on(old := frame(), new))
    features = learn_features(pair.reference.table, ("site", "x"))
    matrix = encode(features, pair.current.table)
    assert matrix[:, :3].tolist() == [[0, 1, 0], [0, 0, 1], [1, 0, 0], [0, 0, 0], [0, 1, 0]]
    assert matrix[:, 3].tolist() == pytest.approx(
        [z := -old.x.mean() / old.x.std(ddof=0), 1000, z, z, 0]
    )
    assert matrix[:, 4].tolist() == [0, 0, 0, 1, 1]


def test_periods_follow_the_calendar_or_hold_equal_rows(on, dated):
    rows = pair_of(on(dated, dated)).current
    months = periods(rows, "")
    assert months.names[:2] == ("2020-01", "2020-02")
    assert np.bincount(months.of_row)[:2].tolist() == [62, 58]
    assert np.ptp(np.bincount(periods(rows, "x").of_row)) <= 3


def test_the_examples():
    assert hospital().column("died").values.mean() == pytest.approx(0.04, abs=0.005)
    over_time = finish(load_pair(EXAMPLES["hospital-time"][1]))
    assert periods(over_time.current, "").names[:2] == ("2018 H1", "2018 H2")
    rand = finish(load_pair(EXAMPLES["randhie"][1]))
    assert (len(rand.reference), len(rand.current)) == (10_997, 9_193)


@pytest.mark.parametrize(
    "form",
    [
        "2024-{}-{}T{}:30:00{}",
        "2024-{}-{} {}:30:00.250 {}",
        "2024{}{}T{}3000{}",
        "{1}/{0}/2024 {2}:30 {3}",
    ],
)
def test_the_date_as_written_decides_a_split(on, frame, form):
    late, early = form.format("01", "31", "23", "-08:00"), form.format("02", "01", "00", "+0900")
    table = frame(60).assign(when=[late, early] * 30)
    pair = pair_of(on(table, split={"by": "time", "column": "when", "until": "2024-01-31"}))
    assert pair.reference.places.tolist() == list(range(0, 60, 2))


@pytest.mark.parametrize(
    ("split", "reference", "current"),
    [
        ({}, "rows 4 to 33", "rows 36 to 65"),
        ({"swap": True}, "rows 36 to 65", "rows 4 to 33"),
        ({"until": "34.5"}, "rows 4 to 33", "rows 36 to 65"),
        ({"until": "30", "since": "35"}, "rows 4 to 30", "rows 36 to 65"),
    ],
)
def test_a_split_by_row_order_names_the_rows_it_used(
    on, frame, tmp_path, split, reference, current
):
    lines = frame(60).to_csv(index=False).splitlines()
    text = "\n".join(["Title", "", *lines[:31], "", *lines[:1], *lines[31:], "Source: us"])
    (path := tmp_path / "t.csv").write_text(text)
    pair = pair_of(on(frame(), reference__path=str(path), split=split))
    assert (pair.reference.description, pair.current.description) == (reference, current)
