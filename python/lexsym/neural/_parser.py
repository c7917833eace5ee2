"""Training, running and storing a parser."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

import torch
from tqdm.auto import tqdm

from .._files import StrPath, inputs_of
from ..errors import UsageError
from . import _loop
from ._batches import Batches, chunks
from ._lstm import Lstm
from ._network import Network
from ._permutation import Permutation
from ._settings import LSTMS, Settings
from ._tokens import Pair, tokens
from ._trained import Trained

Rows = Iterable[Sequence[str]]
_LONGEST_MEASURED = 100


class Parser(Trained):
    """A trained model from sources to targets. Make one with `train` or `load`."""

    _kind = "parser"
    _network: Network
    _longest: int

    @classmethod
    def train(
        cls,
        pairs: Rows | Callable[[int], Rows],
        *,
        settings: Settings | None = None,
        checkpoint: StrPath | None = None,
    ) -> Self:
        """Trains on `pairs`, or on `pairs(epoch)`, which may differ from one epoch to the next.

        The `checkpoint` file is written every minute. If it exists, training goes on from it.
        """
        settings = settings or Settings()
        first = as_pairs(pairs(0) if callable(pairs) else pairs)

        def epochs(epoch: int) -> list[Pair]:
            return as_pairs(pairs(epoch)) if epoch and callable(pairs) else first

        batches = Batches(epochs, _size, settings.batch, settings.seed)
        resumable = _loop.resumable(checkpoint, settings, first)
        device = _loop.device_named(settings.device)
        # Later epochs of online augmentation may hold words that the first lacks.
        seen = first + epochs(1) if callable(pairs) else first
        with _loop.seeded(settings.seed, device):
            network = _untrained(settings, seen).to(device)
            _loop.train(network, lambda number: network.loss(batches[number]), settings, resumable)
        longest = sorted((target for _, target in seen), key=len)[-_LONGEST_MEASURED:]
        parser = cls.__new__(cls)
        parser.settings, parser._network, parser._inputs = settings, network, inputs_of(pairs)
        parser._longest = max(map(network.length, longest))
        return parser

    def parse(self, sources: Iterable[str], *, limit: int | None = None) -> list[str | None]:
        """The target of each source, by greedy decoding.

        It is `None` if it has not ended after `limit` tokens: by default, three times the most in
        training.
        """
        if isinstance(sources, str):
            raise TypeError("`sources` must be a list of texts, not one text")
        return self._generate(list(sources), limit)

    def accuracy(self, pairs: Rows) -> float:
        """The share of targets that it gives exactly, but for the spaces around punctuation."""
        right = self._matches(as_pairs(pairs))
        if not right:
            raise UsageError("there are no pairs to score")
        return sum(right) / len(right)

    def _stored(self) -> dict[str, object]:
        parts = {"blueprint": self._network.blueprint(), "longest": self._longest}
        return super()._stored() | parts

    def _build(self, settings: dict[str, Any], stored: dict[str, Any]) -> None:
        self.settings, self._longest = Settings(**settings), stored["longest"]
        if self.settings.model in LSTMS:
            self._network = Lstm(self.settings, stored["blueprint"])
        else:
            from ._pretrained import Pretrained

            self._network = Pretrained.from_blueprint(stored["blueprint"])
        self._network.to(_loop.device_named(self.settings.device)).eval()

    def _matches(self, pairs: Sequence[Pair]) -> list[bool]:
        # A right output is at most this long, even if it spells its spaces out.
        limit = 2 * max((self._network.length(target) for _, target in pairs), default=0)
        outputs = self._generate([source for source, _ in pairs], limit)
        return [is_same(output, target) for output, (_, target) in zip(outputs, pairs, strict=True)]

    def _generate(
        self,
        sources: list[str],
        limit: int | None = None,
        temperature: float = 0.0,
        permutations: Sequence[Permutation] | None = None,
    ) -> list[str | None]:
        by_length = sorted(range(len(sources)), key=lambda row: len(sources[row]))
        batches = chunks(by_length, 256 if self.settings.model in LSTMS else 32)
        outputs: dict[int, str | None] = {}
        with torch.no_grad():
            for rows in tqdm(batches, leave=False, disable=None, delay=1):
                written = self._network.generate(
                    [sources[row] for row in rows],
                    3 * self._longest if limit is None else limit,
                    temperature,
                    permutations and [permutations[row] for row in rows],
                )
                outputs.update(zip(rows, written, strict=True))
        return [outputs[row] for row in range(len(sources))]


def is_same(output: str | None, target: str) -> bool:
    return output is not None and tokens(output) == tokens(target)


def as_pairs(rows: Rows) -> list[Pair]:
    pairs = []
    for number, row in enumerate(rows):
        match row:
            case (str(source), str(target)):
                pairs.append((source, target))
            case _:
                raise UsageError(f"example {number} is not a source and a target: {row!r:.200}")
    return pairs


def _size(pair: Pair) -> int:
    return len(pair[0]) + len(pair[1])


def _untrained(settings: Settings, pairs: Sequence[Pair]) -> Network:
    if settings.model in LSTMS:
        return Lstm.untrained(settings, pairs)
    # transformers takes seconds to import.
    from ._pretrained import Pretrained

    return Pretrained.untrained(settings.model, pairs)
