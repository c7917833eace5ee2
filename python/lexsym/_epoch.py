"""The epoch of a data loader."""

import copy
import mmap
import operator
import os
import tempfile
import weakref
from contextlib import suppress
from typing import Any, Self

from lexsym._pickles import Pickled
from lexsym.errors import UsageError

_EPOCH, _IS_SET, _SERVED, _ROWS = range(4)
_BYTES = 4 * 8


class _Shared:
    """Numbers in a small file. Every copy maps it, in any process of this machine, however it was made."""

    def __init__(self, epoch: int, path: str | None = None) -> None:
        """It joins the file at `path`, unless that is gone."""
        with suppress(OSError, ValueError):
            if path is not None:
                self._map(os.open(path, os.O_RDWR), path)
                return
        descriptor, path = tempfile.mkstemp(prefix="lexsym-epoch-")
        os.write(descriptor, bytes(_BYTES))
        self._map(descriptor, path)
        self.numbers[_EPOCH] = epoch
        weakref.finalize(self, _remove, path, os.getpid())

    def _map(self, descriptor: int, path: str) -> None:
        with open(descriptor, "r+b") as file:
            self.path, self.numbers = path, memoryview(mmap.mmap(file.fileno(), _BYTES)).cast("Q")


def _remove(path: str, owner: int) -> None:
    if os.getpid() == owner:
        with suppress(OSError):
            os.remove(path)


class WithEpoch(Pickled):
    """The epoch is shared with all copies, so that it also changes in workers that are already running."""

    def __init__(self, epoch: int = 0) -> None:
        self._shared = _Shared(_checked(epoch))

    @property
    def epoch(self) -> int:
        return self._shared.numbers[_EPOCH]

    def set_epoch(self, epoch: int) -> None:
        """Call it before each pass over the data. It reaches every copy, and a loader's workers."""
        self._shared.numbers[_EPOCH], self._shared.numbers[_IS_SET] = _checked(epoch), 1

    def _has_epochs(self) -> bool:
        return bool(self._shared.numbers[_IS_SET])

    def _count(self, batch: int, rows: int) -> None:
        """Fails if a loader is well into its second pass over so many rows, and nobody counts epochs."""
        numbers = self._shared.numbers
        # One transform may serve several tables. The largest is the one that is trained on.
        if self._has_epochs() or rows < numbers[_ROWS]:
            return
        if rows > numbers[_ROWS]:
            numbers[_ROWS], numbers[_SERVED] = rows, 0
        numbers[_SERVED] += batch
        # A look at one batch before training is no pass.
        if numbers[_SERVED] - batch > 1.5 * rows:
            numbers[_SERVED] = 0
            raise UsageError(
                f"a loader is reading this {type(self).__name__} again in the same epoch, so it gets"
                " the same rows\n  help: call set_epoch(epoch) before each pass, or give a Trainer"
                " callbacks=[lexsym.transformers.EpochCallback(it)]; set_epoch(0) allows repeats"
            )

    def __copy__(self) -> Self:
        made = type(self).__new__(type(self))
        vars(made).update(vars(self))
        return made

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """`datasets` copies a table's transform at most steps, and an augmenter never changes."""
        for kept in (self._shared, getattr(self, "augmenter", None)):
            memo[id(kept)] = kept
        made = memo[id(self)] = type(self).__new__(type(self))
        vars(made).update(copy.deepcopy(vars(self), memo))
        return made

    def _state(self) -> dict[str, Any]:
        """The attributes are the public ones, and any of a subclass."""
        attributes = {name: value for name, value in vars(self).items() if name != "_shared"}
        return {"attributes": attributes, "epoch": self.epoch, "shared": self._shared.path}

    def _restore(self, state: dict[str, Any]) -> None:
        vars(self).update(state["attributes"])
        self._shared = _Shared(state["epoch"], state.get("shared"))


def _checked(epoch: int) -> int:
    if not 0 <= operator.index(epoch) < 2**64:
        raise UsageError(f"epochs count from 0, so there is no epoch {epoch}")
    return operator.index(epoch)
