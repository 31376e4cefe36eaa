import pytest

from game.replay import journal
from tests.replay import plays


@pytest.fixture(autouse=True)
def journals(tmp_path, monkeypatch):
    """Keeps the tests out of the user's folders."""
    monkeypatch.setattr(
        journal.platformdirs, "user_state_path", lambda *_, **__: tmp_path / "state"
    )
    monkeypatch.setattr(journal.platformdirs, "user_data_path", lambda *_, **__: tmp_path / "data")
    return journal.journals_folder()


@pytest.fixture
def scripted(tmp_path):
    plays.scripted(path := tmp_path / "scripted.replay")
    return path


@pytest.fixture
def played(tmp_path):
    plays.played(path := tmp_path / "played.replay")
    return path
