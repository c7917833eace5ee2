"""Python code as a composition, an aligner, a sequence model, a reorderer, a quantiser or a model.

Each is an object that takes batches. The first four may be a function on one item, and a model may
be a function on a batch.
"""

from collections.abc import Iterable
from typing import Protocol, TypeAlias

from lexsym._data import Example
from lexsym._judgement import Judgement, Verdict
from lexsym._picture import Picture

__all__ = [
    "Aligner",
    "Answer",
    "BiSymbol",
    "Composition",
    "Links",
    "Model",
    "Quantiser",
    "Reorderer",
    "SequenceModel",
    "Verdict",
]

BiSymbol: TypeAlias = tuple[str, str]
"""Words of a source, and the symbol that they are aligned with. Either may be empty."""
Links: TypeAlias = Iterable[tuple[int, int]]
"""The positions, from 0, of source tokens and of the target tokens that they account for."""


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


class Model(Protocol):
    def parse(self, sources: list[str], /) -> Iterable[str | None]:
        """The target of each source. `None` counts as an empty one."""


class Quantiser(Protocol):
    """It may also have `fit(pictures)`, which first gets a sample of the pictures."""

    def encode(self, pictures: list[Picture], /) -> Iterable[Iterable[Iterable[int]]]:
        """Each picture's grid of codes, as rows. The grid may have any size."""

    def apply(self, pictures: list[Picture], maps: list[dict[int, int]], /) -> Iterable[Picture]:
        """Each picture with its map of codes applied, at its own size."""
