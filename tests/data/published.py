"""Published figures. Each file's first lines say whose they are."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def table(name: str) -> NDArray[np.float64]:
    lines = Path(__file__).with_name(f"{name}.csv").read_text(encoding="utf-8").splitlines()
    rows = [line for line in lines if not line.startswith("#")]
    return np.loadtxt(rows[1:], delimiter=",", ndmin=2)
