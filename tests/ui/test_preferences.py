import json

import pytest

from game.base.errors import InputError
from game.ui.preferences import Progress, Settings


def written(kind, text):
    kind.path().parent.mkdir(parents=True, exist_ok=True)
    kind.path().write_text(text)


def test_what_is_saved_comes_back_and_carries_its_format():
    Settings(theme="light", text_size=1.25).save()
    Progress(scores={"01-ramp": 150}).save()
    assert (Settings.load().theme, Settings.load().text_size) == ("light", 1.25)
    assert Progress.load().scores == {"01-ramp": 150}
    assert json.loads(Settings.path().read_text())["format"] == 1


@pytest.mark.parametrize("text", ["{", "[]", '{"theme": "pink"}', '{"text_size": 90}', "[" * 9999])
def test_a_damaged_file_is_named_and_kept_when_it_is_replaced(text):
    written(Settings, text)
    with pytest.raises(InputError, match=r"settings\.json"):
        Settings.load()
    Settings().save()
    assert Settings.load() == Settings()
    assert Settings.path().with_suffix(".damaged").read_text() == text


def test_a_newer_release_s_file_is_never_overwritten():
    written(Progress, '{"format": 2, "scores": []}')
    for use in (Progress.load, Progress().save):
        with pytest.raises(InputError, match="upgrade"):
            use()
    assert Progress.path().read_text() == '{"format": 2, "scores": []}'
