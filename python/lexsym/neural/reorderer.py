"""ARCHER's encoder-decoder reorderer."""

from collections.abc import Sequence

from .parser import Parser
from .permutation import Permutation
from .settings import Settings
from .storage import StrPath
from .tokens import is_word, tokens

BiSymbols = Sequence[Sequence[str]]


class Reorderer:
    """Translates a row's symbols, which are in the order of its words, into a target.

    It may add, change and drop symbols, unless it is `constrained` to permute them.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        constrained: bool = False,
        checkpoint: StrPath | None = None,
    ) -> None:
        self._settings = settings or Settings(model="lstm-copy")
        self._constrained, self._checkpoint = constrained, checkpoint
        self._parser: Parser | None = None
        self._free: set[str] = set()

    def fit(self, rows: Sequence[BiSymbols], targets: Sequence[str]) -> None:
        sources = list(map(_symbols, rows))
        given = {token for source in sources for token in tokens(source) if is_word(token)}
        self._free = {token for target in targets for token in tokens(target)} - given
        pairs = zip(sources, targets, strict=True)
        self._parser = Parser.train(pairs, self._settings, checkpoint=self._checkpoint)

    def reorder(self, rows: Sequence[BiSymbols]) -> list[str | None]:
        if self._parser is None:
            raise ValueError("the reorderer has not been fitted")
        # Many sentences share their symbols.
        sources = list(dict.fromkeys(map(_symbols, rows)))
        permutations = [Permutation(tokens(source), self._free) for source in sources]
        targets = self._parser._write(
            sources, permutations=permutations if self._constrained else None
        )
        target_of = dict(zip(sources, targets, strict=True))
        return [target_of[_symbols(row)] for row in rows]


def _symbols(row: BiSymbols) -> str:
    return " ".join(symbol for _, symbol in row if symbol)
