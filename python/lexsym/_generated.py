"""New examples, with where each came from."""

import dataclasses
import operator
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, SupportsIndex

from lexsym import _lexsym, _notebook
from lexsym._data import Dataset
from lexsym._files import Inputs
from lexsym._pickles import Pickled
from lexsym._tables import TableType


@dataclass(frozen=True, kw_only=True)
class Origin(Pickled):
    """Where a new example came from."""

    parent: int | None
    """The index of the example that was changed, unless this one was built from nothing."""
    map: dict[str, str] | None
    """Each symbol that was replaced, and its replacement, if the method maps symbols."""
    trust: str
    """`checked`, `preserves-lexicon` or `sampled`."""

    @staticmethod
    def _of(parent: int | None, moves: list[tuple[str, str]] | None, trust: str) -> "Origin":
        return Origin(parent=parent, map=None if moves is None else dict(moves), trust=trust)


@dataclass(frozen=True, kw_only=True)
class Summary(Pickled):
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

    def __init__(self) -> None:
        raise TypeError("use Augmenter.generate()")

    @staticmethod
    def _of(run: _lexsym.Run, inputs: Inputs, table_type: TableType) -> "Generated":
        made = Generated.__new__(Generated)
        made._hold(run.rows())
        made._run, made._inputs, made._type = run, inputs, table_type
        names = (field.name for field in dataclasses.fields(Summary))
        figures: dict[str, Any] = dict(zip(names, run.summary(), strict=True))
        made.summary = Summary(**figures)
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
        part.summary, part._inputs, part._type = self.summary, self._inputs, self._type
        return part

    def _state(self) -> dict[str, Any]:
        return super()._state() | {"origins": self.origins, "summary": self.summary}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        self.origins, self.summary = state["origins"], state["summary"]

    def _repr_html_(self) -> str:
        rows = ((*row, label) for row, label in zip(self, self.trust, strict=True))
        return _notebook.table(str(self.summary), (*self.fields, "trust"), rows, len(self))
