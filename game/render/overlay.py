"""What the editor shows over the scene: the selection, handles, previews and aim lines."""

import math
from collections.abc import Iterable
from functools import partial

import numpy as np
import pygame

from game.editor.editor import Editor
from game.editor.overlay import Handle, Overlay
from game.engine.frame import Frame, WallPose
from game.render import draw, text
from game.render.camera import Camera
from game.render.context import DrawContext
from game.render.items import wall as walls
from game.render.nozzles import draw_nozzles
from game.render.palette import BLACK, WHITE, Palette, Rgb, faded
from game.render.registry import draw_item
from game.scene.items import Item
from game.scene.params import Vec
from game.scene.scene import Scene
from game.scene.shapes import HalfPlane, Polyline, Rectangle, Shape
from game.scene.transform import AT_REST, Pose
from game.systems.bodies.readings import BodyPose

_ARROW = np.array([(0, 0), (0, 17), (4, 13.4), (7, 20), (9.8, 18.8), (7, 12.4), (12.2, 12.2)])


def own_parts(editor: Editor, scene: Scene) -> frozenset[str]:
    """The parts that the player has added to a puzzle."""
    if not editor.locked:
        return frozenset()
    return frozenset(item.name for item in scene.items) - editor.locked


def draw_overlay(context: DrawContext, frame: Frame, overlay: Overlay) -> None:
    surface, camera, palette, scale = (
        context.surface,
        context.camera,
        context.palette,
        context.scale,
    )
    scene = frame.scene
    for path in overlay.aims:
        points = camera.to_pixels(path)
        for shade, width in ((faded(palette.outside, 0.55), 5), (faded(palette.text, 0.9), 2.8)):
            draw.dashed(surface, points, shade, width * scale, 0, 9 * scale)
    if overlay.hover is not None and overlay.hover in scene:
        erasing = overlay.eraser is not None
        _mark(
            context,
            frame,
            [scene[overlay.hover]],
            palette.danger if erasing else palette.accent,
            0.5,
        )
    _mark(
        context,
        frame,
        (scene[name] for name in overlay.selection if name in scene),
        palette.accent,
    )
    if overlay.frame:
        context.outline(overlay.frame, faded(palette.accent, 0.55), dashed=True)
    if overlay.marquee:
        context.fill(overlay.marquee, faded(palette.accent, 0.12))
        context.outline(overlay.marquee, palette.accent)
    _draw_preview(context, frame, overlay)
    if overlay.handles:
        _draw_handles(context, overlay.handles)
    if overlay.snap:
        draw.ring(surface, camera.to_pixel(overlay.snap), 8 * scale, palette.good, 2 * scale)
        draw.disc(surface, camera.to_pixel(overlay.snap), 2.5 * scale, palette.good)
    if overlay.eraser:
        center, radius = (
            camera.to_pixel(overlay.eraser.centre),
            overlay.eraser.radius * camera.scale,
        )
        draw.disc(surface, center, radius, faded(palette.danger, 0.14))
        draw.ring(surface, center, radius, palette.danger, 1.4 * scale)
    if overlay.hose:
        _draw_hose(context, *overlay.hose)
    if overlay.label:
        x, y = camera.to_pixel(overlay.label.position)
        at, color = (x + 16 * scale, y - 10 * scale), palette.danger if overlay.refused else None
        words = overlay.label.text
        text.label(surface, words, at, palette, 13 * scale, anchor="bottomleft", color=color)


def _mark(
    context: DrawContext,
    frame: Frame,
    items: Iterable[Item],
    color: Rgb,
    strength: float = 1.0,
) -> None:
    """Light up items in their own shapes."""
    surface, camera, scale = context.surface, context.camera, context.scale
    displaced, line = frame.of(WallPose), faded(color, strength)
    poses = partial(_pose_of, frame, context.alpha)
    ends: list[tuple[float, ...]] = []
    for item in items:
        match shape := item.shape:
            case Polyline() if item.name in displaced:
                ends += displaced[item.name].segments(context.alpha).tolist()
            case HalfPlane():
                ends.append(_across_view(camera, shape.anchor(item), shape.normal.vector(item)))
            case Rectangle():
                context.fill(shape.extent(item), faded(color, 0.1 * strength))
                context.outline(shape.extent(item), line, 2)
            case Shape(marked=True):
                center = camera.to_pixel(shape.points(item, poses)[0])
                draw.disc(surface, center, 21 * scale, faded(color, 0.13 * strength))
                draw.ring(surface, center, 21 * scale, line, 1.5 * scale)
                if radius := shape.radius(item):
                    sweep = draw.arc_points(center, radius * camera.scale)
                    draw.dashed(surface, sweep, faded(color, 0.6 * strength), scale)
            case _:
                ends += [(*start, *end) for start, end in shape.lines(item, poses)]
    if ends:
        segments = np.array(ends)
        if len(segments) < 2_000:  # beyond this the glows run together, and are slow
            context.stroke(segments, faded(color, 0.4 * strength), 12)
            context.stroke(segments, faded(context.palette.outside, 0.8 * strength), 7.5)
        context.stroke(segments, line, walls.WIDTH + 0.5)


