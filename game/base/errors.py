"""The errors that bad input raises. Their text is written for the person who gave the input."""


class InputError(ValueError):
    """Something a person gave us is wrong. Commands print it and exit with status 2."""


class SceneError(InputError):
    """A scene, an item or an edit was refused, and nothing changed."""
