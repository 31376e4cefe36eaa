"""Routes each input to the gesture under way, the active tool or a command."""

from dataclasses import replace
from typing import Any

from game.base.errors import SceneError
from game.editor import (
    clipboard,
    commands,
    puzzles,
    settings,
    world_fit,
)
from game.editor.context import EditContext
from game.editor.inputs import (
    Action,
    Arrange,
    Blur,
    Change,
    Input,
    Leave,
    Motion,
    Paste,
    Pointer,
    Press,
    Release,
    Reload,
    Revision,
    Select,
    Speed,
    Switch,
)
from game.editor.interaction import Interaction, Message
from game.editor.switches import Switches
from game.editor.tools.registry import REGISTRY
from game.editor.tools.tool import Gesture
from game.scene.data import scene_from_data


class InputRouter:
    def __init__(self, context: EditContext) -> None:
        self._context = context
        self.switches = Switches(context)
        self.interaction = Interaction()

    def handle(self, event: Input) -> None:
        try:
            if isinstance(event, Pointer):
                self._point(event)
            else:
                self._obey(event)
        except SceneError as error:
            if not (isinstance(event, Motion) and self.interaction.refused):
                self.tell(str(error))
            self.update(refused=self.interaction.gesture is not None)
        if self.interaction.gesture is None and self.interaction.slider is None:
            self._end_step()

    def allows(self, tool: str) -> bool:
        puzzle = self._context.state.puzzle
        return not (puzzle and puzzles.refusal_of(puzzle, tool))

    def update(self, **fields: Any) -> None:
        self.interaction = replace(self.interaction, **fields)

    def tell(self, text: str, *, refusal: bool = True) -> None:
        last = self.interaction.notice
        self.update(notice=Message(text, last.serial + 1 if last else 1, refusal))

    def _point(self, pointer: Pointer) -> None:
        context = self._context
        if isinstance(pointer, Press) and (self.interaction.pressed or self.interaction.slider):
            self._let_go()  # the release was lost
        context.state = replace(context.state, scale=pointer.scale)
        self.update(pointer=pointer, hose=self.interaction.hose.following(pointer))
        gesture = self.interaction.gesture
        if isinstance(pointer, Press):
            self.update(pressed=True)
            if gesture is None and self.switches.press(pointer):
                gesture = Gesture()
            self.update(gesture=gesture or REGISTRY[self.interaction.tool].press(context, pointer))
        elif isinstance(pointer, Release):
            self.update(slider=None)
            self._release(pointer)
        elif gesture:
            self.update(gesture=gesture.moved(context, pointer), refused=False)

    def _release(self, pointer: Pointer) -> None:
        gesture, pressed = self.interaction.gesture, self.interaction.pressed
        self.update(pressed=False, refused=False)
        if gesture is None or not pressed:
            return
        try:
            following = gesture.moved(self._context, pointer).released(self._context, pointer)
        except SceneError as error:
            self.tell(str(error))
            following = gesture.refused(self._context)
        self.update(gesture=following)

    def _let_go(self) -> None:
        """Ends whatever is under way, and keeps what it has made."""
        if self.interaction.pointer:
            self._release(self.interaction.pointer)
        try:
            if gesture := self.interaction.gesture:
                gesture.finished(self._context)
        except SceneError as error:
            self.tell(str(error))
        self.update(gesture=None, slider=None, pressed=False, refused=False)
        self._end_step()

    def _end_step(self) -> None:
        try:
            if world_fit.grow_world(self._context):
                self.tell("The world has grown, to keep the water in it", refusal=False)
        except SceneError as error:
            self.tell(f"The world cannot grow to keep the water in it: {error}")
        self._context.commit()

    def _obey(self, event: Input) -> None:
        context = self._context
        match event:
            case Speed():
                context.state = replace(context.state, speed=event.speed)
            case Revision():
                context.state = replace(context.state, revision=event.number)
            case Leave():
                if not self.interaction.pressed:
                    self.update(pointer=None, hose=replace(self.interaction.hose, mouth=None))
            case Action():
                self._act(event)
            case Change():
                slider = (event.targets, event.key, event.index)
                if slider != self.interaction.slider:
                    self._let_go()
                self.update(slider=slider if event.held else None)
                settings.change(context, event)
            case _:
                self._let_go()
                self._obey_at_rest(event)

    def _obey_at_rest(self, event: Input) -> None:
        match event:
            case Blur():
                self.update(hose_key=False)
            case Select():
                self._context.select(event.names)
            case Switch():
                settings.switch(self._context, event)
            case Paste():
                commands.paste(
                    self._context, scene_from_data(event.scene), self.interaction.pointer
                )
                self.update(tool="select")
            case Arrange():
                commands.arrange(self._context, scene_from_data(event.scene))
            case Reload():
                commands.reload(self._context, scene_from_data(event.scene))

    def _act(self, action: Action) -> None:
        context, gesture = self._context, self.interaction.gesture
        match action.name:
            case "restart":
                self._context.sim.restart()
            case "grid":
                context.state = replace(context.state, grid=not context.state.grid)
            case "hose-on":
                self._require("hose")
                self.update(hose_key=True)
            case "hose-off":
                self.update(hose_key=False)
            case "cancel":
                self._cancel()
            case "undo" | "delete" if gesture:
                self.update(gesture=gesture.backed(context), pressed=False, refused=False)
            case "finish":
                self._let_go()
            case "copy" | "cut":
                self._let_go()
                self._copy(action)
            case name if name in REGISTRY:
                self._require(name)
                self._let_go()
                self.update(tool=name)
            case name if name in commands.COMMANDS:
                self._let_go()
                commands.COMMANDS[name](context, action)
                if name == "select-all" or not self.allows(self.interaction.tool):
                    self.update(tool="select")

    def _require(self, tool: str) -> None:
        puzzle = self._context.state.puzzle
        if refusal := puzzle and puzzles.refusal_of(puzzle, tool):
            raise SceneError(refusal)

    def _cancel(self) -> None:
        interaction = self.interaction
        if interaction.gesture:
            interaction.gesture.cancelled(self._context)
        elif interaction.slider:
            self._context.abandon()
        else:
            self._context.select(())
        self.update(gesture=None, slider=None, pressed=False, refused=False)

    def _copy(self, action: Action) -> None:
        if items := clipboard.as_seen(self._context):
            self.update(copied=items)
            if action.name == "cut":
                commands.delete(self._context, action)
            else:
                self.tell(f"Copied {len(items)} item{'s' * (len(items) > 1)}", refusal=False)
