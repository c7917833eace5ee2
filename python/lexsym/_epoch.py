"""The epoch of a data loader."""

import ctypes
import operator
from multiprocessing import RawValue
from multiprocessing.context import get_spawning_popen
from typing import Any

from lexsym._pickles import Pickled
from lexsym.errors import UsageError


class WithEpoch(Pickled):
    """The epoch is in shared memory, so that it also changes in workers that are already running."""

    def __init__(self, epoch: int = 0) -> None:
        self._epoch = RawValue(ctypes.c_uint64)
        WithEpoch.set_epoch(self, epoch)

    @property
    def epoch(self) -> int:
        return int(self._epoch.value)

    def set_epoch(self, epoch: int) -> None:
        """Call it before each pass over the data. It also reaches a loader's persistent workers."""
        if not 0 <= operator.index(epoch) < 2**64:
            raise UsageError(f"epochs count from 0, so there is no epoch {epoch}")
        self._epoch.value = epoch

    def _state(self) -> dict[str, Any]:
        """The attributes are the public ones, and any of a subclass."""
        attributes = {name: value for name, value in vars(self).items() if name != "_epoch"}
        # Only a child process that is being started can be handed the memory. Any other copy is
        # on its own.
        epoch = self._epoch.value if get_spawning_popen() is None else self._epoch
        return {"attributes": attributes, "epoch": epoch}

    def _restore(self, state: dict[str, Any]) -> None:
        vars(self).update(state["attributes"])
        epoch = state["epoch"]
        self._epoch = RawValue(ctypes.c_uint64, epoch) if isinstance(epoch, int) else epoch
