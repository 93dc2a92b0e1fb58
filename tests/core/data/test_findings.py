import io
import json
from contextlib import suppress

import numpy as np
import pytest
from scipy import stats
from sklearn.datasets import load_digits

from core.classifiers.mlp import Mlp
from core.data.encoding import encode
from core.data.experiments import over_shares, over_time
from core.data.findings import answer, deployed, with_baselines
from core.data.saved import load_monitor
from core.data.settings import EXAMPLES, DataSettings
from core.data.tuning import TOLERANCES, Tuning, tune
from core.errors import InputError
from core.figures.data.outputs import write_monitor
from core.monitoring.settings import Search
from core.progress import finish


def rates(p_values):
    return (p_values <= 0.05).mean(-1)


def test_a_harmful_shift_gets_both_alarms_and_the_right_columns(on, frame):
    rises = []
    for seed in range(3):
        tables = frame(600, 2 * seed), frame(200, 2 * seed + 1, shift=3)
        found = finish(answer(on(*tables, classifier=Mlp(), rivals=Search())))
        assert found.disputed
        assert found.changed
        assert [change.name for change in found.ranked()] == ["x", "height", "site"]
        rises.append(found.scored.errors.rate - found.about.errors.rate)
    assert np.mean(rises) > 0.05


def test_a_rough_answer_comes_first_unless_the_exact_one_is_known(on, frame):
    settings, steps = on(frame(), frame(300, 1, shift=1)), []
    exact = finish(answer(settings), steps.append)
    (rough,) = (step.partial for step in steps if step.partial)
    assert [len(each.verdicts["dpddm"].null) for each in (rough, exact)] == [99, 999]
    assert rough.verdicts["dpddm"].statistic == exact.verdicts["dpddm"].statistic
    assert list(answer(settings.changed({"test.alpha": 0.1}))) == []

    longer = finish(answer(settings.changed({"rivals.rounds": 1099})))
    assert len(longer.verdicts["dpddm"].null) == 1099
    assert longer.scored is exact.scored


def test_the_true_error_covers_every_labelled_row(on, frame):
    new = frame(6000, 1, shift=2)
    new.loc[:99, "sick"] = ""
    found = finish(answer(on(frame(), new)))
    x = encode(found.about.features, found.scored.rows.table)
    predicted = np.array(["no", "yes"])[found.deployment.model.predict(x)]
    assert found.scored.errors.rows == 5900
    assert found.scored.errors.rate == pytest.approx((predicted != new.sick)[100:].mean())


def test_labels_column_order_and_case_do_not_move_the_verdict(on, frame):
    old, new = frame(), frame(100, 1, shift=0.3)
    plain = finish(answer(on(old, new)))
    bare = finish(answer(on(old.iloc[:, ::-1], new.drop(columns="sick").rename(columns=str.upper))))
    assert bare.scored.errors is None
    assert [v.p_value for v in bare.verdicts.values()] == [
        v.p_value for v in plain.verdicts.values()
    ]


def test_random_halves_with_duplicates_and_a_rare_class_give_uniform_p_values(on, frame):
    table = (
        frame(150).assign(sick=lambda t: t.height > 1.9).sample(240, replace=True, random_state=0)
    )
    p_values = []
    for seed in range(40):
        settings = on(table.sample(frac=1, random_state=seed), seed=seed, classifier__steps=40)
        p_values.append([v.p_value for v in finish(answer(settings)).verdicts.values()])
    assert (stats.kstest(p_values, "uniform", axis=0).pvalue > 0.001).all()


def test_ten_classes(on):
    digits = load_digits(as_frame=True).frame.sample(frac=1, random_state=0)
    old, new = digits[:1200], digits[1200:].copy()
    new.iloc[:, :24] = new.iloc[:, 40:64].to_numpy()
    settings = on(old, new, label__column="target")
    found = finish(with_baselines(finish(answer(settings)), settings))
    assert len(found.about.classes.names) == 10
    assert found.about.errors.rate < 0.1 < found.scored.errors.rate
    assert found.worse and found.disputed
    assert all(0 < verdict.p_value <= 1 for verdict in found.verdicts.values())


def test_a_class_with_one_row_is_trained_on(on, frame):
    old = frame(40)
    for row in range(4):
        old.loc[row, "sick"] = f"rare {row}"
    assert set(finish(answer(on(old, frame(20)))).deployment.known.y) == set(range(6))


