import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gui.preferences import FORMAT, Preferences, recall, remember, set_aside_damage
from tests.strategies import damaged

reusing_home = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
words = st.text(st.characters(codec="utf-8"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SHIFTLAB_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@reusing_home
@given(st.lists(words), st.dictionaries(words, st.integers(0, 200)))
def test_what_is_remembered_comes_back(recent, progress):
    remember(recent=recent)
    remember(progress=progress)
    assert recall() == Preferences(recent=recent, progress=progress)


@reusing_home
@given(damaged(FORMAT.dump(Preferences().model_dump(mode="json"))))
def test_a_damaged_file_is_read_or_kept_with_a_message(home, content):
    remember(welcomed=True)
    (file := next(home.glob("*.json"))).write_bytes(content)
    if message := set_aside_damage():
        assert str(kept := file.with_suffix(".damaged")) in message
        assert kept.read_bytes() == content
    else:
        assert recall() == Preferences.parse(FORMAT.load(content))
    remember(theme="dark")
    assert recall().theme == "dark"


def test_a_home_that_cannot_be_written_is_no_error(home):
    home.write_text("a file where the folder should be")
    remember(theme="dark")
    assert recall() == Preferences()
