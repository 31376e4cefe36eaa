"""Figures as the instruments write them."""

import enum
import math

_PREFIXES = dict(zip(range(-6, 5), [*"afpnµm", "", *"kMGT"], strict=True))
_LEAST = 1e-6  # of a unit; less is a rounding error, and reads as 0


def fixed(value: float, decimals: int = 3) -> str:
    """With a true minus sign, and none before a zero."""
    return f"{value:z.{decimals}f}".replace("-", "−")


def brief(value: float, decimals: int = 3) -> str:
    """The same, with no zeros trailing after the point."""
    return fixed(value, decimals).rstrip("0").rstrip(".")


def prefixed(size: float, unit: str) -> tuple[float, str]:
    """The multiple of `unit` that suits a quantity of this size, and its symbol."""
    thousands = math.floor(math.log10(abs(size)) / 3 + 1e-5) if size else 0
    thousands = min(max(thousands, min(_PREFIXES)), max(_PREFIXES))
    return 1000.0**thousands, _PREFIXES[thousands] + unit


def quantity(value: float, unit: str, like: float | None = None) -> str:
    """To four figures, such as 9.810 mN. `like` sets the prefix and decimals for a group."""
    like = abs(value if like is None else like)
    size, symbol = prefixed(like, unit)
    digits = len(f"{like / size:.3f}") - len(".000")
    return f"{fixed(value / size, max(4 - digits, 0))} {symbol}"


def length(metres: float) -> str:
    """To the millimetre, or finer when it is short."""
    return f"{fixed(metres)} m" if abs(metres) >= 0.1 else f"{fixed(metres * 1000, 2)} mm"


def millimetres(metres: float) -> str:
    return f"{metres * 1000:,.1f} mm"


class Unit(enum.Enum):
    """How a kind of quantity, given in SI, is written and plotted."""

    METRES = "m"
    SPEED = "m/s"
    OMEGA = "rad/s"
    DEGREES = "°"
    PASCALS = "Pa"
    NEWTONS = "N"
    WATTS = "W"
    VOLUME = "m³"
    FLOW = "m³/s"

    def suited(self, size: float) -> tuple[float, str]:
        """The multiple that suits a quantity of this size, and its symbol."""
        if self in (Unit.METRES, Unit.SPEED, Unit.OMEGA, Unit.DEGREES):
            return 1.0, self.value
        if self not in (Unit.VOLUME, Unit.FLOW):
            return prefixed(max(abs(size), _LEAST) if size else 0, self.value)
        if abs(size) >= 1:
            return 1.0, self.value
        litres, symbol = prefixed(size * 1000, self.value.replace("m³", "L"))
        return litres / 1000, symbol

    def words(self, value: float) -> str:
        """To four figures, or to three decimals if that is fewer."""
        size, symbol = self.suited(value)
        digits = len(f"{abs(value) / size:.3f}") - len(".000")
        return f"{fixed(value / size, max(4 - digits, 0))} {symbol}".replace(" °", "°")
