"""A position between two lines of a recording, with what the lines before it add up to."""

from typing import NamedTuple

from game.editor import inputs
from game.replay.lines import Line, digest_after
from game.scene.params import Vec


class PointerState(NamedTuple):
    position: Vec  # m
    down: bool


class Cursor(NamedTuple):
    offset: int  # bytes before it
    number: int  # lines before it
    digest: str
    pointer: PointerState | None = None

    @classmethod
    def after_header(cls, header: bytes, scene: bytes) -> "Cursor":
        return cls(len(header), header.count(b"\n"), digest_after("", 0, scene))

    def after(self, line: Line) -> "Cursor":
        body, digest, pointer = line.body, self.digest, self.pointer
        if line.edit_text:
            digest = digest_after(digest, line.tick, line.edit_text)
        if isinstance(body, inputs.Motion):
            pointer = PointerState((body.x, body.y), pointer is not None and pointer.down)
        elif isinstance(body, inputs.Pointer):
            pointer = PointerState((body.x, body.y), isinstance(body, inputs.Press))
        elif isinstance(body, inputs.Leave | inputs.Blur):
            pointer = None
        return Cursor(self.offset + len(line.text), self.number + 1, digest, pointer)

    def after_blank(self) -> "Cursor":
        return self._replace(offset=self.offset + 1, number=self.number + 1)
