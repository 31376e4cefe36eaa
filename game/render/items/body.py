"""Bodies: planked polygons, quartered discs and thin lines. A fixed one is plain, as scenery."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.components import Floats
from game.engine.frame import Departed, Frame
from game.render import draw
from game.render.commands import submit
from game.render.context import DrawContext
from game.render.items.wall import WIDTH
from game.render.palette import BLACK, WHITE, Palette, Rgb, faded, mix, packed, rgb
from game.render.registry import Layer, barrier, drawing
from game.render.solids import PLAIN, PLANKS, QUARTERS, SOLID, fill_solids
from game.scene.items import Body
from game.systems.bodies.readings import BodyPose

_CHORDS = 5  # times the root of a radius in pixels, which keeps them within 0.2 pixels of it
_MOST_CHORDS = 1_000
_INSET = 3  # pixels
_PLANKS = 4  # across a polygon
_PLANK_PIXELS = (5, 26)  # narrower planks are left out, and wider ones split

_Solids = tuple[list[Any], list[Floats], list[float]]


class _Outlines(NamedTuple):
    """Of some bodies, each about its centre of mass."""

    edges: Floats  # rows of x0, y0, x1, y1: those of solids, and then those of lines
    edge_owners: NDArray[np.int64]
    solids: NDArray[Any]  # in metres
    solid_owners: NDArray[np.int64]
    depths: Floats  # m; for each edge of a solid, about half of that solid's thickness
    lines: dict[Rgb, slice]  # the edges of each colour


def _color(body: Body, palette: Palette) -> Rgb:
    return mix(rgb(body.color), palette.solid, 0.55) if body.fixed else rgb(body.color)


def _body_outline(body: Body, palette: Palette, scale: float) -> _Solids:
    """The fields of SOLID from `color` on, the edges and the depth, for each of its solids."""
    color, fields, edges = packed(_color(body, palette)), [], []
    for polygon in body.geometry.polygons:
        corners = np.array(polygon)
        low, height = corners.min(axis=0), float(np.ptp(corners[:, 1]))
        planks = max(_PLANKS, round(height * scale / _PLANK_PIXELS[1]))
        plain = body.fixed or height * scale / planks < _PLANK_PIXELS[0]
        fields.append((color, PLAIN if plain else PLANKS, *low, 1, 0, height / planks))
        edges.append(draw.joined(corners, closed=True))
    for x, y, radius in body.geometry.circles:
        fields.append((color, PLAIN if body.fixed else QUARTERS, x, y, 1, 0, radius))
        chords = min(max(round(_CHORDS * math.sqrt(radius * scale)), 10), _MOST_CHORDS)
        angles = np.arange(chords) * 2 * math.pi / chords
        corners = np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)])
        edges.append(draw.joined(corners, closed=True))
    return fields, edges, list(map(_depth, edges))


def _depth(edges: Floats) -> float:
    """A polygon's area over its perimeter."""
    x0, y0, x1, y1 = edges.T
    return float((x0 * y1 - x1 * y0).sum() / 2 / np.hypot(x1 - x0, y1 - y0).sum())


class _OutlineCache:
    """Circles are cut into chords for the view's scale, which is rounded to a power of two."""

    def __init__(self) -> None:
        self._bodies: Sequence[Body] = ()
        self._style: object = None
        self._each: dict[int, _Solids] = {}  # by the id() of a held body
        self._outlines: _Outlines | None = None

    def of(self, context: DrawContext, bodies: Sequence[Body]) -> _Outlines:
        style = context.palette, 2.0 ** round(math.log2(context.camera.scale))
        if self._outlines is None or bodies is not self._bodies or style != self._style:
            known = self._each if style == self._style else {}
            self._each = {
                id(body): known.get(id(body)) or _body_outline(body, *style) for body in bodies
            }
            self._bodies, self._style = bodies, style
            self._outlines = self._joined(context.palette)
        return self._outlines

    def _joined(self, palette: Palette) -> _Outlines:
        parts: list[tuple[int, Floats]] = []
        solids, depths, count = [], [], 0
        lines: dict[Rgb, list[tuple[int, Floats]]] = {}
        for owner, body in enumerate(self._bodies):
            for fields, edges, depth in zip(*self._each[id(body)], strict=True):
                solids.append((count, count := count + len(edges), *fields))
                parts.append((owner, edges))
                depths += [depth] * len(edges)
            for line in body.geometry.lines:
                lines.setdefault(palette.water(body.color), []).append((owner, draw.joined(line)))
        solid_owners, spans = np.array([owner for owner, _ in parts], np.int64), {}
        for color, own in lines.items():
            spans[color] = slice(count, count := count + sum(len(edges) for _, edges in own))
            parts += own
        owners, every = zip(*parts, strict=True)
        edge_owners = np.repeat(owners, list(map(len, every)))
        return _Outlines(
            np.vstack(every),
            edge_owners,
            np.array(solids, SOLID),
            solid_owners,
            np.array(depths),
            spans,
        )


