"""Online augmentation for PyTorch's `DataLoader`. It needs `pip install 'lexsym[torch]'`."""

from collections.abc import Callable, Sequence
from typing import Any

import torch.utils.data

from lexsym._augmenter import Augmenter
from lexsym._data import Example
from lexsym._epoch import WithEpoch

__all__ = ["AugmentedDataset"]


class AugmentedDataset(WithEpoch, torch.utils.data.Dataset[Any]):
    """Examples that are augmented afresh in each epoch, alike with any number of workers.

    An item is `augmenter(examples[index], index, epoch=epoch)`, put through `transform` if there is one.
    """

    def __init__(
        self,
        examples: Sequence[Sequence[str]],
        augmenter: Augmenter,
        *,
        transform: Callable[[Example], Any] | None = None,
    ) -> None:
        super().__init__()
        self.examples = examples
        self.augmenter = augmenter
        self.transform = transform

    def __len__(self) -> int:
        return len(self.examples)

    def __getitem__(self, index: int) -> Any:
        index = range(len(self.examples))[index]
        made = self.augmenter(self.examples[index], index, epoch=self.epoch)
        return made if self.transform is None else self.transform(made)

    def __getitems__(self, indices: Sequence[int]) -> list[Any]:
        """The loader asks for a whole batch here, so a plugin gets one too."""
        if type(self).__getitem__ is not AugmentedDataset.__getitem__:
            return [self[index] for index in indices]
        indices = [range(len(self.examples))[index] for index in indices]
        made = self.augmenter.batch(
            [self.examples[at] for at in indices], indices, epoch=self.epoch
        )
        return made if self.transform is None else [self.transform(example) for example in made]
