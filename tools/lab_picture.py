"""Draws docs/lab.png: the spray lesson, from the ground and from the turning arm.

python tools/lab_picture.py
"""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SIZE, SCALE, SECONDS = (1120, 580), 1.15, 2.3


def main() -> None:
    from game.engine.frame import take_frame
    from game.lab.instruments import Instruments
    from game.render.camera import Camera
    from game.render.export import save_picture
    from game.render.lab.compositor import Compositor
    from game.render.palette import DARK
    from game.render.pixels import new_surface
    from game.render.renderer import Renderer
    from game.replay.session import Session
    from game.scene.reading import load_scene

    session = Session(load_scene("lesson-spray"), journal=False)
    sim, lab = session.sim, Instruments(session.sim, session.retrace)
    while sim.time < SECONDS:
        session.step()
    surface, compositor = new_surface(SIZE), Compositor(lab)
    ground = compositor.layout(surface.get_rect(), SCALE).ground
    camera = Camera.fit(sim.scene.world.bounds, ground.size)
    frame = take_frame(sim)
    Renderer(DARK, SCALE).draw(surface.subsurface(ground), frame, camera)
    compositor.draw(surface, frame, camera, 1.0, DARK, SCALE)
    save_picture(surface, ROOT / "docs" / "lab.png")


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))
    main()
