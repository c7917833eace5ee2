"""An LSTM encoder and decoder with attention, over token ids."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

PAD = 0
Cells = tuple[Tensor, Tensor]
State = list[Cells]


class Memory(NamedTuple):
    """The encoded sources: a vector for each position, and what attention adds to its score."""

    vectors: Tensor
    mask: Tensor


class Recurrent(nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, width, batch_first=True)
        # An open forget gate makes counting, as of brackets, much quicker to learn.
        with torch.no_grad():
            self.lstm.get_parameter("bias_hh_l0")[width : 2 * width] += 1

    def forward(self, vectors: Tensor, state: Cells | None = None) -> tuple[Tensor, Cells]:
        # Most CPUs have no LSTM in half precision.
        with torch.autocast("cpu", enabled=False):
            hidden, after = self.lstm(vectors, state)
        return hidden, after


class Encoder(nn.Module):
    def __init__(self, vocabulary: int, width: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.embed = nn.Embedding(vocabulary, width)
        self.drop = nn.Dropout(dropout)
        sizes = (width - width // 2, width // 2)
        self.ahead, self.back = (
            nn.ModuleList(Recurrent(width, size) for _ in range(layers)) for size in sizes
        )

    def forward(self, sources: Tensor) -> Memory:
        is_token = sources != PAD
        # Mirroring each row keeps padding out of the backward LSTM. Packing does too, but is slow.
        positions = torch.arange(sources.shape[1], device=sources.device)
        mirror = torch.where(is_token, is_token.sum(1, keepdim=True) - 1 - positions, positions)

        def mirrored(vectors: Tensor) -> Tensor:
            return vectors.gather(1, mirror[..., None].expand_as(vectors))

        vectors = self.drop(self.embed(sources))
        for layer, (ahead, back) in enumerate(zip(self.ahead, self.back, strict=True)):
            both = [ahead(vectors)[0], mirrored(back(mirrored(vectors))[0])]
            vectors = self.drop(torch.cat(both, 2)) + (vectors if layer else 0)
        return Memory(vectors, torch.where(is_token, 0.0, -torch.inf)[:, None])


class DecoderLayer(nn.Module):
    """Each layer attends, and the next reads what it found. So a whole target trains in one pass."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.start = nn.Linear(width, width)
        self.recur = Recurrent(width, width)
        self.query = nn.Linear(width, width, bias=False)
        self.mix = nn.Linear(2 * width, width)
        self.drop = nn.Dropout(dropout)

    def first_state(self, memory: Memory) -> Cells:
        cell = self.start(memory.vectors[:, 0])[None].float()
        return cell.tanh(), cell

    def forward(
        self, vectors: Tensor, state: Cells, memory: Memory
    ) -> tuple[Tensor, Cells, Tensor]:
        hidden, state = self.recur(vectors, state)
        scores = self.query(hidden) @ memory.vectors.transpose(1, 2)
        attention = (scores.float() * (2 / hidden.shape[2] ** 0.5) + memory.mask).softmax(2)
        found = self.mix(torch.cat([hidden, attention @ memory.vectors], 2))
        return vectors + self.drop(found), state, attention


class Step(NamedTuple):
    logits: Tensor
    copying: Tensor
    """The logit of taking the token from the source."""
    attention: Tensor
    state: State


class Decoder(nn.Module):
    def __init__(self, vocabulary: int, width: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.embed = nn.Embedding(vocabulary, width)
        self.drop = nn.Dropout(dropout)
        self.layers = nn.ModuleList(DecoderLayer(width, dropout) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        self.output = nn.Linear(width, vocabulary)
        self.gate = nn.Linear(width, 1)

    def forward(self, previous: Tensor, state: State | None, memory: Memory) -> Step:
        vectors, states = self.drop(self.embed(previous)), []
        for number, layer in enumerate(self.layers):
            assert isinstance(layer, DecoderLayer)
            before = state[number] if state else layer.first_state(memory)
            vectors, after, attention = layer(vectors, before, memory)
            states.append(after)
        vectors = self.norm(vectors)
        return Step(self.output(vectors).float(), self.gate(vectors).float(), attention, states)
