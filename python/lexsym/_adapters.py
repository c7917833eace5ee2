"""Plugins, whether functions or objects, behind one batched interface that checks their answers."""

import math
import operator
import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

from lexsym._data import Example
from lexsym._files import StrPath
from lexsym._judgement import Judgement
from lexsym._lexicon import Lexicon, Procedure
from lexsym._picture import Picture
from lexsym.errors import PluginError, UsageError
from lexsym.plugins import (
    Aligner,
    Answer,
    BiSymbol,
    Composition,
    Links,
    Model,
    Reorderer,
    SequenceModel,
)

CompositionLike: TypeAlias = Procedure | StrPath | Composition | Callable[[Example], Answer]
AlignerLike: TypeAlias = Aligner | Callable[[list[str], list[str]], Links]
SequenceModelLike: TypeAlias = (
    SequenceModel | Callable[[list[BiSymbol], list[BiSymbol | None]], Iterable[float]]
)
ReordererLike: TypeAlias = Reorderer | Callable[[list[BiSymbol]], str | None]
ModelLike: TypeAlias = Model | Callable[[list[str]], Iterable[str | None]]


class _Adapter:
    role: str
    method: str

    def __init__(self, plugin: Any, *, is_fitted: bool = False) -> None:
        self.plugin = plugin
        self.takes_batches = hasattr(plugin, self.method)
        self.needs_fit = self.takes_batches and hasattr(plugin, "fit") and not is_fitted
        if not (self.takes_batches or callable(plugin)):
            kind = type(plugin).__name__
            raise TypeError(f"the {self.role} must be callable or have `{self.method}`: {kind}")

    def _checked(self, answers: Any, count: int, convert: Callable[[Any], Any]) -> list[Any]:
        if not isinstance(answers, Iterable):
            raise PluginError(f"the {self.role} gave {answers!r:.80} in place of a list")
        answers = list(answers)
        if len(answers) != count:
            raise PluginError(f"the {self.role} gave {len(answers)} answers in place of {count}")
        return [convert(answer) for answer in answers]

    def _wrong(self, answer: object, wanted: str) -> PluginError:
        return PluginError(f"the {self.role} gave {answer!r:.80}, which is not {wanted}")


class CompositionAdapter(_Adapter):
    role, method = "composition", "judge"

    def judge(self, texts: Iterable[Sequence[str]]) -> list[tuple[str | None, ...]]:
        examples, plugin = [tuple(row) for row in texts], self.plugin
        answers = plugin.judge(examples) if self.takes_batches else [plugin(it) for it in examples]
        return self._checked(answers, len(examples), self._answer)

    def _answer(self, answer: Any) -> tuple[str | None, ...]:
        if isinstance(answer, Judgement):
            return answer.verdict, answer.cause, answer.detail, answer.expected
        if answer is None:
            return "unknown", None, None, None
        # Equality also admits the truth values of NumPy and PyTorch.
        if answer not in (True, False):
            raise self._wrong(answer, "True, False, None or a Judgement")
        return "valid" if answer else "invalid", None, None, None


class AlignerAdapter(_Adapter):
    role, method = "aligner", "align"

    def align(self, tokens: Iterable[Sequence[list[str]]]) -> list[list[tuple[int, int]]]:
        pairs, plugin = [(source, target) for source, target in tokens], self.plugin
        answers = plugin.align(pairs) if self.takes_batches else [plugin(*pair) for pair in pairs]
        return self._checked(answers, len(pairs), self._links)

    def _links(self, answer: Any) -> list[tuple[int, int]]:
        given = list(answer) if isinstance(answer, Iterable) else answer
        try:
            return positions(given)
        except (TypeError, ValueError):
            raise self._wrong(given, "a list of pairs of positions") from None


class SequenceModelAdapter(_Adapter):
    role, method = "sequence model", "predict"

    def fit(self, alphabet: list[str], sequences: list[list[int]]) -> None:
        parts = (entry.rpartition("\t") for entry in alphabet[1:])
        self.bi_symbols = [None, *((words.strip(), symbol) for words, _, symbol in parts)]
        if self.needs_fit:
            self.plugin.fit(alphabet, sequences)

    def predict(self, prefixes: list[list[int]], candidates: list[list[int]]) -> list[list[float]]:
        if self.takes_batches:
            answers = self.plugin.predict(prefixes, candidates)
        else:
            answers = [
                self.plugin(
                    [self.bi_symbols[it] for it in prefix], [self.bi_symbols[it] for it in nexts]
                )
                for prefix, nexts in zip(prefixes, candidates, strict=True)
            ]
        counts = map(len, candidates)
        return self._checked(
            answers, len(prefixes), lambda it: self._checked(it, next(counts), self._probability)
        )

    def _probability(self, answer: Any) -> float:
        if not (hasattr(answer, "__float__") and 0 <= float(answer) < math.inf):
            raise self._wrong(answer, "a probability")
        return float(answer)


