"""The epoch of a training loop, and the check that a loop which never sets it repeats no rows."""

import copy
import mmap
import operator
import os
import sys
import tempfile
import warnings
import weakref
from collections.abc import Iterator
from contextlib import suppress
from types import FrameType
from typing import Any, Self

from lexsym._pickles import Pickled
from lexsym.errors import UsageError

# The last two are where a pair of numbers starts, as `_is_second_pass` takes it.
_EPOCH, _IS_SET, _OF_TABLE, _OF_LOADER = 0, 1, 2, 4
_BYTES = 6 * 8
_HELP = (
    "help: call set_epoch(epoch) before each pass, or give a Trainer"
    " callbacks=[lexsym.transformers.EpochCallback(it)]; set_epoch(0) allows repeats"
)


class _Shared:
    """Numbers in a small file. Every copy maps it, in any process of this machine, however it was made."""

    def __init__(self, epoch: int, path: str | None = None) -> None:
        """It joins the file at `path`, unless that is gone."""
        # These three are this process's own.
        self.direct_reads = memoryview(bytearray(16)).cast("Q")
        self.last_request: object = None
        self.left_of_request = 0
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

    def _count(self, batch: int, rows: int, key: str | None) -> None:
        """Notes that a batch of a table's rows is read, and objects to a second pass with no epoch.

        `key` spells the index that was asked for, if there is one.
        """
        if self._has_epochs():
            return
        for frame in callers():
            # A wrapper, such as Subset, says nothing of itself, but PyTorch's loader has it here.
            if frame.f_code.co_qualname == "_MapDatasetFetcher.fetch":
                loaded = operator.length_hint(frame.f_locals["self"].dataset, rows)
                self._count_loaded(batch, rows, loaded, frame.f_locals["possibly_batched_index"])
                return
        shared = self._shared
        is_same_item = (
            key is not None and isinstance(shared.last_request, str) and key == shared.last_request
        )
        shared.last_request = key
        # This may be a look at the data and not training, so it is no error.
        if not is_same_item and _is_second_pass(shared.direct_reads, batch, rows):
            warnings.warn(
                f"this {type(self).__name__} is being read again in the same epoch, so it gives the"
                f" same rows\n  {_HELP}",
                stacklevel=3,
            )

    def _count_loaded(self, batch: int, rows: int, loaded: int, request: object) -> None:
        """The loader asks for the indices in `request`, of a data set with `loaded` items."""
        shared = self._shared
        # A wrapper may read several rows for one item, or one row twice.
        if request is not shared.last_request:
            shared.last_request, shared.left_of_request = request, operator.length_hint(request, 1)
        batch = min(batch, shared.left_of_request)
        shared.left_of_request -= batch
        of_table = _is_second_pass(shared.numbers[_OF_TABLE:], batch, rows)
        if _is_second_pass(shared.numbers[_OF_LOADER:], batch, min(rows, loaded)) or of_table:
            raise UsageError(
                f"a loader is reading this {type(self).__name__} again in the same epoch, so it gets"
                f" the same rows\n  {_HELP}"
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


def _is_second_pass(pair: memoryview, batch: int, rows: int) -> bool:
    """Counts a batch in `pair`, which has the size of the largest table and the rows read of it."""
    largest, read = pair[:2]
    # One transform may serve several tables. The largest is the one that is trained on.
    if rows < largest:
        return False
    read = read if rows == largest else 0
    # A look at one batch before training is no pass.
    is_second = read > 1.5 * rows
    pair[0], pair[1] = rows, 0 if is_second else read + batch
    return is_second


def callers() -> Iterator[FrameType]:
    """The stack, from the innermost call outwards."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        yield frame
        frame = frame.f_back


def _checked(epoch: int) -> int:
    if not 0 <= operator.index(epoch) < 2**64:
        raise UsageError(f"epochs count from 0, so there is no epoch {epoch}")
    return operator.index(epoch)
