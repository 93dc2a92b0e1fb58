import threading
import time

import pytest
from PySide6.QtCore import QObject

from core.errors import InputError
from core.progress import Progress
from gui.jobs import Lane
from tests.gui.user import pause, wait_until


@pytest.fixture
def make_lane(application):
    owner = QObject()

    def make(**options):
        lane, shown = Lane(owner, **options), []
        lane.result.connect(shown.append)
        return lane, shown

    yield make
    assert Lane.join_all(10)
    pause(1)


def held(gate, value):
    assert gate.wait(20)
    return value


def endless(partial=None):
    while True:
        time.sleep(0.002)
        yield Progress("Spinning", 0.25, partial)


def test_work_runs_off_the_ui_thread_and_is_shown_on_it(make_lane):
    lane, shown = make_lane()
    lane.result.connect(lambda _: shown.append(threading.current_thread()))
    lane.submit(threading.current_thread)
    wait_until(lambda: not lane.busy)
    assert shown[0] is not threading.main_thread() and shown[1] is threading.main_thread()


def test_the_newest_request_wins_and_the_running_one_still_shows(make_lane):
    (lane, shown), gate, finished = make_lane(), threading.Event(), []
    lane.finished.connect(finished.append)
    for value in range(10):
        lane.submit(held, gate, value)
    gate.set()
    wait_until(lambda: not lane.busy)
    assert shown == [0, 9] and finished == [9]


def test_a_repeated_request_is_skipped_unless_it_is_run(make_lane):
    lane, shown = make_lane()
    for request in (lane.submit, lane.submit, lane.run):
        request(abs, -1)
        wait_until(lambda: not lane.busy)
    assert shown == [1, 1]


@pytest.mark.parametrize("partial", [None, "coarse"])
def test_a_long_job_gives_way_to_a_newer_one(make_lane, partial):
    lane, shown = make_lane()
    lane.submit(endless, partial)
    lane.submit(abs, -2)
    wait_until(lambda: not lane.busy, 20)
    assert shown[-1] == 2 and (partial in shown) == bool(partial)


def test_a_background_lane_starts_only_the_last_of_a_burst(make_lane):
    lane, shown = make_lane(background=True)
    for value in range(5):
        lane.submit(abs, value)
    wait_until(lambda: not lane.busy)
    assert shown == [4]


def test_slow_work_dims_shows_progress_and_can_be_cancelled_and_resumed(make_lane):
    lane, _ = make_lane()
    lane.submit(endless)
    assert not lane.stale and lane.progress is None
    wait_until(lambda: lane.progress == Progress("Spinning", 0.25))
    lane.cancel()
    wait_until(lambda: not lane.busy)
    assert lane.stopped and lane.stale and lane.progress is None
    lane.resume()
    assert lane.busy and not lane.stopped


def test_bad_input_becomes_a_sentence_until_the_next_request(make_lane):
    def refuse():
        raise InputError("Too few rows.")

    lane, shown = make_lane()
    lane.submit(refuse)
    wait_until(lambda: not lane.busy)
    assert (lane.error, shown) == ("Too few rows.", [])
    lane.submit(abs, 3)
    wait_until(lambda: not lane.busy)
    assert (lane.error, shown) == ("", [3])


def test_a_fault_of_the_program_is_raised_on_the_ui_thread(make_lane, qtbot):
    lane, _ = make_lane()
    with qtbot.captureExceptions() as raised:
        lane.submit(divmod, 1, 0)
        wait_until(lambda: not lane.busy)
    assert [kind for kind, *_ in raised] == [ZeroDivisionError]


def test_background_work_waits_while_its_owner_waits_for_a_result(make_lane):
    (sweep, steps), (main, _), gate = make_lane(background=True), make_lane(), threading.Event()
    sweep.submit(endless, "step")
    wait_until(lambda: steps)
    main.submit(held, gate, 1)
    pause(100)
    steps.clear()
    pause(100)
    assert not steps
    gate.set()
    wait_until(lambda: steps)
    sweep.clear()