def test_the_hospital_is_harmed_by_age_and_not_by_time():
    old, late = (
        finish(answer(DataSettings().with_inputs(EXAMPLES[f"hospital-{by}"][1])))
        for by in ("age", "time")
    )
    trials = DataSettings().trials.changed({"count": 30})
    assert old.scored.errors.rate > old.about.errors.rate + 0.02
    shares = finish(over_shares(old.about, old.deployment, old.scored, trials, 0))
    assert rates(shares.p_values["dpddm"])[0] < 0.25 < 0.9 < rates(shares.p_values["dpddm"])[-1]
    assert shares.errors[[0, -1]].tolist() == [old.about.errors.rate, old.scored.errors.rate]

    periods = finish(over_time(late.about, late.deployment, late.scored, trials, 0))
    assert periods.errors.max() < periods.errors[0] + 0.02
    assert rates(periods.p_values["dpddm"]).mean() < 0.15
    assert rates(periods.p_values["mmd"])[-1] > 0.8


def test_tuning_measures_each_tolerance_on_the_control(on, frame, saved):
    settings = on(frame(800), frame(50, 1), control_table__path=saved(frame(300, 2, shift=3)))
    monitored = finish(deployed(settings))
    tuning = finish(tune(monitored.about, monitored.deployment.reference, settings))
    false, caught = rates(tuning.p_values)
    assert false.mean() < 0.15
    assert caught[TOLERANCES.index(tuning.best(0.05, 0.1))] >= 0.9


@pytest.mark.parametrize(
    ("power", "best"),
    [([1, 1, 1, 1, 1, 1], 0.1), ([0, 0, 0, 0.5, 0.9, 1], 0.2), ([0, 0.4, 0.2, 0, 0, 0], 0.02)],
)
def test_the_tolerance_moves_no_further_than_it_must(power, best):
    p_values = np.arange(10) / 10 >= np.array(power)[:, None]
    assert Tuning("", 10, np.stack([p_values, p_values]), None).best(0.05, 0.1) == best


@pytest.fixture
def monitor(on, frame, tmp_path):
    settings = on(frame(), frame(60, 1, shift=1), spelling__missing=("-200",))
    finish(write_monitor(settings, path := tmp_path / "m.monitor"))
    return settings, path


def test_a_saved_monitor_gives_the_same_verdict_and_takes_any_batch_size(monitor, frame, saved):
    settings, path = monitor
    loaded = DataSettings(monitor=str(path), current=settings.current)
    before, after = (finish(answer(each)) for each in (settings, loaded))
    assert list(after.verdicts) == ["dpddm"]
    assert after.verdicts["dpddm"].p_value == before.verdicts["dpddm"].p_value
    assert after.about == before.about
    for rows in (5, 2000):
        table = {"current.path": saved(frame(rows, 2, shift=4))}
        live, kept = (
            finish(answer(s.changed(table))).verdicts["dpddm"] for s in (settings, loaded)
        )
        assert (kept.batch_rows, kept.statistic, kept.p_value) == (
            rows,
            live.statistic,
            live.p_value,
        )
        np.testing.assert_array_equal(kept.null, live.null)
    coded = finish(answer(loaded.changed({"current.path": saved(frame(9).assign(x=-200))})))
    assert np.isnan(coded.scored.rows.column("x").values).all()
    with pytest.raises(InputError, match="needs “x”"):
        finish(answer(loaded.changed({"current.path": saved(frame().drop(columns="x"))})))


def test_a_saved_monitor_holds_no_rows(monitor):
    settings, path = monitor
    trained = finish(answer(settings)).deployment.known
    for rows in (trained.x, trained.pool):
        assert not any(row.tobytes() in path.read_bytes() for row in rows[:20])
    with np.load(path) as arrays:
        assert all(len(trained.x) not in arrays[name].shape for name in arrays)


def test_a_damaged_or_newer_monitor_gets_a_sentence(monitor, tmp_path):
    content = monitor[1].read_bytes()

    def load(name, content):
        (path := tmp_path / f"{name}.monitor").write_bytes(content)
        return finish(load_monitor(str(path))).deployment

    def edited(**fields):
        arrays = dict(np.load(io.BytesIO(content)))
        about = json.dumps(json.loads(arrays["about"].tobytes()) | fields).encode()
        np.savez(file := io.BytesIO(), **arrays | {"about": np.frombuffer(about, np.uint8)})
        return file.getvalue()

    for name, bad, cause in (
        ("cut", content[: len(content) // 2], "damaged"),
        ("text", b"a,b\n1,2\n", "not a monitor"),
        ("newer", edited(version=3), "newer"),
        ("narrow", edited(features=[]), "do not fit"),
    ):
        with pytest.raises(InputError, match=f"{name}.monitor.*{cause}"):
            load(name, bad)
    whole = load("whole", content)
    for place in [*range(0, 300, 7), *range(len(content) - 500, len(content), 7)]:
        with suppress(InputError):
            flipped = load(
                place, content[:place] + bytes([content[place] ^ 255]) + content[place + 1 :]
            )
            np.testing.assert_array_equal(flipped.fixed.pool, whole.fixed.pool)
