"""The exceptions. A file that cannot be opened raises the usual `OSError`."""

from typing import Any

from lexsym._pickles import Pickled

__all__ = ["DeclinedError", "InputError", "LexsymError", "PluginError", "UsageError"]


class LexsymError(Pickled, Exception):
    """The base of the others."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.args, self.__getstate__()

    def _restore(self, state: dict[str, Any]) -> None:
        vars(self).update(state)


class UsageError(LexsymError, ValueError):
    """The arguments contradict each other or the data."""


class InputError(LexsymError, ValueError):
    """A file's content is wrong. `line` counts from 1, and is `None` for the file as a whole."""

    def __init__(self, message: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.file = file
        self.line = line


class DeclinedError(LexsymError):
    """The method does not suit the data, and would make wrong examples or none."""


class PluginError(LexsymError):
    """A plugin's answer has the wrong shape. What a plugin raises is passed on as it is."""
