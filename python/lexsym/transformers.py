"""Hugging Face `transformers`' `Trainer`. It needs `pip install 'lexsym[transformers]'`."""

from typing import Any

import transformers

from lexsym._epoch import WithEpoch
from lexsym._pickles import Pickled

__all__ = ["EpochCallback"]


class EpochCallback(Pickled, transformers.TrainerCallback):  # type: ignore[misc]
    """Tells a `Transform` or an `AugmentedDataset` each epoch that a `Trainer` begins.

    A `Trainer` tells no transform, and no data set if it runs on several devices.
    """

    def __init__(self, data: WithEpoch) -> None:
        self.data = data

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        # A run that resumes begins with the epoch that it was in.
        self._next = int(state.epoch or 0)

    def on_epoch_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.data.set_epoch(self._next)
        self._next += 1

    def _state(self) -> dict[str, Any]:
        return {"data": self.data}