def _screen_poses(context: DrawContext, frame: Frame, bodies: Sequence[Body]) -> Any:
    """As complex numbers: each centre's pixel, and the factor that turns and scales the body."""
    known = frame.of(BodyPose)
    # A body that is yet to be placed stands as it is given.
    found = [known.get(body.name) or (*body.geometry.centre, 0.0) * 2 for body in bodies]
    poses = itertools.chain.from_iterable(found)
    before, now = np.fromiter(poses, float).reshape(-1, 2, 3).transpose(1, 0, 2)
    between = before + (now - before) * context.alpha
    centres = context.camera.to_pixels(between[:, :2]).view(complex)[:, 0]
    turns = np.exp(1j * np.radians(context.camera.angle - between[:, 2]))
    return centres, turns * context.camera.scale


def _posed_edges(outlines: _Outlines, centres: Any, turns: Any) -> Floats:
    """The screen's y runs down, so a point is conjugated."""
    owners = outlines.edge_owners[:, None]
    edges: Floats = (outlines.edges.view(complex).conj() * turns[owners] + centres[owners]).view(
        float
    )
    return edges


@drawing(Body, Layer.SOLIDS)
def draw_bodies(context: DrawContext, frame: Frame, bodies: Sequence[Body]) -> None:
    outlines = context.cache(_OutlineCache).of(context, bodies)
    centres, turns = _screen_poses(context, frame, bodies)
    edges, surface, scale = _posed_edges(outlines, centres, turns), context.surface, context.scale
    present = np.ones(len(bodies), bool)
    if departed := frame.of(Departed):  # only its outline, or it would seem to hang in the air
        present = np.array([body.name not in departed for body in bodies])
    for color, span in outlines.lines.items():
        shown = present[outlines.edge_owners[span]]
        draw.segments(surface, edges[span][shown], color, (WIDTH + 0.5) * scale)
        if departed:
            draw.segments(surface, edges[span][~shown], faded(color, 0.42), 1.4 * scale)
    if len(solids := outlines.solids.copy()):
        turn = turns[outlines.solid_owners]
        origin = (solids["x"] - 1j * solids["y"]) * turn + centres[outlines.solid_owners]
        solids["x"], solids["y"] = origin.real, origin.imag
        solids["cos"], solids["sin"] = turn.real / abs(turn), turn.imag / abs(turn)
        solids["pitch"] *= context.camera.scale
        submit(fill_solids, surface, solids[present[outlines.solid_owners]], edges)
        rim = faded(WHITE, 0.42) if context.palette.dark else faded(BLACK, 0.55)
        draw.segments(surface, edges[: solids["stop"][-1]], rim, 1.4 * scale)


@barrier(Body)
def body_edges(context: DrawContext, frame: Frame, bodies: Sequence[Body]) -> Floats:
    outlines = context.cache(_OutlineCache).of(context, bodies)
    edges = _posed_edges(outlines, *_screen_poses(context, frame, bodies))
    # A solid's edges move a little into it, so that it covers the water's ragged edge.
    ends = edges.view(complex)[: len(outlines.depths)]
    along = ends[:, 1] - ends[:, 0]
    inset = np.minimum(outlines.depths * context.camera.scale, _INSET * context.scale)
    ends -= (1j * along * inset / np.maximum(abs(along), 1e-9))[:, None]
    return edges
