"""Connects the instruments to the window."""

from pathlib import Path

import pygame

from game.editor.controls import TOOLS
from game.engine import queries
from game.engine.frame import Frame
from game.lab.export import write_csv
from game.lab.instruments import Instruments
from game.lab.ruler import Mark, along_angle, snap
from game.render.lab.compositor import Compositor, LabLayout
from game.render.water import Coloring
from game.scene.lab import COLORINGS, Lab
from game.scene.params import Vec
from game.ui.host import Host
from game.ui.lab.tab import LabTab
from game.ui.rows import Row

_PICK = 18  # pixels from a click to a droplet; generous, since droplets move
_SNAP = 12


class LabPanel:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._lab = Instruments(host.sim, host.retrace)
        self._compositor = Compositor(self._lab)
        self._parts: LabLayout | None = None
        self._selection: tuple[str, ...] = ()
        self._tab = LabTab(self._lab, self.act)
        self.wants_tab = host.sim.scene.lab is not None

    @property
    def coloring(self) -> Coloring | None:
        return self._compositor.coloring()

    @property
    def switches(self) -> Lab:
        return self._lab.switches

    @property
    def hint(self) -> str:
        """For the status line, while the lab has the pointer."""
        ruler = "Ruler: drag between two points. Shift keeps to 15°, and Esc puts it down"
        return ruler if self._lab.switches.ruler else ""

    def layout(self, area: pygame.Rect) -> pygame.Rect:
        self._parts = self._compositor.layout(area, self._host.scale)
        return self._parts.ground

    def draw(self, surface: pygame.Surface, frame: Frame, alpha: float) -> None:
        host = self._host
        self._lab.refresh()
        self._compositor.draw(surface, frame, host.camera, alpha, host.palette, host.scale)

    def selected(self, names: tuple[str, ...]) -> None:
        """While a body or a drain is plotted, picking another plots that one."""
        before, self._selection, meter = self._selection, names, self._lab.meter
        picked = names != before and len(names) == 1
        if (
            picked
            and meter
            and meter.watches_one
            and self._host.sim.scene.find(names[0], meter.kind)
        ):
            self._lab.choose(names[0])

    def rewound(self) -> None:
        self._lab.refresh()

    def close(self) -> None:
        self._lab.close()

    def pointer(self, phase: str, pixel: tuple[int, int], shift: bool) -> bool:
        parts = self._parts
        if phase == "down" and parts and not parts.ground.collidepoint(pixel):
            camera = self._compositor.arm_camera
            if parts.arm and camera and parts.arm.collidepoint(pixel):
                point = camera.to_world((pixel[0] - parts.arm.left, pixel[1]))
                self.clicked_nothing(point, self._host.scale / camera.scale)
            return True
        if not self._lab.switches.ruler:
            return False
        ruler, reach = self._lab.ruler, _SNAP * self._host.scale / self._host.camera.scale
        mark = self._mark(self._host.camera.to_world(pixel), reach, shift)
        if phase == "down":
            ruler.press(mark, reach)
        else:
            ruler.move(mark)
        if phase == "up":
            ruler.release(reach)
        return True

    def clicked_nothing(self, point: Vec, metres_per_pixel: float) -> bool:
        droplet = queries.nearest_droplet(self._host.sim, point, _PICK * metres_per_pixel)
        if droplet is not None:
            self._lab.follow(droplet)
        return droplet is not None

    def act(self, action: str) -> bool:
        lab, switches = self._lab, self._lab.switches
        match action:
            case "ruler" | "two_views":
                self._flip(action)
            case "color_by":
                after = COLORINGS.index(switches.color_by) + 1
                lab.switch(color_by=COLORINGS[after % len(COLORINGS)])
            case "pin":
                self._pin()
            case "export":
                self._export()
            case "cancel" if switches.ruler:
                lab.switch(ruler=False)
            case _:  # the editor acts on these too
                if action in TOOLS:
                    lab.switch(ruler=False)
                elif action == "cancel" and not switches.follow:
                    lab.follow(None)
                return False
        return True

    def rows(self) -> list[Row]:
        return self._tab.rows()

    def _flip(self, key: str) -> None:
        on = not getattr(self._lab.switches, key)
        if key == "two_views" and on and self._lab.arm() is None:
            self._host.notify("The second view rides on a sprinkler, and this scene has none")
        else:
            self._lab.switch(**{key: on})

    def _mark(self, point: Vec, reach: float, shift: bool) -> Mark:
        anchor = self._lab.ruler.anchor
        if shift and anchor:
            return along_angle(anchor, point)
        return snap(self._host.sim, self._lab.marks(), point, reach)

    def _pin(self) -> None:
        tracker = self._lab.tracker
        if not tracker.pin():
            nothing = not tracker.followed and not tracker.trails
            self._host.notify("Click a droplet first" if nothing else "That is already pinned")

    def _export(self) -> None:
        figures = self._lab.figures()  # as they stand now, since time runs on behind the dialog
        if not figures.rows:
            self._host.notify("There is nothing to export yet. Click a droplet, or choose a plot")
            return

        def write(path: Path) -> None:
            write_csv(path, figures, semicolons=self._tab.semicolons)

        lab, name = self._lab, "flight"
        if meters := lab.meters():
            name = lab.switches.law if meters[0] is lab.law else lab.switches.plots
        self._host.ask_save_path("Export", f"{name}.csv", write)
