import runpy

import pytest

from game.numerics import jit

SOURCE = """
from game.numerics.jit import kernel

@kernel
def doubled(x):
    return 2 * x
"""


@pytest.mark.parametrize("suffix", [".nbc", ".nbi"], ids=["code", "index"])
def test_a_cached_kernel_that_is_damaged_in_place_compiles_again(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(jit, "_cache_folder", lambda digest: tmp_path / "cache")
    (tmp_path / "doubling.py").write_text(SOURCE)

    def launch():
        """Whether it was loaded from the cache."""
        doubled = runpy.run_path(str(tmp_path / "doubling.py"), run_name="game")["doubled"]
        assert doubled(21) == 42
        return bool(doubled.stats.cache_hits)

    assert [launch(), launch()] == [False, True]
    (file,) = (tmp_path / "cache").glob(f"*{suffix}")
    data = file.read_bytes()
    start = len(data) // 8
    file.write_bytes(data[:start] + bytes(start) + data[2 * start :])
    assert [launch(), launch()] == [False, True]
