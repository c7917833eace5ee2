"""What a parser needs of its model."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import torch

from ._permutation import Permutation
from ._tokens import Pair


class Network(torch.nn.Module, ABC):
    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @abstractmethod
    def loss(self, pairs: Sequence[Pair]) -> torch.Tensor:
        """The mean negative log probability of the targets' tokens."""

    @abstractmethod
    def length(self, target: str) -> int:
        """The steps that it takes to write a target."""

    @abstractmethod
    def generate(
        self,
        sources: Sequence[str],
        limit: int,
        temperature: float = 0.0,
        permutations: Sequence[Permutation] | None = None,
    ) -> list[str | None]:
        """The target of each source, or `None` if it has not ended after `limit` steps."""

    @abstractmethod
    def blueprint(self) -> dict[str, Any]:
        """All but the weights, as plain data."""
