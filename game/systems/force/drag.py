"""The drag of air on a drop of water.

A sphere's drag is by S. A. Morsi and A. J. Alexander (1972), and the flattening of a fast, large
drop by J. Burguete and others (2016). Both are as quoted in Burguete's program Sprinkler
(github.com/jburguete/sprinkler). No coefficient was adjusted here.
"""

from game.numerics.jit import inline

_WATER_DENSITY = 1000.0  # kg/m³
_SURFACE_TENSION = 0.0728  # N/m, water at 20 °C
_FLATTEST = 0.642  # height over width; the law stops here, since real drops soon break up

_Terms = tuple[float, float, float]


@inline
def _above(reynolds: float, low: float, terms: _Terms, below: _Terms) -> _Terms:
    return terms if reynolds > low else below


@inline
def _sphere(reynolds: float) -> float:
    """The drag coefficient times the Reynolds number, which stays finite at rest.

    The coefficient is a + b / Re + c / Re², by ranges. Nested branches would not vectorise.
    """
    terms = (0.0, 24.0, 0.0)  # Stokes's law
    terms = _above(reynolds, 0.1, (3.69, 22.73, 0.0903), terms)
    terms = _above(reynolds, 1.0, (1.222, 29.1667, -3.8889), terms)
    terms = _above(reynolds, 10.0, (0.6167, 46.5, -116.67), terms)
    terms = _above(reynolds, 100.0, (0.3644, 98.33, -2778.0), terms)
    terms = _above(reynolds, 1000.0, (0.357, 148.62, -47500.0), terms)
    terms = _above(reynolds, 5000.0, (0.46, -490.546, 578700.0), terms)
    a, b, c = _above(reynolds, 10000.0, (0.5191, -1662.5, 5416700.0), terms)
    return a * reynolds + b + c / max(reynolds, 0.1)


@inline
def _flattening(weber: float) -> float:
    """How many times a sphere's drag the drop feels: it is blunter, and wider by ratio^(-1/3)."""
    ratio = max(1.0 - 0.1742 * weber, _FLATTEST)
    squash = 1.0 - ratio
    # The series and one Newton step give the inverse cube root to 3e-5, with no division.
    wider = 1.0 + squash * (1 / 3 + squash * (2 / 9 + squash * (14 / 81)))
    wider *= (4.0 - ratio * wider * wider * wider) * (1 / 3)
    return (1.0 + 2.322 * squash * squash) * wider * wider


@inline
def drag_rate(diameter: float, speed: float, density: float, viscosity: float) -> float:
    """Deceleration for each m/s of a drop's velocity through the air, in 1/s.

    `density` and `viscosity` are the air's. Air of no density is a vacuum, and has no drag.
    """
    flux = density * speed * diameter
    weber = flux * speed * (0.25 / _SURFACE_TENSION)
    drag = _sphere(flux / viscosity) * _flattening(weber) * (density != 0)
    return (0.75 / _WATER_DENSITY) * viscosity * drag / (diameter * diameter)
