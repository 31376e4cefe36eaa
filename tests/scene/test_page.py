import re

import pytest

from game.base.errors import SceneError
from game.scene.reading import scene_from_text
from tools.scenes_page import PAGE, page

TEXT = PAGE.read_text(encoding="utf-8")
EXAMPLE = re.search(r"(?s)```toml\n(.*?)```", TEXT)[1]


def test_the_reference_matches_the_declarations():
    assert page() == TEXT, "run: python tools/scenes_page.py"


@pytest.mark.parametrize("mistake", ["sped = 10", "speed = 10,5", "speed = nan"])
def test_the_page_quotes_real_messages(mistake):
    assert scene_from_text(EXAMPLE)["jet"].speed == 10
    with pytest.raises(SceneError) as raised:
        scene_from_text(EXAMPLE.replace("speed = 10", mistake), "garden.toml")
    assert f"\n{raised.value}\n" in TEXT
