"""New examples, with where each came from."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, SupportsIndex

from lexsym import _lexsym, _notebook
from lexsym.data import Dataset


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a new example came from."""

    parent: int | None
    """The index of the example that was changed, unless this one was built from nothing."""
    map: dict[str, str] | None
    """Each symbol that was replaced, and its replacement, if the method maps symbols."""
    trust: str
    """`checked`, `preserves-lexicon` or `sampled`."""

    @staticmethod
    def _of(parent: int | None, moves: list[tuple[str, str]] | None, trust: str) -> "Origin":
        return Origin(parent, None if moves is None else dict(moves), trust)


@dataclass(frozen=True)
class Summary:
    """What a run made and left out. As a string, it is what the command says."""

    made: int
    exhausted: bool
    """Whether the method can make no others."""
    excluded: int
    repeats: int
    filtered: dict[str, int]
    """The draws that the method's own filters removed, by filter."""
    refuted: dict[str, int]
    """The results that the composition refuted, by cause."""
    unknown: dict[str, int]
    """The new examples that it could not judge, by cause."""
    text: str

    def __str__(self) -> str:
        return self.text


class Generated(Dataset):
    """What `Augmenter.generate` made."""

    summary: Summary
    _run: _lexsym.Run

    @staticmethod
    def _of(run: _lexsym.Run) -> "Generated":
        made = Generated.__new__(Generated)
        made._hold(run.rows())
        made._run = run
        made.summary = Summary(*run.summary())
        return made

    @cached_property
    def origins(self) -> list[Origin]:
        return [Origin._of(*origin) for origin in self._run.origins()]

    @cached_property
    def trust(self) -> list[str]:
        """The label of each example."""
        return [origin.trust for origin in self.origins]

    def select(self, indices: Iterable[SupportsIndex]) -> "Generated":
        """These rows with their origins. The summary is still that of the whole run."""
        positions = [operator.index(index) for index in indices]
        part = Generated.__new__(Generated)
        part._hold(super().select(positions)._rows)
        part.origins = [self.origins[at] for at in positions]
        part.summary = self.summary
        return part

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "origins": self.origins, "_run": None}

    def _repr_html_(self) -> str:
        rows = ((*row, label) for row, label in zip(self, self.trust, strict=True))
        return _notebook.table(str(self.summary), (*self.fields, "trust"), rows, len(self))
