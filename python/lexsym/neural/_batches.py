"""The order in which a model sees its examples."""

import random
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from ..errors import UsageError

Example = TypeVar("Example")
_BATCHES_SORTED_TOGETHER = 16


class Batches(Generic[Example]):
    """Batches of like length, which waste little on padding. Each depends only on its number."""

    def __init__(
        self,
        epochs: Callable[[int], Sequence[Example]],
        length: Callable[[Example], int],
        size: int,
        seed: int,
    ) -> None:
        self._epochs, self._length, self._size, self._seed = epochs, length, size, seed
        self._epoch = 0
        self._batches = self._cut(0)
        self._in_epoch = len(self._batches)

    def __getitem__(self, number: int) -> list[Example]:
        epoch, position = divmod(number, self._in_epoch)
        if epoch != self._epoch:
            self._epoch, self._batches = epoch, self._cut(epoch)
        return self._batches[position % len(self._batches)]

    def _cut(self, epoch: int) -> list[list[Example]]:
        examples = list(self._epochs(epoch))
        if not examples:
            raise UsageError(f"epoch {epoch} has no examples to train on")
        shuffle = random.Random(f"{self._seed} {epoch}").shuffle
        shuffle(examples)
        pools = chunks(examples, self._size * _BATCHES_SORTED_TOGETHER)
        batches = [b for pool in pools for b in chunks(sorted(pool, key=self._length), self._size)]
        shuffle(batches)
        return batches


def chunks(items: list[Example], size: int) -> list[list[Example]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
