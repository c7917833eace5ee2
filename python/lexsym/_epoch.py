"""The epoch of a data loader."""

import ctypes
import operator
from multiprocessing import RawValue
from multiprocessing.context import get_spawning_popen

from lexsym.errors import UsageError


class Epoch:
    """A number in shared memory, so that it also changes in workers that are already running."""

    def __init__(self, value: int = 0) -> None:
        self._cell = RawValue(ctypes.c_uint64)
        self.set(value)

    def get(self) -> int:
        return int(self._cell.value)

    def set(self, value: int) -> None:
        if not 0 <= operator.index(value) < 2**64:
            raise UsageError(f"epochs count from 0, so there is no epoch {value}")
        self._cell.value = value

    def __reduce__(self) -> tuple[object, ...]:
        # Only a child process that is being started can be handed the memory. Any other copy is
        # on its own.
        if get_spawning_popen() is None:
            return Epoch, (self.get(),)
        return Epoch, (), {"_cell": self._cell}