def _pose_of(frame: Frame, alpha: float, name: str) -> Pose:
    body = frame.of(BodyPose).get(name)
    start = frame.scene[name].anchor if body else None
    if body is None or start is None:
        return AT_REST
    x, y, degrees = body.at(alpha)
    return Pose(degrees, start, (x - start[0], y - start[1]))


def _across_view(camera: Camera, point: Vec, normal: Vec) -> tuple[float, ...]:
    left, bottom, right, top = camera.visible
    reach = math.dist(point, (left, bottom)) + math.hypot(right - left, top - bottom)
    (x, y), (normal_x, normal_y) = point, normal
    return x - normal_y * reach, y + normal_x * reach, x + normal_y * reach, y - normal_x * reach


def _draw_preview(context: DrawContext, frame: Frame, overlay: Overlay) -> None:
    color = context.palette.danger if overlay.refused else context.palette.accent
    if len(overlay.stroke):
        points = context.camera.to_pixels(overlay.stroke)
        draw.polyline(context.surface, points, faded(color, 0.85), walls.WIDTH * context.scale)
        draw.dots(context.surface, points[[0, -1]], 4 * context.scale, color)
    ghost = overlay.ghost
    if ghost is None:
        return
    draw_item(context, frame, ghost)
    _mark(context, frame, [ghost], color, 0.8)


def _draw_handles(context: DrawContext, handles: tuple[Handle, ...]) -> None:
    surface, palette, scale = context.surface, context.palette, context.scale
    stems = [(*handle.stem, *handle.position) for handle in handles if handle.stem]
    context.stroke(stems, faded(palette.accent, 0.8), 1.3)
    # A freehand wall has hundreds of points, so plain ones are drawn together.
    points = context.camera.to_pixels([each.position for each in handles if each.kind == "point"])
    draw.dots(surface, points, 4.8 * scale, palette.accent)
    draw.dots(surface, points, 3.2 * scale, WHITE)
    for handle in handles:
        if handle.hot or handle.kind != "point":
            _draw_handle(context, handle)


def _draw_handle(context: DrawContext, handle: Handle) -> None:
    surface, accent = context.surface, context.palette.accent
    size = context.scale * (1.3 if handle.hot else 1)
    x, y = center = context.camera.to_pixel(handle.position)
    if handle.hot:
        draw.disc(surface, center, 10 * size, faded(accent, 0.25))
    if handle.kind == "corner":
        for half, color in ((4.8 * size, accent), (3.2 * size, WHITE)):
            draw.box(surface, (x - half, y - half, 2 * half, 2 * half), color, size)
    elif handle.kind == "rotate":
        draw.disc(surface, center, 8 * size, accent)
        draw.arc(surface, center, 4.2 * size, 70, 350, WHITE, 1.4 * size)
        draw.polygon(surface, np.array([(4.6, -3), (1.6, 1), (7, 1.4)]) * size + center, WHITE)
    elif handle.kind in ("on", "off"):
        on, palette = handle.kind == "on", context.palette
        ink = palette.outside if on else palette.text
        draw.disc(surface, center, 10 * size, palette.goal if on else palette.border)
        draw.arc(surface, center, 5 * size, 125, 415, ink, 1.6 * size)
        draw.line(surface, (x, y - 6.5 * size), (x, y - size), ink, 1.6 * size)
    elif handle.kind == "pivot":
        draw.ring(surface, center, 7 * size, accent, 1.8 * size)
        cross = np.array([(-10, 0), (10, 0), (0, -10), (0, 10)]) * size + center
        draw.segments(surface, cross, accent, 1.3 * size)
    else:
        radius = (6.5 if handle.kind == "aim" else 4.8) * size
        draw.disc(surface, center, radius, accent)
        draw.disc(surface, center, radius - 1.8 * size, WHITE)


def _draw_hose(context: DrawContext, tail: Vec, mouth: Vec) -> None:
    start, end = context.camera.to_pixels([tail, mouth])
    length = math.dist(start, end)
    heading = (end - start) / length if length else np.array((0.0, 1.0))
    grip = end - heading * max(length, 26 * context.scale)
    draw.line(
        context.surface,
        tuple(grip),
        tuple(end - heading * 9),
        context.palette.good,
        6 * context.scale,
    )
    draw_nozzles(context, end[None], heading[None], [context.palette.accent])


def draw_pointer(
    surface: pygame.Surface, pixel: Vec, pressed: bool, palette: Palette, scale: float = 1.0
) -> None:
    """The pointer of a recording, with a ring round it while its button is down."""
    if pressed:
        draw.disc(surface, pixel, 13 * scale, faded(palette.warning, 0.28))
        draw.ring(surface, pixel, 13 * scale, palette.warning, 1.5 * scale)
    outline = _ARROW * scale + pixel
    draw.polyline(surface, outline, BLACK, 3 * scale, closed=True)
    for convex in ([0, 1, 2, 5], [0, 2, 5, 6], [2, 3, 4, 5]):
        draw.polygon(surface, outline[convex], WHITE)
    draw.polyline(surface, outline[[2, 5]], WHITE, 1.5 * scale)
