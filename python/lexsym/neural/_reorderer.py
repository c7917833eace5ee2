"""ARCHER's encoder-decoder reorderer."""

import os
from collections.abc import Sequence
from typing import Any

from .._files import StrPath
from .._pickles import Pickled
from ..errors import UsageError
from ._parser import Parser
from ._permutation import Permutation
from ._settings import Settings
from ._tokens import is_word, tokens

BiSymbols = Sequence[Sequence[str]]


class Reorderer(Pickled):
    """Translates a row's symbols, which are in the order of its words, into a target.

    It may add, change and drop symbols, unless it is `constrained` to permute them.
    """

    def __init__(
        self,
        *,
        settings: Settings | None = None,
        constrained: bool = False,
        checkpoint: StrPath | None = None,
    ) -> None:
        self._settings = settings or Settings()
        self._constrained, self._checkpoint = constrained, checkpoint
        self._parser: Parser | None = None
        self._free: set[str] = set()

    def fit(self, rows: Sequence[BiSymbols], targets: Sequence[str]) -> None:
        sources = list(map(_symbols, rows))
        given = {token for source in sources for token in tokens(source) if is_word(token)}
        self._free = {token for target in targets for token in tokens(target)} - given
        pairs = zip(sources, targets, strict=True)
        self._parser = Parser.train(pairs, settings=self._settings, checkpoint=self._checkpoint)

    def reorder(self, rows: Sequence[BiSymbols]) -> list[str | None]:
        if self._parser is None:
            raise UsageError("the reorderer has not been fitted")
        # Many sentences share their symbols.
        sources = list(dict.fromkeys(map(_symbols, rows)))
        permutations = [Permutation(tokens(source), self._free) for source in sources]
        targets = self._parser._generate(
            sources, permutations=permutations if self._constrained else None
        )
        target_of = dict(zip(sources, targets, strict=True))
        return [target_of[_symbols(row)] for row in rows]

    def _state(self) -> dict[str, Any]:
        checkpoint = self._checkpoint and os.fspath(self._checkpoint)
        options = {
            "settings": self._settings,
            "constrained": self._constrained,
            "checkpoint": checkpoint,
        }
        return {"options": options, "parser": self._parser, "free": sorted(self._free)}

    def _restore(self, state: dict[str, Any]) -> None:
        Reorderer.__init__(self, **state["options"])
        self._parser, self._free = state["parser"], set(state["free"])


def _symbols(row: BiSymbols) -> str:
    return " ".join(symbol for _, symbol in row if symbol)
