"""Faults in logs whose truth is known: made-up correlated ones, and simulated independent ones."""

import json
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_t

from core.adapt.formats import read_network
from core.adapt.inference.extended import Observability, compiled
from core.adapt.logs.diagnosis import diagnose
from core.adapt.logs.residuals import DEGREES, Sensors
from core.adapt.logs.scans import Scan
from core.adapt.logs.tables import Discretes
from core.adapt.network import Network, shipped
from core.adapt.playback.incidents import audit, rescaled
from core.adapt.settings import AdaptSettings, Move
from core.adapt.simulation.sampling import conceal, sample, simulate
from core.cli import run_command
from core.errors import InputError
from core.progress import finish
from tests.core.adapt.engine import discrete, gaussian
from tests.core.adapt.rooms import room

ONSET = 1000
SENSORS = ["North", "South", "Door", "Lamp"]


@pytest.fixture
def adapt(tmp_path, capsys):
    """Runs the command on a log, with a network learned from a healthy one."""
    room(4000, 0).to_csv(healthy := tmp_path / "healthy.csv", index=False)

    def run(log, *flags, learn="joint"):
        log.to_csv(tmp_path / "log.csv", index=False)
        words = [
            "adapt",
            "--events",
            tmp_path / "log.csv",
            "--healthy",
            healthy,
            "--target",
            "Busy",
        ]
        assert run_command([*map(str, [*words, "--learn", learn, *flags]), "--json"]) == 0
        found = json.loads(capsys.readouterr().out)
        return SimpleNamespace(
            **found | {"incidents": [SimpleNamespace(**i) for i in found["incidents"]]}
        )

    return run


def faulty(sensor, fault, last=None):
    log = room(2400, 1)
    log.loc[ONSET:last, sensor] = fault(log.loc[ONSET:last, sensor].to_numpy())
    return log


@pytest.mark.parametrize("learn", ["naive", "joint"])
def test_a_healthy_log_is_left_alone(adapt, learn):
    found = adapt(room(4000, 2), learn=learn)
    assert found.incidents == [] and found.fits and found.trust < 0.1
    assert found.error["adapted"] == found.error["fixed"]
    assert not any(shift["p_shifted"] for shift in found.shifts.values())


@pytest.mark.parametrize(
    ("sensor", "fault", "last", "kind", "size"),
    [
        ("South", lambda v: v + 2, None, "offset", 2),
        ("South", lambda v: v - 2, 1499, "offset", -2),
        ("Door", lambda v: 1.2 * v, None, "gain", 1.2),
        ("North", lambda v: v + np.linspace(0, 4, len(v)), None, "drift", 4),
        ("Door", lambda v: 0 * v + 20.25, None, "stuck", 20.25),
        ("North", lambda v: 0 * v - 999, 1099, "missing", -999),
        ("North", lambda v: v + 50, ONSET, "spike", 50),
        ("Lamp", lambda v: v + 450, None, "offset", 450),
    ],
)
def test_each_fault_is_named_sized_and_dated(adapt, sensor, fault, last, kind, size):
    found = adapt(faulty(sensor, fault, last))
    (incident,) = found.incidents
    assert (incident.node, incident.kind, incident.end) == (sensor, kind, last)
    assert incident.size == pytest.approx(size, rel=0.1)
    assert abs(incident.start - ONSET) <= (250 if kind == "drift" else 10)
    assert incident.found >= incident.start and incident.probability >= 0.9
    assert found.error["adapted"] <= min(0.03, found.error["fixed"] + 0.01)


