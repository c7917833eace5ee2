"""A trained parser as a filter."""

from collections.abc import Sequence
from typing import Any

import lexsym

from .._pickles import Pickled
from ._parser import Parser, as_pairs, is_same


class Agreement(Pickled):
    """A composition that removes each example whose target is not what the parser gives.

    A parser can be wrong, so it calls no example valid, and those that pass keep their label.
    """

    def __init__(self, parser: Parser) -> None:
        self._parser = parser

    def _state(self) -> dict[str, Any]:
        return {"parser": self._parser}

    def judge(self, examples: Sequence[Sequence[str]]) -> list[lexsym.Judgement]:
        pairs = as_pairs(examples)
        outputs = self._parser.parse(source for source, _ in pairs)
        return [
            lexsym.Judgement("unknown", cause="the parser agrees")
            if is_same(output, target)
            else lexsym.Judgement("invalid", cause="the parser disagrees", expected=output)
            for output, (_, target) in zip(outputs, pairs, strict=True)
        ]
