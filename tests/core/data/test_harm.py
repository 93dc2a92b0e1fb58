"""How much worse, through `check`, mostly with a model of the user's whose errors are known."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from core.cli import run_command
from core.data.findings import answer
from core.data.hospital import hospital
from core.data.settings import EXAMPLES, DataSettings
from core.figures.data.outputs import write_monitor
from core.progress import finish

OWN = ("--label", "sick", "--prediction", "said", "--detector", "mmd")


def patients(rows, seed, spread=1.5):
    """The model follows the true rule, so it errs only by chance: more so if `spread` is small."""
    rng = np.random.default_rng(seed)
    risk = rng.normal(0, spread, rows)
    chance = 1 / (1 + np.exp(-3 * risk))
    return pd.DataFrame(
        {
            "id": [f"p{seed}-{row}" for row in range(rows)],
            "risk": risk.round(3),
            "age": rng.integers(20, 100, rows),
            "site": rng.choice(["A", "B", "C"], rows),
            "said": np.where(risk > 0, "yes", "no"),
            "p": chance.round(3),
            "sick": np.where(rng.random(rows) < chance, "yes", "no"),
        }
    )


OLD, SAME, HARDER = patients(1500, 0), patients(1200, 1), patients(1200, 2, spread=0.4)


def error(table):
    return (table.said != table.sick).mean()


def flipped(table, rows):
    return table.assign(sick=table.sick.mask(rows, table.sick.map({"yes": "no", "no": "yes"})))


@pytest.fixture
def run(capsys, saved):
    """Runs `check`, with data frames for files, and gives its status and output."""

    def run(*words):
        words = [saved(w) if isinstance(w, pd.DataFrame) else str(w) for w in words]
        status = run_command(["check", *words])
        said = capsys.readouterr()
        return status, said.out + said.err

    return run


@pytest.fixture
def check(run):
    def check(*words):
        status, said = run(*words, "--json")
        assert status == 0, said
        return json.loads(said)

    return check


@pytest.fixture(scope="module")
def monitor(tmp_path_factory):
    folder = tmp_path_factory.mktemp("weekly")
    OLD.to_csv(old := folder / "old.csv", index=False)
    words = [old, old, *OWN, "--probabilities", "p", "--save-monitor", folder / "own.monitor"]
    assert run_command(["check", *map(str, words), "--json"]) == 0
    return folder / "own.monitor"


@pytest.fixture(autouse=True)
def quiet_start(monitor, capsys):
    capsys.readouterr()


def test_without_labels_harm_is_estimated_alike_from_tables_and_from_a_monitor(check, monitor):
    blind = HARDER.drop(columns="sick")
    live, kept = check(OLD, blind, *OWN, "--probabilities", "p"), check(monitor, blind)
    harm = live["harm"]
    assert (harm["verdict"], harm["metric"], live["model_worse"]) == ("worse", "error", True)
    assert harm["low"] < error(HARDER) - error(OLD) < harm["high"]
    assert kept["harm"]["change"] == harm["change"]
    assert live["true_error"] == {"reference": pytest.approx(error(OLD)), "current": None}
    assert live["columns"]["said"]["kind"] == live["columns"]["p"]["kind"] == "ignored"
    assert any("stand-in" in note for note in live["notes"])
    for found in live, kept:
        risk, age = found["columns"]["risk"], found["columns"]["age"]
        assert (risk["changed"], risk["relied_on"], age["changed"]) == (True, True, False)
        assert risk["distance"] == pytest.approx(live["columns"]["risk"]["distance"], abs=0.02)
        assert list(found["harm"]["columns"]) == ["risk"]


@pytest.mark.parametrize(
    ("metric", "score"),
    [
        ("error", metrics.accuracy_score),
        ("Balanced_Error", metrics.balanced_accuracy_score),
        ("recall:YES", lambda *both: metrics.recall_score(*both, pos_label="yes")),
        ("precision:no", lambda *both: metrics.precision_score(*both, pos_label="no")),
    ],
)
def test_with_all_labels_the_answer_is_the_measured_one(check, monitor, metric, score):
    harm = check(monitor, HARDER, "--metric", metric)["harm"]
    assert harm["change"] == pytest.approx(
        score(OLD.sick, OLD.said) - score(HARDER.sick, HARDER.said)
    )
    assert harm["low"] < harm["change"] < harm["high"] < harm["low"] + 0.1
    assert (harm["verdict"], harm["labels"]) == ("worse", 1200)
    assert check(monitor, HARDER, "--metric", metric, "--harm", 0.4)["harm"]["verdict"] == "no sign"


def test_a_version_tag_and_a_noise_column_are_no_harm(check):
    def tagged(table, version):
        noise = np.random.default_rng(version).normal(2 * version, 1, len(table)).round(2)
        return table.drop(columns=["said", "p"]).assign(version=f"v{version}", noise=noise)

    found = check(tagged(OLD, 1), tagged(SAME, 2).drop(columns="sick"), "--label", "sick")
    assert (found["harm"]["verdict"], found["data_changed"]) == ("no sign", True)
    for name in ("version", "noise"):
        assert (found["columns"][name]["changed"], found["columns"][name]["relied_on"]) == (
            True,
            False,
        )


def test_the_planted_segment_is_found_and_none_in_harm_that_is_everywhere(check, monitor):
    new = patients(3000, 3)
    local = flipped(new, inside := (new.age > 70) & (new.site == "B"))
    for found in check(OLD, local, *OWN, "--ignore", "p"), check(monitor, local):
        (segment,) = found["segments"]
        assert sorted(segment["rule"].split(" and ")) == ["age > 70", "site = B"]
        assert segment["share"] == pytest.approx(inside.mean(), abs=0.02)
        assert segment["current"] == pytest.approx(error(local[inside]), abs=0.05)
    everywhere = flipped(new, np.arange(3000) % 5 == 0)
    assert check(OLD, everywhere, *OWN, "--ignore", "p")["segments"] == []


def test_labelling_the_rows_that_are_asked_for_closes_the_interval(check, monitor, tmp_path):
    new = flipped(SAME, SAME.age > 70)
    blind, given, widths = new.drop(columns="sick"), [], []
    for step in range(5):
        harm = check(monitor, blind, *given, "--to-label", out := tmp_path / f"{step}.csv")["harm"]
        rows = pd.read_csv(out)
        assert (harm["labels"], len(rows), rows.sick.isna().sum()) == (
            25 * step,
            25 * step + 25,
            25,
        )
        assert rows.id.tolist() == new.id[rows["row in file"] - 2].tolist()
        given = ["--labels", rows.assign(sick=new.sick[rows["row in file"] - 2].to_numpy())]
        widths.append(harm["high"] - harm["low"])
    assert harm["verdict"] == "worse" and harm["without_labels"]["high"] < 0.1
    assert harm["change"] == pytest.approx(error(new) - error(OLD), abs=0.12)
    assert widths[4] < widths[2] < widths[1]


def test_later_labels_are_matched_by_id_or_order_and_doubtful_rows_mislead_nobody(
    check, run, monitor
):
    blind, expected = HARDER.drop(columns="sick"), check(monitor, HARDER)["harm"]
    by_id = pd.concat([SAME, HARDER])[["sick", "id"]].sample(frac=1, random_state=0)
    for labels in by_id.rename(columns=str.upper), HARDER[["sick"]]:
        assert check(monitor, blind, "--labels", labels)["harm"] == expected
    doubtful = SAME[SAME.risk.abs() < 0.15][["id", "sick"]]
    found = check(monitor, SAME.drop(columns="sick"), "--labels", doubtful)
    assert (found["harm"]["verdict"], found["harm"]["labels"]) == ("no sign", 0)
    assert any("not a fair sample" in note for note in found["notes"])
    for labels, cause in (
        (HARDER[["sick"]][:50], "cannot be matched"),
        (SAME[["id", "sick"]], "No row that"),
        (SAME[["age", "sick"]], "not for the rows"),
        (pd.concat([HARDER, HARDER[:1]])[["id", "sick"]], "several rows"),
        (HARDER[["id", "age"]], "no column “sick”"),
        (HARDER[["id"]].assign(sick="ill"), "is a class of the reference"),
    ):
        status, said = run(monitor, blind, "--labels", labels)
        assert status == 2 and cause in said


def test_a_rare_class_that_collapses_rules_out_no_sign(check):
    def with_rare(table, noticed):
        rare = np.arange(len(table)) % 70 == 0
        kept = table.drop(columns="p").assign(sick=table.said.mask(rare, "rare"))
        return kept.assign(said=kept.said.mask(rare & noticed, "rare"))

    old, new = with_rare(OLD, True), with_rare(patients(3000, 1), False)
    for table in new, new.drop(columns="sick"):
        harm = check(old, table, *OWN)["harm"]
        assert (harm["verdict"], harm["collapsed"]) == ("cannot tell", ["rare"])
    assert check(old, new, *OWN, "--metric", "recall:rare")["harm"]["verdict"] == "worse"


def test_the_labels_own_distribution_is_tested(check, monitor):
    sicker = pd.concat([SAME, SAME[SAME.sick == "yes"]])
    assert [check(monitor, table)["label"]["changed"] for table in (SAME, sicker)] == [False, True]
    assert check(monitor, SAME.drop(columns="sick"))["label"] is None


def test_guessing_and_a_leak_are_said_first(run):
    plain = OLD[:400].drop(columns=["said", "p"])
    for table, first in (
        (plain.drop(columns="risk"), "The model is no better than guessing"),
        (plain.assign(bill=100 * (plain.sick == "yes") + plain.age), "The column “bill” gives"),
        (plain, "No sign of harm"),
    ):
        assert run(table, table, "--label", "sick", "--detector", "mmd")[1].startswith(first)


def test_a_number_is_monitored_as_a_regression(check, run, tmp_path):
    def priced(table, noise):
        fair = 100 + 10 * table.risk
        price = fair + np.random.default_rng(noise).normal(0, noise, len(table))
        return table[["risk", "age"]].assign(said=fair.round(2), price=price.round(2))

    old, new, path = priced(OLD, 2), priced(SAME, 6), tmp_path / "price.monitor"
    words = "--label", "price", "--metric", "mae", "--detector", "mmd"
    own = check(old, new, *words, "--prediction", "said")
    before, after = (metrics.mean_absolute_error(t.price, t.said) for t in (old, new))
    assert own["true_error"] == pytest.approx({"reference": before, "current": after})
    trained = check(old, new, *words, "--ignore", "said", "--save-monitor", path)["harm"]
    assert (trained["verdict"], trained["metric"]) == ("worse", "mae")
    assert trained["change"] == pytest.approx(after - before, rel=0.15)
    assert check(path, new)["harm"]["change"] == trained["change"]
    assert "watches a regression" in run(path, new, "--metric", "error")[1]


def test_several_files_give_a_list_a_timeline_and_a_status(check, run, monitor, tmp_path):
    weeks = SAME, HARDER
    assert [each["model_worse"] for each in check(OLD, *weeks, *OWN)] == [False, True]
    status, said = run(monitor, *weeks, "--fail-on", "worse", "--report", tmp_path / "r.html")
    assert status == 1
    assert ["Worse" in line for line in said.split("Timeline")[1].splitlines()[-2:]] == [
        False,
        True,
    ]
    assert "File by file" in (tmp_path / "r.html").read_text()
    older = SAME.assign(age=SAME.age + 30)
    statuses = [
        [run(monitor, table, "--fail-on", on)[0] for on in ("worse", "unsure", "changed")]
        for table in (SAME, older, HARDER)
    ]
    assert statuses == [[0, 0, 0], [0, 0, 1], [1, 1, 1]]
    close = "--harm", error(HARDER) - error(OLD)
    assert [run(monitor, HARDER, *close, "--fail-on", on)[0] for on in ("worse", "unsure")] == [
        0,
        1,
    ]


def test_without_a_label_only_the_data_are_compared(check, run, tmp_path):
    path, report = tmp_path / "data.monitor", tmp_path / "r.html"
    found = check(OLD, HARDER, "--detector", "mmd,bbsd", "--save-monitor", path, "--report", report)
    assert (found["harm"], found["model_worse"], list(found["detectors"])) == (None, False, ["mmd"])
    assert "The data changed" in report.read_text()
    for each in found, check(path, HARDER):
        assert {name for name, c in each["columns"].items() if c["changed"]} == {"risk", "p"}
    status, said = run(path, HARDER, "--fail-on", "worse")
    assert status == 2 and "needs a model" in said


def test_a_trifle_in_many_rows_is_not_headlined(run):
    old, new = (
        pd.DataFrame({"x": np.random.default_rng(s).normal(s / 16, 1, 40_000)}) for s in (0, 1)
    )
    said = run(old, new, "--detector", "mmd", "--batch-size", 50)[1]
    assert said.startswith("The data changed, but only by a trifle") and "A trifling change" in said


@pytest.mark.parametrize(
    ("new", "words", "cause"),
    [
        (SAME.drop(columns="said"), (), "no column “said”"),
        (
            SAME.assign(said=SAME.said.mask(SAME.age == 20)),
            (),
            "Every row needs the model's output",
        ),
        (SAME.assign(said=SAME.p), (), "none of the classes"),
        (SAME.assign(p=100 * SAME.p), ("--probabilities", "p"), "from 0 to 1"),
        (SAME, ("--probabilities", "p,p"), "different columns"),
        (SAME, ("--metric", "f1"), "recall:CLASS"),
        (SAME, ("--metric", "mae"), "holds no numbers"),
        (SAME, ("--harm", "0"), "above 0"),
    ],
)
def test_bad_outputs_and_choices_get_a_sentence(run, new, words, cause):
    status, said = run(OLD, new, *OWN, *words)
    assert status == 2 and cause in said


def test_probabilities_are_matched_to_classes_whatever_their_order(on):
    table = OLD[:200].assign(q=1 - OLD.p)
    for names, by_class in ((("p", "q"), ("q", "p")), (("q",), ("q", "")), (("p",), ("", "p"))):
        settings = on(table, table, own={"prediction": "said", "probabilities": names})
        assert finish(answer(settings)).about.own.probabilities == by_class


def test_a_monitor_names_no_value_that_one_row_has(on, tmp_path):
    table = OLD[:200].assign(site=["Zanzibar", *OLD.site[1:200]], age=[987654, *OLD.age[1:200]])
    content = finish(write_monitor(on(table, table), tmp_path / "m.monitor")).read_bytes()
    assert b"anzibar" not in content and b"987654" not in content
    assert np.float64(987654).tobytes() not in content


def test_on_the_hospital_nobody_can_tell_by_age_and_there_is_no_sign_by_time():
    old, late = (
        DataSettings().with_inputs(EXAMPLES[f"hospital-{by}"][1]) for by in ("age", "time")
    )
    blind, full = (finish(answer(old, reveal)).harm for reveal in (False, True))
    assert (blind.verdict, full.verdict) == ("cannot tell", "worse")
    assert blind.belief.low < full.belief.change < blind.belief.high
    assert [hospital().column("died").levels[each.target] for each in full.collapses] == ["yes"]
    assert [finish(answer(late, reveal)).harm.verdict for reveal in (False, True)] == [
        "no sign"
    ] * 2


def test_labels_in_another_coding_are_not_harm_and_a_typing_slip_is_named(check, monitor):
    recoded = check(monitor, SAME.assign(sick=SAME.sick.map({"yes": "ill", "no": "well"})))
    assert (recoded["harm"]["verdict"], recoded["harm"]["labels"]) == ("no sign", 0)
    assert "none of them is one of no, yes" in recoded["warnings"][0]
    slip = check(monitor, SAME.assign(sick=["yse", *SAME.sick[1:]]))
    assert slip["warnings"][0].startswith("For 1 row the label is none of")


def test_a_saved_regression_takes_a_label_with_few_values(check, tmp_path):
    old, new = (t[["risk", "age"]].assign(grade=t.risk.round().clip(-2, 2)) for t in (OLD, HARDER))
    words = "--label", "grade", "--metric", "mae", "--detector", "mmd"
    live = check(old, new, *words, "--save-monitor", path := tmp_path / "grade.monitor")
    assert check(path, new)["label"]["changed"] and live["label"]["changed"]