def test_two_faults_at_once_are_corrected_exported_and_saved(adapt, tmp_path):
    log, true = faulty("South", lambda v: v + 3), room(2400, 1)
    log.loc[ONSET:, "Door"] -= 2
    log.loc[1500, "North"] = 999
    found = adapt(log, "--out", tmp_path / "out.csv", "--save", tmp_path / "saved.json")
    kinds = {(each.node, each.kind) for each in found.incidents}
    assert kinds == {("South", "offset"), ("Door", "offset"), ("North", "spike")}
    assert found.incidents[0].start_time == str(log.When[ONSET])
    out = pd.read_csv(tmp_path / "out.csv")
    assert (
        np.isnan(out.North[1500])
        and (out[SENSORS] - true[SENSORS])[ONSET + 5 :].abs().max().max() < 0.2
    )
    assert np.mean((out["P(Busy=yes)"] > 0.5) != (log.Busy == "yes")) == found.error["adapted"]
    saved = read_network(tmp_path / "saved.json")
    means = compiled(saved).linear.base[0] + compiled(saved).linear.centre
    np.testing.assert_allclose(means[1:3] - means[0], (3, -2), atol=0.25)


def test_a_network_that_does_not_fit_holds_back(adapt):
    log = room(2400, 1)
    log[["North", "South", "Door"]] += np.random.default_rng(0).normal(size=(8, 3)).repeat(
        300, 0
    ).cumsum(0) / 300 * (1, -1, 0.5) + (2, -2, 0)
    found = adapt(log)
    assert not found.fits and found.incidents == []


def test_a_long_log_and_one_saved_newest_first_give_the_same_answer(adapt):
    log = faulty("South", lambda v: v + 2)
    long = log.melt(["When", "Busy"], var_name="sensor").sort_values("When", kind="stable")
    wide = adapt(log)
    assert adapt(long.assign(unit="°C")) == wide == adapt(log[::-1])


def test_pgmpy_learns_that_the_thermometers_are_linked(adapt, tmp_path):
    adapt(room(300, 1), "--save", tmp_path / "n.json", "--ignore", "Door", learn="structure")
    network = read_network(tmp_path / "n.json")
    assert "North" in network["South"].parents or "South" in network["North"].parents
    assert "Busy" in network["Lamp"].parents and "Door" not in network.by_name


@pytest.mark.parametrize(
    ("dial", "value", "size"),
    [
        ("A.offset", -5.0, -5),
        ("B.gain", 1.5, 1.5),
        ("C.drift", 4.0, 12),
        ("A.stuck", 1.0, 18.47),
        ("B.missing", 1.0, -999),
        ("C.noise", 4.0, 4),
        ("A.spike", 40.0, 40),
        ("E.offset[a]", -7.0, -7),
    ],
)
def test_each_sliders_fault_is_found_in_simulated_events(dial, value, size):
    settings = AdaptSettings(timeline=(Move(at=100, shifts=((dial, value),)),), events=400)
    found = finish(audit(settings))
    assert found.diagnosis.yardstick.trust > 0.7
    assert {f"{each.node}.{each.kind}" for each in found.incidents} == {dial.partition("[")[0]}
    assert found.size_now(found.incidents[0])[0] == pytest.approx(size, rel=0.15)


def test_correlated_noise_keeps_its_variance_and_lowers_the_trust():
    noise = np.diff(
        simulate(shipped(), {"A.correlation": np.full((6000, 1), 0.9)}, 6000, 0)[:, [2, 4]]
    )[:, 0]
    assert noise.std() == pytest.approx(1, abs=0.12)
    assert np.corrcoef(noise[1:], noise[:-1])[0, 1] == pytest.approx(0.9, abs=0.02)
    found = finish(
        audit(AdaptSettings(timeline=(Move(shifts=(("A.correlation", 0.99),)),), events=1000))
    )
    assert found.incidents == [] and found.diagnosis.yardstick.trust < 0.2


CHAIN = Network.parse(
    {
        "name": "chain",
        "target": "a",
        "nodes": [
            discrete("a", [[0.5, 0.5]]),
            discrete("b", [[0.9, 0.1], [0.1, 0.9]], ["a"]),
            discrete("c", [[0.9, 0.1], [0.1, 0.9]], ["b"], observed=True),
            discrete("d", [[0.9, 0.1], [0.1, 0.9]], ["a"], observed=True),
            discrete("e", [[0.9, 0.1], [0.1, 0.9]], ["a"], observed=True),
        ],
    }
)


