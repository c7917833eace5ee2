"""Training, running and storing a slot tagger."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

import torch

from .._data import Data, as_dataset
from .._files import StrPath, inputs_of
from . import _encoders, _loop
from ._batches import Batches, chunks
from ._settings import Settings
from ._tokens import token_spans
from ._trained import Trained

Slot = tuple[int, int, str]
Sentence = tuple[str, Sequence[Slot]]
_IGNORED = -100


class _Network(torch.nn.Module):
    """Tag 0 is outside any slot. Then each label has one for a first token, and one for the others."""

    def __init__(self, reader: _encoders.TokenEncoder, labels: list[str]) -> None:
        super().__init__()
        # Saved weights have this attribute's name.
        self.reader, self.labels = reader, labels
        self.output = torch.nn.Linear(reader.width, 1 + 2 * len(labels))

    def loss(self, sentences: Sequence[Sentence]) -> torch.Tensor:
        scores = self.output(self.reader([text for text, _ in sentences])).float()
        rows = [self._tags(*sentence) for sentence in sentences]
        wanted = [row + [_IGNORED] * (scores.shape[1] - len(row)) for row in rows]
        tags = torch.tensor(wanted, device=scores.device)
        return torch.nn.functional.cross_entropy(scores.flatten(0, 1), tags.flatten())

    def slots(self, texts: Sequence[str]) -> list[list[Slot]]:
        best = self.output(self.reader(texts)).argmax(2).tolist()
        return [self._slots(text, tags) for text, tags in zip(texts, best, strict=True)]

    def _tags(self, text: str, slots: Sequence[Slot]) -> list[int]:
        spans = token_spans(text)
        tags = [0] * len(spans)
        for start, end, label in slots:
            inside = [at for at, (first, last) in enumerate(spans) if first < end and start < last]
            for at in inside:
                is_known = label in self.labels
                tags[at] = (
                    2 * self.labels.index(label) + 1 + (at > inside[0]) if is_known else _IGNORED
                )
        return tags

    def _slots(self, text: str, tags: list[int]) -> list[Slot]:
        """As in CoNLL's scorer, an inner tag that follows no tag of its label starts a slot."""
        slots: list[Slot] = []
        before = None
        for (start, end), tag in zip(token_spans(text), tags, strict=False):
            label = self.labels[(tag - 1) // 2] if tag else None
            if label is not None:
                goes_on = tag % 2 == 0 and label == before
                slots.append((slots.pop()[0] if goes_on else start, end, label))
            before = label
        return slots


class Tagger(Trained):
    """A trained model that finds the slots of a sentence. Make one with `train` or `load`."""

    _kind = "tagger"
    _network: _Network

    @classmethod
    def train(
        cls,
        examples: Data | Callable[[int], Data],
        *,
        settings: Settings | None = None,
        checkpoint: StrPath | None = None,
    ) -> Self:
        """Trains on examples that have slots, or on `examples(epoch)`.

        The model is an LSTM, or a Hugging Face encoder. The `checkpoint` is as a parser's.
        """
        if callable(examples):
            return cls._train(lambda epoch: sentences_of(examples(epoch)), settings, checkpoint)
        data = as_dataset(examples)
        sentences = sentences_of(data)
        tagger = cls._train(lambda _: sentences, settings, checkpoint)
        tagger._inputs = inputs_of(data)
        return tagger

    @classmethod
    def _train(
        cls,
        epochs: Callable[[int], Sequence[Sentence]],
        settings: Settings | None,
        checkpoint: StrPath | None,
    ) -> Self:
        settings = settings or Settings(model="lstm")
        # Later epochs of online augmentation may hold words that the first lacks.
        seen = [*epochs(0), *epochs(1)]
        batches = Batches(epochs, lambda it: len(it[0]), settings.batch, settings.seed)
        labels = sorted({label for _, slots in seen for _, _, label in slots})
        resumable = _loop.resumable(checkpoint, settings, seen)
        device = _loop.device_named(settings.device)
        with _loop.seeded(settings.seed, device):
            reader = _encoders.untrained(settings, (text for text, _ in seen))
            network = _Network(reader, labels).to(device)
            _loop.train(network, lambda number: network.loss(batches[number]), settings, resumable)
        tagger = cls.__new__(cls)
        tagger.settings, tagger._network = settings, network
        return tagger

    def tag(self, sources: Iterable[str]) -> list[list[Slot]]:
        """Where each slot of each source starts and ends, and its label."""
        if isinstance(sources, str):
            raise TypeError("`sources` must be a list of texts, not one text")
        with torch.no_grad():
            return [it for texts in chunks(list(sources), 32) for it in self._network.slots(texts)]

    def f1(self, examples: Data) -> float:
        """The F1 of whole slots with their labels, from 0 to 1."""
        sentences = sentences_of(examples)
        return slot_f1(self.tag(text for text, _ in sentences), sentences)

    def _stored(self) -> dict[str, object]:
        parts = {"blueprint": self._network.reader.blueprint(), "labels": self._network.labels}
        return super()._stored() | parts

    def _build(self, settings: dict[str, Any], stored: dict[str, Any]) -> None:
        self.settings = Settings(**settings)
        reader = _encoders.from_blueprint(self.settings, stored["blueprint"])
        self._network = _Network(reader, stored["labels"])
        self._network.to(_loop.device_named(self.settings.device)).eval()


def sentences_of(examples: Data) -> list[Sentence]:
    data = as_dataset(examples)
    return [(texts[0], slots) for texts, slots in zip(data, data.slots(), strict=True)]


def slot_f1(found: Sequence[Sequence[Slot]], sentences: Sequence[Sentence]) -> float:
    pairs = [(set(own), set(slots)) for own, (_, slots) in zip(found, sentences, strict=True)]
    total = sum(len(own) + len(right) for own, right in pairs)
    return 2 * sum(len(own & right) for own, right in pairs) / total if total else 1.0
