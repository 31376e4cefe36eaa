import subprocess
import sys
from collections import Counter

from game.editor.controls import CONTROLS, GROUPS, TOOLS, control_for
from game.editor.tools.registry import REGISTRY
from tools import controls_page


def test_no_key_or_action_is_listed_twice():
    rows = [row for group in GROUPS.values() for row in group]
    keys = Counter(key for row in rows for key in row.keys)
    assert [key for key, count in keys.items() if count > 1] == []
    assert len(CONTROLS) == len(rows)


def test_digits_pick_the_tools():
    picked = [control_for(digit).action for digit in "123456789"]
    assert picked == [
        *("select", "wall", "pen", "spout", "sprinkler", "eraser", "drain", "fan", "water")
    ]
    assert set(TOOLS) == set(REGISTRY)


def test_shift_counts_only_where_it_picks_another_control():
    assert control_for("Z", ctrl=True).action == "undo"
    assert control_for("Z", ctrl=True, shift=True).action == "redo"
    assert control_for("Left", shift=True).action == "nudge-left"
    assert control_for("Z", shift=True).action == "gate"


def test_the_page_of_controls_is_fresh():
    written = controls_page.PAGE.read_text(encoding="utf-8")
    assert written == controls_page.page(), "run: python tools/controls_page.py"


def test_the_editor_loads_no_pygame():
    code = "import sys, game.editor.inspection; sys.exit('pygame' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=controls_page.ROOT).returncode == 0
