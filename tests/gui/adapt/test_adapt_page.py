"""The Adapt page, through the mouse and keyboard."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.adapt.formats import read_network, write_network
from core.adapt.network import Network, shipped
from core.adapt.simulation.sampling import sample
from core.figures.adapt.page import picture
from core.figures.plot import Box
from core.progress import finish
from core.scenario import open_scenario, save_scenario
from tests.core.adapt.engine import discrete
from tests.gui.user import wait_until

COPIES = Network.parse(
    {
        "name": "copies",
        "target": "a",
        "nodes": [
            discrete("a", [[0.5, 0.5]]),
            discrete("b", [[1, 0], [0, 1]], ["a"]),
            discrete("c", [[0.8, 0.2], [0.3, 0.7]], ["b"], observed=True),
        ],
    }
)


@pytest.fixture
def page(user):
    return user.start("adapt", {"assumptions.particles": 64})


def middle(page, key):
    box = next(m for m in page.scene.plot.marks if isinstance(m, Box) and m.key == key)
    return sum(box.x) / 2, box.y[1] - min(10, (box.y[1] - box.y[0]) / 2)


def click_box(user, page, key):
    user.click_plot(page.scene, *middle(page, key))
    user.settle()


def test_dragging_a_sensor_moves_the_posterior(user, page):
    assert page.scene.plot.title.startswith("Sensor A reads 1")
    user.drag("adapt.A.offset", -10)
    user.settle()
    assert "too low" in page.scene.plot.title
    assert [move.at for move in page.settings.timeline] == [0]
    assert (page.suspects.rows[0].text(), page.suspects.rows[0].reading) == ("A offset", "100%")


def test_a_table_slider_keeps_its_row_summing_to_one(user, page):
    user.type("adapt.O.table[a].b", 60)
    assert page.settings.dial("O.table[a]") == pytest.approx((0.4 * 74 / 87, 0.6, 0.4 * 13 / 87))
    assert user.part("adapt.O.table[a].a").value() == pytest.approx(0.4 * 74 / 87)


def test_a_slider_moved_while_playing_shifts_the_world_from_then_on(user, page):
    user.type("adapt.speed", 200)
    user.click("adapt.play")
    wait_until(lambda: page.settings.events > 35)
    user.type("adapt.B.offset", -9)
    at = page.settings.timeline[-1].at
    wait_until(lambda: page.settings.events > at + 15)
    user.click("adapt.play")
    user.settle()
    paused = page.settings.events
    chances = {row.text(): row.level for row in page.suspects.rows}
    assert at > 35 and min(chances["A offset"], chances["B offset"]) > 0.9
    user.click("adapt.step")
    assert (page.settings.events, page.playback.playing) == (paused + 1, False)


def test_the_events_slider_grows_to_a_typed_number(user, page):
    user.type("adapt.events", 310)
    assert (page.settings.events, user.part("adapt.events").number.high) == (310, 1000)


def test_clicking_a_node_shows_it_large(user, page):
    click_box(user, page, "shift:B.noise")
    assert page.scene.plot.title.startswith("ΔB noise is about")
    assert page.cards[0].plot.title == "ΔB noise over time"
    user.click(page.suspects.rows[0])
    user.settle()
    assert page.scene.plot.title.startswith("ΔA is about +1")


def test_a_node_can_be_dragged(user, page):
    x, y = middle(page, "node:A")
    user.drag_plot(page.scene, (x, y), (x - 90, y))
    user.settle()
    assert middle(page, "node:A") == pytest.approx((x - 90, y), abs=4)


def test_slow_motion_walks_one_event(user, page):
    titles = []
    for _ in range(3):
        user.click("adapt.view.phase")
        user.settle()
        titles.append(page.scene.plot.title.split()[0])
    assert titles == ["Before", "Event", "Sensor"]


def test_repair_is_saved_and_can_be_undone(user, page, tmp_path):
    user.click("adapt.repair")
    user.settle()
    assert "Sensor A was repaired at event 150" in page.scene.plot.caption
    with user.picking(tmp_path / "repaired.json"):
        user.click("adapt.save-network")
    user.settle()
    assert read_network(tmp_path / "repaired.json")["A"].intercept[0] == pytest.approx(14, abs=1)
    user.click("adapt.repair")
    user.settle()
    user.click("adapt.switch-off")
    user.settle()
    assert [remedy.kind for remedy in page.settings.remedies()] == ["switch-off"]
    assert "A offset" not in [row.text() for row in page.suspects.rows]


def test_evidence_is_set_retracted_and_refused_when_impossible(user, page, tmp_path):
    write_network(COPIES, tmp_path / "copies.bif")
    with user.picking(tmp_path / "copies.bif"):
        user.click("adapt.open-network")
    user.settle()
    click_box(user, page, "state:1:b")
    assert page.scene.plot.title == "If b is s1, a is s1 at 100%"
    click_box(user, page, "state:0:a")
    assert "This evidence is impossible" in user.reads()
    assert page.scene.plot.title == "If b is s1, a is s1 at 100%"
    click_box(user, page, "state:0:a")
    click_box(user, page, "state:1:b")
    assert page.settings.evidence == () and "impossible" not in user.reads()


def test_a_bad_network_file_leaves_the_page_as_it_was(user, page, tmp_path):
    before = page.settings
    (tmp_path / "bad.bif").write_text("not a network")
    user.window.open_files([tmp_path / "bad.bif"])
    user.settle()
    assert "Cannot open bad.bif" in user.reads() and page.settings == before


def test_a_users_events_travel_with_the_scenario(user, page, tmp_path):
    events = sample(shipped(), 20, 0)
    rows = [f"{'abc'[int(label)]},{a + 12},{b},{c}" for label, *_, a, b, c in events.tolist()]
    (tmp_path / "events.csv").write_text("\n".join(["class,a,b,c", *rows]))
    user.window.open_files([tmp_path / "events.csv"])
    user.settle()
    assert page.settings.events == 20 and page.scene.plot.title.startswith("Sensor A is off by +1")
    assert not page.settings.network["Class"].observed
    assert [figure.value.text() for figure in page.errors.figures][1:] == ["0%", "–"]
    save_scenario(user.window.session.scenario, tmp_path / "scenario.json")
    (tmp_path / "events.csv").unlink()
    assert open_scenario(tmp_path / "scenario.json").adapt == page.settings
    user.click("adapt.open-events")
    assert page.settings.recording is None


def test_the_inspector_edits_the_network(user, page):
    click_box(user, page, "node:A")
    user.click("adapt.inspect-node")
    user.click("inspector.A.offset")
    assert "A.offset" in page.settings.network.fixed
    grid = user.part("inspector.parameters")
    for text in ("2.5", "-1"):
        grid.setCurrentIndex(grid.model().index(0, 2))
        QTest.keyClick(grid, Qt.Key.Key_F2)
        editor = grid.indexWidget(grid.currentIndex())
        QTest.keyClicks(editor, text)
        QTest.keyClick(editor, Qt.Key.Key_Return)
        QApplication.processEvents()
    assert page.settings.network["A"].sd == (2.5,)
    assert page.files.inspector.problem.isVisible() and grid.currentIndex().data() == "2.5"
    user.click("inspector.observed")
    user.settle()
    assert page.scene.plot.title.startswith("Sensor A is ")


def test_learning_replaces_the_parameters_with_close_ones(user, page):
    user.click("adapt.learn")
    user.settle()
    learned = page.settings.network["E"].intercept
    assert learned != (0, 10, 20) and learned == pytest.approx((0, 10, 20), abs=0.5)


def test_the_tables_fill_in_and_can_be_exported(user):
    page = user.start("adapt", {"experiments": {"trials": 20, "particles": 8}})
    user.choose("adapt.view.tab", "tables")
    user.settle()
    assert sorted(plot.name for plot in page.plots()) == [
        "table-1",
        "table-2",
        "table-3",
        "table-4",
    ]
    assert "20 random trials" in user.reads()


def test_a_large_network_opens_compact_and_its_states_can_still_be_clicked(user, page, tmp_path):
    copy = [[0.9, 0.1], [0.2, 0.8]]
    nodes = [discrete("n0", [[0.5, 0.5]])]
    nodes += [discrete(f"n{i}", copy, [f"n{i // 3}"], observed=i > 5) for i in range(1, 18)]
    network = Network.parse({"name": "tree", "target": "n0", "nodes": nodes})
    write_network(network, tmp_path / "tree.bif")
    user.window.open_files([tmp_path / "tree.bif"])
    user.settle()
    assert page.settings.view.compact
    click_box(user, page, "state:1:n1")
    assert page.scene.plot.title.startswith("If n1 is s1")
    user.click("adapt.view.compact")
    user.settle()
    assert "s1" in [getattr(mark, "text", "") for mark in page.scene.plot.marks]


def test_the_axis_over_time_holds_the_sliders_range_only_while_one_is_held(user, page):
    slider, fitted = user.part("adapt.A.offset"), page.cards[0].plot.y.range
    QTest.mousePress(slider.track, Qt.MouseButton.LeftButton, pos=slider.point_of(-9).toPoint())
    user.settle()
    assert page.cards[0].plot.y.range[0] < -25 and fitted[0] > 0
    QTest.mouseRelease(slider.track, Qt.MouseButton.LeftButton)
    user.settle()
    assert -25 < page.cards[0].plot.y.range[0] < -9


def test_editing_a_prior_keeps_the_sliders_unless_their_range_changes(user, page):
    noise, reach = user.part("adapt.A.noise"), user.part("adapt.A.offset").number.high
    user.click("adapt.inspect")
    user.type("inspector.noise_sd", 0.8)
    assert page.settings.network["A"].noise_sd == 0.8 and noise.isVisible()
    user.type("inspector.offset_sd", 50)
    assert user.part("adapt.A.offset").number.high == 100 > reach


def test_a_late_picture_of_another_tab_leaves_the_monitors_plot(user, page):
    late = finish(picture(page.settings, page.reveal))
    user.choose("adapt.view.tab", "monitor")
    user.settle()
    page.live.result.emit(late)
    assert page.scene.plot.name == "both-papers"
