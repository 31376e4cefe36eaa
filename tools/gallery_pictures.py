"""Draws the pickers' pictures of the bundled scenes that have changed, and deletes stale ones.

python tools/gallery_pictures.py
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import pygame
from PIL import Image

from game.render.palette import PALETTES, Palette
from game.render.thumbnail_painter import in_full_flow, thumbnail
from game.render.thumbnails import SHIPPED, SIZE, shipped_file
from game.scene.catalog import bundled_puzzles, bundled_scenes
from game.scene.reading import load_scene


def wanted() -> dict[Path, dict[Path, Palette]]:
    """For each scene's file, the files of its pictures."""
    return {
        scene: {shipped_file(scene, SIZE, palette): palette for palette in PALETTES.values()}
        for scene in (*bundled_scenes().values(), *bundled_puzzles().values())
    }


def main() -> None:
    SHIPPED.mkdir(exist_ok=True)
    stale = set(SHIPPED.iterdir())
    for scene, files in wanted().items():
        stale -= files.keys()
        if not all(file.exists() for file in files):
            print(scene.stem, flush=True)
            frame = in_full_flow(load_scene(scene))
            for file, palette in files.items():
                pixels = pygame.image.tobytes(thumbnail(frame, SIZE, palette), "RGB")
                Image.frombytes("RGB", SIZE, pixels).save(file, quality=88, method=6)
    for file in stale:
        file.unlink()


if __name__ == "__main__":
    main()
