"""Encoders that give a vector for each word of a sentence."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch import Tensor

from ..errors import UsageError
from ._attention import PAD, Encoder
from ._settings import LSTMS, Settings
from ._tokens import token_spans

_UNKNOWN = 1


class TokenEncoder(torch.nn.Module, ABC):
    width: int

    @abstractmethod
    def forward(self, texts: Sequence[str]) -> Tensor:
        """For each text and each of its tokens, a vector. Shorter texts are padded."""

    @abstractmethod
    def blueprint(self) -> dict[str, Any]:
        """All but the weights, as plain data."""


class LstmTokenEncoder(TokenEncoder):
    def __init__(self, settings: Settings, words: list[str]) -> None:
        super().__init__()
        self.width, self._words = max(settings.width, 2), words
        self._numbers = {word: number for number, word in enumerate(words, _UNKNOWN + 1)}
        self._dropout = settings.dropout
        self.encoder = Encoder(len(words) + 2, self.width, settings.layers, settings.dropout)

    def forward(self, texts: Sequence[str]) -> Tensor:
        rows = [[self._numbers.get(word, _UNKNOWN) for word in _words(text)] for text in texts]
        width = max(1, *map(len, rows))
        device = self.encoder.embed.weight.device
        numbers = torch.tensor([row + [PAD] * (width - len(row)) for row in rows], device=device)
        if self.training:
            # Otherwise nothing would teach it what to do with a new word.
            is_hidden = (torch.rand_like(numbers, dtype=torch.float) < self._dropout) & (
                numbers != PAD
            )
            numbers = numbers.masked_fill(is_hidden, _UNKNOWN)
        vectors: Tensor = self.encoder(numbers).vectors
        return vectors

    def blueprint(self) -> dict[str, Any]:
        return {"words": self._words}


class PretrainedTokenEncoder(TokenEncoder):
    """A token's vector is that of its first piece."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        super().__init__()
        self.model, self._tokenizer, self.width = model.float(), tokenizer, model.config.hidden_size

    def forward(self, texts: Sequence[str]) -> Tensor:
        pieces = self._tokenizer(list(texts), padding=True, return_tensors="pt")
        if (count := pieces.input_ids.shape[1]) > self._tokenizer.model_max_length:
            most = self._tokenizer.model_max_length
            raise UsageError(f"a text has {count} pieces, and the model takes {most}")
        firsts = [
            [pieces.char_to_token(row, start) or 0 for start, _ in token_spans(text)]
            for row, text in enumerate(texts)
        ]
        width, device = max(1, *map(len, firsts)), self.model.device
        places = torch.tensor([row + [0] * (width - len(row)) for row in firsts], device=device)
        vectors: Tensor = self.model(**pieces.to(device)).last_hidden_state
        return vectors.gather(1, places[..., None].expand(-1, -1, self.width))

    def blueprint(self) -> dict[str, Any]:
        from . import _hub

        return _hub.files_of(self.model, self._tokenizer)


def untrained(settings: Settings, texts: Iterable[str]) -> TokenEncoder:
    if settings.model in LSTMS:
        return LstmTokenEncoder(settings, sorted({word for text in texts for word in _words(text)}))
    # transformers takes seconds to import.
    import transformers

    from . import _hub

    return PretrainedTokenEncoder(*_hub.download(settings.model, transformers.AutoModel, "encoder"))


def from_blueprint(settings: Settings, blueprint: dict[str, Any]) -> TokenEncoder:
    if settings.model in LSTMS:
        return LstmTokenEncoder(settings, blueprint["words"])
    import transformers

    from . import _hub

    return PretrainedTokenEncoder(*_hub.rebuild(blueprint, transformers.AutoModel))


def _words(text: str) -> list[str]:
    return [text[start:end].lower() for start, end in token_spans(text)]
