import pytest

from gui.app import prepare
from gui.jobs import Lane
from gui.preferences import remember
from gui.window import MainWindow
from tests.gui.user import User


@pytest.fixture(scope="session")
def application(qapp):
    prepare(qapp)
    return qapp


@pytest.fixture
def window(application, tmp_path_factory, monkeypatch):
    """The real window, on Detect, not yet shown."""
    monkeypatch.setenv("SHIFTLAB_HOME", str(tmp_path_factory.mktemp("home")))
    remember(welcomed=True)
    window = MainWindow()
    window.resize(1280, 720)
    yield window
    with User(window).replying("Quit now", "Discard"):
        window.close()
    assert Lane.join_all(60)
    User(window).discard()


@pytest.fixture
def user(window, qtbot):
    """Call `user.start(page)` first. qtbot fails the test on any exception in a slot."""
    return User(window)
