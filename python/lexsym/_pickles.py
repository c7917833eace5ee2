"""Pickles that later releases can open."""

import pickle
from typing import Any

VERSION = 1


class Pickled:
    """Its pickle has a version, and names only public classes, so private modules may be renamed.

    The keys of `_state` are a stored format: a change to them needs a new version.
    """

    def _state(self) -> dict[str, Any]:
        """By default, the keywords that make it again."""
        return dict(vars(self))

    def _restore(self, state: dict[str, Any]) -> None:
        type(self).__init__(self, **state)

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        return VERSION, self._state()

    def __setstate__(self, stored: Any) -> None:
        if stored[0] > VERSION:
            raise pickle.UnpicklingError(
                f"the {type(self).__name__} has version {stored[0]}, and this lexsym reads up to"
                f" {VERSION}\n  help: upgrade lexsym"
            )
        self._restore(stored[1])


def publish(package: dict[str, Any]) -> None:
    """Makes the package the home of its classes, which is where pickles then look for them."""
    for name in package["__all__"]:
        if isinstance(package[name], type) and "._" in package[name].__module__:
            package[name].__module__ = package["__name__"]
