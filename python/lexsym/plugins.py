"""Python code as a composition, an aligner, a sequence model, a reorderer or a quantiser.

Each is an object that takes batches, and all but the last may be a function on one item. The
adapters give both one shape, for the engine and for `serve`, and check their answers.
"""

import math
import operator
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

from lexsym.data import Example
from lexsym.errors import PluginError, UsageError
from lexsym.lexicon import Lexicon, Path, Procedure

Verdict: TypeAlias = Literal["valid", "invalid", "unknown"]
BiSymbol: TypeAlias = tuple[str, str]
"""Words of a source, and the symbol that they are aligned with. Either may be empty."""
Links: TypeAlias = Iterable[tuple[int, int]]
"""The positions, from 0, of source tokens and of the target tokens that they account for."""


@dataclass(frozen=True, slots=True)
class Judgement:
    """Whether an example is correct. It is true only if it is valid."""

    verdict: Verdict
    cause: str | None = None
    """A few words that all rows with this kind of fault share."""
    detail: str | None = None
    """What is particular to this row."""
    expected: str | None = None
    """The text that should have stood in place of the example's."""

    def __post_init__(self) -> None:
        if self.verdict not in ("valid", "invalid", "unknown"):
            raise UsageError(f"a verdict is valid, invalid or unknown, and not {self.verdict!r}")

    def __bool__(self) -> bool:
        return self.verdict == "valid"


Answer: TypeAlias = bool | None | Judgement


class Composition(Protocol):
    def judge(self, examples: list[Example], /) -> Iterable[Answer]: ...


class Aligner(Protocol):
    def align(self, pairs: list[tuple[list[str], list[str]]], /) -> Iterable[Links]:
        """The pairs of tokens are also all that it has to learn from."""


class SequenceModel(Protocol):
    def fit(self, alphabet: list[str], sequences: list[list[int]], /) -> object:
        """`alphabet` has the words and symbol of each number, with a tab between. 0 is the end."""

    def predict(
        self, prefixes: list[list[int]], candidates: list[list[int]], /
    ) -> Iterable[Iterable[float]]:
        """For each prefix, the probability of each of its candidates."""


class Reorderer(Protocol):
    def fit(self, rows: list[list[BiSymbol]], targets: list[str], /) -> object: ...

    def reorder(self, rows: list[list[BiSymbol]], /) -> Iterable[str | None]: ...


class Picture(NamedTuple):
    width: int
    height: int
    rgb: bytes
    """Red, green and blue for each pixel, row by row from the top left."""

    def __repr__(self) -> str:
        return f"<Picture of {self.width} x {self.height}>"


class Quantiser(Protocol):
    """It may also have `fit(pictures)`, which first gets a sample of the pictures."""

    def encode(self, pictures: list[Picture], /) -> Iterable[Iterable[Iterable[int]]]:
        """Each picture's grid of codes, as rows. The grid may have any size."""

    def apply(self, pictures: list[Picture], maps: list[dict[int, int]], /) -> Iterable[Picture]:
        """Each picture with its map of codes applied, at its own size."""


CompositionLike: TypeAlias = Procedure | Path | Composition | Callable[[Example], Answer]
AlignerLike: TypeAlias = Aligner | Callable[[list[str], list[str]], Links]
SequenceModelLike: TypeAlias = (
    SequenceModel | Callable[[list[BiSymbol], list[BiSymbol | None]], Iterable[float]]
)
ReordererLike: TypeAlias = Reorderer | Callable[[list[BiSymbol]], str | None]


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
        spelled = (entry.rpartition("\t") for entry in alphabet[1:])
        self.spelled = [None, *((words.strip(), symbol) for words, _, symbol in spelled)]
        if self.needs_fit:
            self.plugin.fit(alphabet, sequences)

    def predict(self, prefixes: list[list[int]], candidates: list[list[int]]) -> list[list[float]]:
        if self.takes_batches:
            answers = self.plugin.predict(prefixes, candidates)
        else:
            answers = [
                self.plugin([self.spelled[it] for it in prefix], [self.spelled[it] for it in nexts])
                for prefix, nexts in zip(prefixes, candidates, strict=True)
            ]
        counts = map(len, candidates)
        return self._checked(
            answers, len(prefixes), lambda it: self._checked(it, next(counts), self._chance)
        )

    def _chance(self, answer: Any) -> float:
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
            width, height, rgb = answer
            return Picture(operator.index(width), operator.index(height), bytes(memoryview(rgb)))
        except (TypeError, ValueError):
            raise self._wrong(answer, "a Picture") from None


def _trimmed(rows: list[list[BiSymbol]]) -> list[list[BiSymbol]]:
    return [[(words.strip(), symbol) for words, symbol in row] for row in rows]


def positions(links: Links) -> list[tuple[int, int]]:
    pairs = [(operator.index(source), operator.index(target)) for source, target in links]
    if any(min(pair) < 0 for pair in pairs):
        raise UsageError("the positions in a link count from 0")
    return pairs


def opened(composition: CompositionLike | None) -> CompositionLike | None:
    """A path or a name as its procedure, and anything else as it is."""
    is_path = isinstance(composition, str | os.PathLike)
    return Procedure.read(composition) if is_path else composition  # type: ignore[arg-type]


def native_judge(composition: CompositionLike | None) -> object:
    composition = opened(composition)
    if isinstance(composition, Procedure):
        return composition._native
    return None if composition is None else CompositionAdapter(composition)


def layout_of(composition: CompositionLike | None) -> Lexicon | None:
    """The lexicon that says where an opened composition expects its fields."""
    return composition.lexicon if isinstance(composition, Procedure) else None