def test_a_table_is_blamed_alone_or_with_those_that_would_look_the_same():
    for node, blamed in (("d", {"d"}), ("b", {"b", "c"})):
        moved = np.where(np.arange(1500)[:, None] >= 300, (0.4, 0.6), (0.9, 0.1))
        events = conceal(CHAIN, simulate(CHAIN, {f"{node}.table[s0]": moved}, 1500, 0))
        (incident,) = finish(diagnose(CHAIN, events)).incidents
        assert (incident.kind, {incident.node, *incident.also}) == ("table", blamed)


def test_the_likelihood_ratio_of_another_table_is_exact(rng):
    events, other = conceal(CHAIN, sample(CHAIN, 20, 0)), rng.dirichlet([1, 1], 2)
    discretes = Discretes(compiled(CHAIN), Observability.of(CHAIN))
    ratios = discretes.ratios(discretes.nominal, events, np.zeros((1, 20)))
    same, (c, d, e) = np.array(CHAIN["b"].table), events[:, 2:].T.astype(int)
    new, old = (
        np.einsum("ab,bn,an,an->n", b, same[:, c], same[:, d], same[:, e]) for b in (other, same)
    )
    np.testing.assert_allclose(other.ravel() @ ratios[discretes.tables.span("b")], new / old)


def test_the_gain_of_an_offset_is_that_of_scipys_t_mixture(rng):
    sensors, readings = Sensors(compiled(shipped()), ["A", "B", "C"]), rng.normal(8, 4, (5, 3))

    def density(y):
        return sum(
            multivariate_t(m, c, DEGREES).pdf(y)
            for m, c in zip(sensors.mean, sensors.cov, strict=True)
        )

    found = sensors.residuals(readings, np.zeros((3, 5))).gain(1, np.full(5, 2.5))
    np.testing.assert_allclose(found, np.log(density(readings - (0, 2.5, 0)) / density(readings)))


@given(st.lists(st.floats(-3, 3), min_size=2, max_size=30), st.integers(1, 29))
def test_a_scan_is_the_best_sum_that_ends_now(gains, cut):
    scan, values = Scan(0), np.array([gains])
    for first, part in ((0, values[:, :cut]), (cut, values[:, cut:])):
        scan.feed(part, first, np.inf)
    assert scan.evidence[0] == pytest.approx(
        max(sum(gains[k:]) for k in range(len(gains) + 1)), abs=1e-9
    )


def test_rescaling_a_sensor_changes_its_readings_alone():
    before, after = (
        sample(each, 50, 0) for each in (shipped(), rescaled(shipped(), "E", 2.0, 5.0))
    )
    before[:, 2] = 2 * before[:, 2] + 5
    np.testing.assert_allclose(after, before)


def test_too_much_work_is_refused_before_its_memory_is_taken():
    nodes = [discrete("k", [[1 / 64] * 64])]
    nodes += [gaussian(f"x{i}", [0] * 64, [1] * 64, parents=["k"]) for i in range(100)]
    network = Network.parse({"name": "wide", "target": "k", "nodes": nodes})
    tracemalloc.start()
    with pytest.raises(InputError, match="too large"):
        compiled(network)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


@pytest.mark.parametrize("seed", range(4))
def test_a_quick_drift_is_one_incident_and_two_steps_are_two(seed):
    def kinds(*moves):
        found = finish(audit(AdaptSettings(timeline=moves, events=150, seed=seed)))
        return [incident.kind for incident in found.incidents]

    assert kinds(Move(shifts=(("A.drift", 8.0),))) == ["drift"]
    steps = (Move(at=at, shifts=(("A.offset", size),)) for at, size in ((40, 4.0), (90, 9.0)))
    assert kinds(*steps) == ["offset", "offset"]
