"""Online augmentation for a PyTorch `DataLoader`. It needs `pip install 'lexsym[torch]'`."""

from collections.abc import Callable, Sequence
from typing import Any

import torch.utils.data

from lexsym import _tables
from lexsym._augmenter import Augmenter
from lexsym._data import Table
from lexsym._epoch import WithEpoch

__all__ = ["AugmentedDataset"]


class AugmentedDataset(WithEpoch, torch.utils.data.Dataset[Any]):
    """Examples that are augmented afresh in each epoch, alike with any number of workers.

    An item is `augmenter(examples[index], index, epoch=epoch)`, put through `transform` if there is
    one. The rows of a table are dictionaries.
    """

    def __init__(
        self,
        examples: Sequence[Sequence[str]] | Table,
        augmenter: Augmenter,
        *,
        transform: Callable[[Any], Any] | None = None,
    ) -> None:
        super().__init__()
        # A table of `datasets` gives its rows as they are asked for, and may not fit in memory.
        is_lazy = _tables.is_instance(examples, "datasets", "Dataset")
        table = None if is_lazy else _tables.unpack(examples)
        self.examples: Any = examples if table is None else table[1]
        self.augmenter = augmenter
        self.transform = transform

    def __len__(self) -> int:
        return len(self.examples)

    def __getitem__(self, index: int) -> Any:
        index = range(len(self.examples))[index]
        self._count(1, len(self), str(index))
        made = self.augmenter(self.examples[index], index, epoch=self.epoch)
        return made if self.transform is None else self.transform(made)

    def __getitems__(self, indices: Sequence[int]) -> list[Any]:
        """The loader asks for a whole batch here, so a plugin gets one too."""
        if type(self).__getitem__ is not AugmentedDataset.__getitem__:
            return [self[index] for index in indices]
        indices = [range(len(self.examples))[index] for index in indices]
        self._count(len(indices), len(self), None)
        made: list[Any] = self.augmenter.batch(
            [self.examples[at] for at in indices], indices, epoch=self.epoch
        )
        return made if self.transform is None else [self.transform(example) for example in made]