class ReordererAdapter(_Adapter):
    role, method = "reorderer", "reorder"

    def fit(self, rows: list[list[BiSymbol]], targets: list[str]) -> None:
        if self.needs_fit:
            self.plugin.fit(_trimmed(rows), targets)

    def reorder(self, rows: list[list[BiSymbol]]) -> list[str | None]:
        rows, plugin = _trimmed(rows), self.plugin
        if not rows:
            return []
        answers = plugin.reorder(rows) if self.takes_batches else [plugin(row) for row in rows]
        return self._checked(answers, len(rows), self._target)

    def _target(self, answer: object) -> str | None:
        if answer is None or isinstance(answer, str):
            return answer
        raise self._wrong(answer, "a string or None")


class ModelAdapter(_Adapter):
    role, method = "model", "parse"

    def answer(self, sources: list[str]) -> list[str]:
        answers = self.plugin.parse(sources) if self.takes_batches else self.plugin(sources)
        if isinstance(answers, str):
            raise self._wrong(answers, "a list with a target for each source")
        return self._checked(answers, len(sources), self._target)

    def _target(self, answer: object) -> str:
        if answer is None or isinstance(answer, str):
            return answer or ""
        raise self._wrong(answer, "a string or None")


class QuantiserAdapter(_Adapter):
    role, method = "quantiser", "encode"

    def __init__(self, plugin: Any) -> None:
        if not (hasattr(plugin, "encode") and hasattr(plugin, "apply")):
            raise TypeError(f"a quantiser must have `encode` and `apply`: {type(plugin).__name__}")
        super().__init__(plugin)

    def fit(self, pictures: list[Picture]) -> None:
        if self.needs_fit:
            self.plugin.fit(pictures)

    def encode(self, pictures: list[Picture]) -> list[list[list[int]]]:
        return self._checked(self.plugin.encode(pictures), len(pictures), self._grid)

    def apply(self, pictures: list[Picture], maps: list[dict[int, int]]) -> list[Picture]:
        return self._checked(self.plugin.apply(pictures, maps), len(pictures), self._picture)

    def _grid(self, answer: Any) -> list[list[int]]:
        try:
            rows = [[operator.index(code) for code in row] for row in answer]
            if min(map(min, rows)) >= 0:
                return rows
        except (TypeError, ValueError):
            pass
        raise self._wrong(answer, "rows of codes, which count from 0")

    def _picture(self, answer: Any) -> Picture:
        try:
            width, height, rgb = answer.width, answer.height, answer.rgb
            return Picture(operator.index(width), operator.index(height), bytes(memoryview(rgb)))
        except (AttributeError, TypeError):
            raise self._wrong(answer, "a Picture") from None


def _trimmed(rows: list[list[BiSymbol]]) -> list[list[BiSymbol]]:
    return [[(words.strip(), symbol) for words, symbol in row] for row in rows]


def positions(links: Links) -> list[tuple[int, int]]:
    pairs = [(operator.index(source), operator.index(target)) for source, target in links]
    if any(min(pair) < 0 for pair in pairs):
        raise UsageError("the positions in a link count from 0")
    return pairs


def as_composition(composition: CompositionLike | None) -> CompositionLike | None:
    """A path or a name as its procedure, and anything else as it is."""
    is_path = isinstance(composition, str | os.PathLike)
    return Procedure.read(composition) if is_path else composition  # type: ignore[arg-type]


def native_judge(composition: CompositionLike | None) -> object:
    composition = as_composition(composition)
    if isinstance(composition, Procedure):
        return composition._native
    return None if composition is None else CompositionAdapter(composition)


def layout_of(composition: CompositionLike | None) -> Lexicon | None:
    """The lexicon that says where a procedure expects its fields."""
    return composition.lexicon if isinstance(composition, Procedure) else None
