"""Measuring new examples, from any tool."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, TypeGuard

from lexsym import _adapters, _lexsym
from lexsym._data import Data, as_dataset
from lexsym._findings import Findings
from lexsym._lexicon import LexiconLike, as_lexicon
from lexsym.errors import UsageError


class Report(Findings):
    """Novelty, diversity, coverage and correctness. As a string, it is what the command prints."""

    def __init__(self) -> None:
        raise TypeError("use lexsym.report()")


def _is_named_sets(examples: object) -> TypeGuard[Mapping[str, Data]]:
    """The other kind of dictionary is one table, with a list of texts for each column."""

    def is_column(value: object) -> bool:
        return isinstance(value, list) and bool(value) and isinstance(value[0], str)

    return isinstance(examples, Mapping) and not any(map(is_column, examples.values()))


def report(
    examples: Data | Mapping[str, Data],
    *,
    against: Data,
    test: Data | None = None,
    categories: Sequence[str] | None = None,
    composition: _adapters.CompositionLike | None = None,
    lexicon: LexiconLike | None = None,
    diversity_rows: int = 1000,
    show: int = 5,
    seed: int = 0,
) -> Report:
    """Compares new examples with the training set. Several sets, by name, stand side by side.

    Args:
        against: The training set.
        test: Held-out examples, whose coverage is measured.
        categories: That of each test example. By default, a column of its file that looks like it.
        composition: Decides which examples are correct.
        lexicon: The word types. By default they are learned from the training set.
        diversity_rows: The most rows of each set whose diversity is measured.
        show: How many rows of each set are shown.
        seed: Chooses those rows.
    """
    composition, lexicon = _adapters.as_composition(composition), as_lexicon(lexicon)
    layouts = lexicon, _adapters.layout_of(composition)
    train = as_dataset(against, *layouts)
    named: Mapping[str, Any] = examples if _is_named_sets(examples) else {"new": examples}
    outputs = [(name, as_dataset(it, *layouts, like=train)) for name, it in named.items()]
    held = None
    if test is not None:
        test = as_dataset(test, *layouts, like=train)
        kinds = test._categories() if categories is None else list(categories)
        held = test._rows, test._held_out(train._rows), kinds
    elif categories is not None:
        raise UsageError("categories are those of a test set: add test=")
    text, figures, html = _lexsym.report(
        [(name, data._rows) for name, data in outputs],
        train._rows,
        held,
        _adapters.native_judge(composition),
        lexicon._native if lexicon else None,
        (diversity_rows, show, seed),
    )
    result = Report.__new__(Report)
    result._hold(text, json.loads(figures), html)
    return result
