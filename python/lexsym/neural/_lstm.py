"""The attention LSTM as a parser: plain, with copying, or copying through a lexicon."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any, Self

import torch
from torch import Tensor

import lexsym

from ._attention import PAD, Decoder, Encoder, Memory, State, Step
from ._network import Network
from ._permutation import Permutation
from ._settings import Settings
from ._tokens import Pair, Spacing, tokens

EDGE, UNKNOWN = 1, 2
_RESERVED = ["<pad>", "<edge>", "<unknown>"]
_ROWS_FOR_SPACING = 2000


def _vocabulary(texts: Iterable[str]) -> list[str]:
    return [*_RESERVED, *sorted({token for text in texts for token in tokens(text)})]


def _meanings(pairs: Sequence[Pair]) -> dict[str, str]:
    """The learned lexicon's entries that take one token to one token."""
    learned = lexsym.induce(pairs)
    meanings = {}
    for word in _vocabulary(source for source, _ in pairs):
        symbols = [token for meaning in learned.meanings(word) for token in tokens(meaning)]
        if len(symbols) == 1:
            meanings[word] = symbols[0]
    return meanings


class Lstm(Network):
    def __init__(self, settings: Settings, blueprint: dict[str, Any]) -> None:
        super().__init__()
        self._blueprint = blueprint
        self._sources = {token: number for number, token in enumerate(blueprint["sources"])}
        self._targets = {token: number for number, token in enumerate(blueprint["targets"])}
        self._meanings: dict[str, str] | None = blueprint["meanings"]
        self._spacing = Spacing(**blueprint["spacing"])
        shape = (max(settings.width, 2), settings.layers, settings.dropout)
        self.encoder = Encoder(len(self._sources), *shape)
        self.decoder = Decoder(len(self._targets), *shape)

    @classmethod
    def untrained(cls, settings: Settings, pairs: Sequence[Pair]) -> Self:
        sources, targets = zip(*pairs, strict=True)
        copying: dict[str, str] | None = None
        if settings.model != "lstm":
            copying = _meanings(pairs) if settings.model == "lexlstm" else {}
        spacing = Spacing.learn(targets[:: len(targets) // _ROWS_FOR_SPACING + 1])
        vocabularies = {"sources": _vocabulary(sources), "targets": _vocabulary(targets)}
        return cls(settings, vocabularies | {"meanings": copying, "spacing": asdict(spacing)})

    def blueprint(self) -> dict[str, Any]:
        return self._blueprint

    def length(self, target: str) -> int:
        return len(tokens(target)) + 1

    def loss(self, pairs: Sequence[Pair]) -> Tensor:
        memory, copies, new = self._encode([source for source, _ in pairs])
        targets = self._padded(
            [self._targets.get(token) or new.get(token, UNKNOWN) for token in tokens(target)]
            for _, target in pairs
        )
        wanted = targets[:, 1:, None]
        step = self.decoder(self._known(targets[:, :-1]), None, memory)
        scores = step.logits.log_softmax(2).gather(2, self._known(wanted))
        if copies is not None:
            copied = (step.attention * (copies[:, None] == wanted)).sum(2, keepdim=True)
            gate = torch.nn.functional.logsigmoid
            scores = torch.logaddexp(
                gate(-step.copying) + scores, gate(step.copying) + (copied + 1e-20).log()
            )
        is_token = wanted != PAD
        loss: Tensor = -(scores * is_token).sum() / is_token.sum()
        return loss

    def generate(
        self,
        sources: Sequence[str],
        limit: int,
        temperature: float = 0.0,
        permutations: Sequence[Permutation] | None = None,
    ) -> list[str | None]:
        memory, copies, new = self._encode(sources)
        names = [*self._targets, *new]
        texts = [""] * len(_RESERVED) + [f"{name} " for name in names[len(_RESERVED) :]]
        written: list[list[str]] = [[] for _ in sources]
        results: list[str | None] = [None] * len(sources)
        rows = list(range(len(sources)))
        last = torch.full((len(sources),), EDGE, device=self.device)
        state: State | None = None
        for _ in range(limit):
            step = self.decoder(self._known(last)[:, None], state, memory)
            probabilities = _probabilities(step, copies, len(names))
            if permutations:
                choices = (
                    permutations[row].choose(scores, texts.__getitem__, EDGE)
                    for row, scores in zip(rows, probabilities.cpu(), strict=True)
                )
                last = torch.tensor([choice or PAD for choice in choices], device=self.device)
            elif temperature:
                last = (probabilities.log() / temperature).softmax(1).multinomial(1)[:, 0]
            else:
                last = probabilities.argmax(1)
            for row, token in zip(rows, last.tolist(), strict=True):
                if token == EDGE:
                    results[row] = self._spacing.join(written[row])
                written[row].append(names[token])
            state = step.state
            going = (last > EDGE).nonzero()[:, 0]
            if len(going) == 0:
                break
            if len(going) < len(rows):
                rows, last = [rows[at] for at in going.tolist()], last[going]
                state = [(hidden[:, going], cell[:, going]) for hidden, cell in state]
                memory = Memory(memory.vectors[going], memory.mask[going])
                copies = None if copies is None else copies[going]
        return results

    def _encode(self, sources: Sequence[str]) -> tuple[Memory, Tensor | None, dict[str, int]]:
        """The encoded sources, what a copy of each position gives, and numbers for new tokens."""
        rows = [tokens(source) for source in sources]
        numbers = self._padded([self._sources.get(word, UNKNOWN) for word in row] for row in rows)
        new: dict[str, int] = {}
        if (lexicon := self._meanings) is None:
            return self.encoder(numbers), None, new

        def copy(word: str) -> int:
            token = lexicon.get(word, word)
            return self._targets.get(token) or new.setdefault(token, len(self._targets) + len(new))

        return self.encoder(numbers), self._padded(list(map(copy, row)) for row in rows), new

    def _padded(self, rows: Iterable[list[int]]) -> Tensor:
        edged = [[EDGE, *row, EDGE] for row in rows]
        width = max(map(len, edged))
        return torch.tensor([row + [PAD] * (width - len(row)) for row in edged], device=self.device)

    def _known(self, numbers: Tensor) -> Tensor:
        return numbers.masked_fill(numbers >= len(self._targets), UNKNOWN)


def _probabilities(step: Step, copies: Tensor | None, vocabulary: int) -> Tensor:
    probabilities = step.logits[:, 0].softmax(1)
    if copies is not None:
        gate = step.copying[:, 0].sigmoid()
        probabilities = torch.nn.functional.pad(
            probabilities * (1 - gate), (0, vocabulary - probabilities.shape[1])
        )
        probabilities = probabilities.scatter_add(1, copies, step.attention[:, 0] * gate)
    probabilities[:, [PAD, UNKNOWN]] = 0
    return probabilities
