"""Whether a model respects a task's symmetries."""

import json
from collections.abc import Iterable
from typing import Any

from lexsym import _adapters, _lexsym
from lexsym._data import Data, as_dataset, rows_of
from lexsym._findings import Findings
from lexsym._lexicon import LexiconLike, as_lexicon


class Probe(Findings):
    """What a model made of pairs of sources. As a string, it is what `lexsym probe` prints.

    Its `figures` have the contexts and every broken pair.
    """

    def __init__(self) -> None:
        raise TypeError("use lexsym.probe()")

    def _hold(self, text: str, figures: dict[str, Any], html: str) -> None:
        super()._hold(text, figures, html)
        self.pairs: int = figures["pairs"]
        """The pairs that could be judged."""
        self.broken: int = figures["broken"]
        self.unknown: int = figures["unknown"]
        self.holds: bool | None = figures["holds"]
        """Whether few enough pairs broke. `None` if so, but most could not be judged."""
        self.words: dict[str, int] = {it["word"]: it["broken"] for it in figures["words"]}
        """The words to blame, the worst first, each with the broken pairs that it explains."""


def probe(
    data: Data | Iterable[str],
    model: _adapters.ModelLike,
    *,
    against: Data | None = None,
    lexicon: LexiconLike | None = None,
    count: int = 1000,
    seed: int = 0,
    batch: int = 32,
    max_broken: float = 0.0,
    show: int = 5,
) -> Probe:
    """Tests whether the model's answer to each swapped source is the swap of its answer.

    Args:
        data: Examples, or with `against` or `lexicon` just their sources.
        model: A function from a list of sources to their targets, or a `lexsym.neural.Parser`.
        against: Labelled examples to learn from, in place of `data`.
        lexicon: The symmetries. By default they are learned.
        count: The most pairs to draw.
        seed: Chooses the pairs.
        batch: The most sources in one call of the model.
        max_broken: The share of the pairs that may break.
        show: How many broken pairs the text and the page have.
    """
    adapter, lexicon = _adapters.ModelAdapter(model), as_lexicon(lexicon)
    trusted = None if against is None else as_dataset(against, lexicon)
    rows = as_dataset(data, lexicon, like=trusted)
    text, figures, html = _lexsym.probe(
        rows._rows,
        adapter,
        rows_of(trusted),
        lexicon._native if lexicon else None,
        rows._lines(),
        (count, seed, batch, max_broken, show),
    )
    result = Probe.__new__(Probe)
    result._hold(text, json.loads(figures), html)
    return result
