"""The LexSym paper's transformer, which answers a question about a grid of codes."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

import torch
from torch import Tensor, nn

from .._files import StrPath, inputs_of
from ..errors import UsageError
from . import _loop
from ._batches import Batches, chunks
from ._settings import Settings
from ._tokens import tokens
from ._trained import Trained

Row = Sequence[str]
PAD, START, UNKNOWN = range(3)
_HEADS = 4


class _Network(nn.Module):
    def __init__(self, settings: Settings, blueprint: dict[str, Any]) -> None:
        super().__init__()
        width, side = settings.width, blueprint["side"]
        if width % _HEADS:
            raise UsageError(f"`width` must be a multiple of the {_HEADS} heads")
        self.words = nn.Embedding(UNKNOWN + 1 + len(blueprint["words"]), width)
        self.codes = nn.Embedding(UNKNOWN + 1 + len(blueprint["codes"]), width)
        self.positions, self.rows, self.columns = (
            nn.Parameter(0.1 * torch.randn(size, width))
            for size in (blueprint["longest"] + 1, side, side)
        )
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, _HEADS, 4 * width, settings.dropout, batch_first=True, norm_first=True
            )
            for _ in range(settings.layers)
        )
        self.output = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, len(blueprint["answers"]))
        )

    def forward(self, words: Tensor, codes: Tensor) -> Tensor:
        places = torch.arange(words.shape[1], device=words.device).clamp(
            max=len(self.positions) - 1
        )
        grid = (self.rows[:, None] + self.columns).flatten(0, 1)
        vectors = torch.cat(
            [self.words(words) + self.positions[places], self.codes(codes) + grid], 1
        )
        is_padding = torch.cat([words, codes], 1) == PAD
        for layer in self.layers:
            vectors = layer(vectors, src_key_padding_mask=is_padding)
        logits: Tensor = self.output(vectors[:, 0])
        return logits


class Answerer(Trained):
    """Its rows are a question, a square grid's codes with spaces between, and an answer.

    Make one with `train` or `load`.
    """

    _kind = "answerer"

    def _set_up(self, settings: Settings, blueprint: dict[str, Any]) -> None:
        self.settings, self._blueprint = settings, blueprint
        self._device = _loop.device_named(settings.device)
        self._words, self._codes = (
            {token: number for number, token in enumerate(blueprint[name], UNKNOWN + 1)}
            for name in ("words", "codes")
        )
        with _loop.seeded(settings.seed, self._device):
            self._network = _Network(settings, blueprint).to(self._device).eval()

    @classmethod
    def train(
        cls,
        rows: Sequence[Row] | Callable[[int], Sequence[Row]],
        *,
        settings: Settings | None = None,
        checkpoint: StrPath | None = None,
    ) -> Self:
        """Trains on `rows`, or on `rows(epoch)`, as a `Parser` does."""
        settings = settings or Settings(model="vqa", rate=0.002, dropout=0)
        epochs = rows if callable(rows) else lambda _: rows
        first = [tuple(row) for row in epochs(0)]
        if not first or any(len(row) != 3 for row in first):
            raise UsageError("there must be rows, each with a question, codes and an answer")
        questions, grids, answers = ({row[at] for row in first} for at in range(3))
        model = cls.__new__(cls)
        model._inputs = inputs_of(rows)
        model._set_up(
            settings,
            {
                "words": sorted({word for question in questions for word in tokens(question)}),
                "codes": sorted({code for grid in grids for code in grid.split()}),
                "answers": sorted(answers),
                "longest": max(len(tokens(question)) for question in questions),
                "side": round(len(first[0][1].split()) ** 0.5),
            },
        )
        batches = Batches(epochs, lambda row: len(row[0]), settings.batch, settings.seed)
        resumable = _loop.resumable(checkpoint, settings, first)
        with _loop.seeded(settings.seed, model._device):
            _loop.train(model._network, lambda at: model._loss(batches[at]), settings, resumable)
        return model

    @torch.no_grad()
    def answer(self, rows: Iterable[Row]) -> list[str]:
        """The answer to each question and its codes."""
        best = (self._logits(batch).argmax(1).tolist() for batch in chunks(list(rows), 256))
        return [self._blueprint["answers"][number] for numbers in best for number in numbers]

    def _stored(self) -> dict[str, object]:
        return super()._stored() | {"blueprint": self._blueprint}

    def _build(self, settings: dict[str, Any], stored: dict[str, Any]) -> None:
        self._set_up(Settings(**settings), stored["blueprint"])

    def _loss(self, rows: Sequence[Row]) -> Tensor:
        numbers = {answer: number for number, answer in enumerate(self._blueprint["answers"])}
        wanted = torch.tensor([numbers.get(row[2], -1) for row in rows], device=self._device)
        total = nn.functional.cross_entropy(
            self._logits(rows), wanted, ignore_index=-1, reduction="sum"
        )
        return total / len(rows)

    def _logits(self, rows: Sequence[Row]) -> Tensor:
        words = [[START, *(self._words.get(it, UNKNOWN) for it in tokens(row[0]))] for row in rows]
        codes = [[self._codes.get(code, UNKNOWN) for code in row[1].split()] for row in rows]
        side, longest = self._blueprint["side"], max(map(len, words))
        if wrong := {len(grid) for grid in codes} - {side * side}:
            raise UsageError(f"a row has {min(wrong)} codes, and the grid is {side} by {side}")
        words = [question + [PAD] * (longest - len(question)) for question in words]
        logits: Tensor = self._network(
            *(torch.tensor(it, device=self._device) for it in (words, codes))
        )
        return logits
