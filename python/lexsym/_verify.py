"""Judging examples, from any tool."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, cast, overload

from lexsym import _adapters, _lexsym, _notebook, _values
from lexsym._data import Data, Dataset, as_dataset, held_out, rows_of
from lexsym._files import StrPath, read_text
from lexsym._generated import Origin
from lexsym._judgement import Judgement, Verdict
from lexsym._lexicon import Lexicon, LexiconLike, as_lexicon
from lexsym._pickles import Pickled
from lexsym.errors import UsageError


class Verdicts(Pickled, Sequence[Judgement]):
    """A `Judgement` for each example. As a string, it is what `lexsym verify` prints."""

    def __init__(self) -> None:
        raise TypeError("use lexsym.verify()")

    def _hold(
        self, data: Dataset, judgements: list[Judgement], origins: dict[int, Origin], text: str
    ) -> None:
        self._data, self._judgements, self._text = data, judgements, text
        self.origins = origins
        """By index, how each row that is the image of a trusted one comes from it."""
        counts = Counter(judgement.verdict for judgement in judgements)
        self.valid, self.invalid, self.unknown = (
            counts["valid"],
            counts["invalid"],
            counts["unknown"],
        )

    def examples(self, verdict: Verdict) -> Dataset:
        """The examples that have this verdict."""
        wanted = Judgement(verdict).verdict
        return self._data.select(at for at, it in enumerate(self) if it.verdict == wanted)

    def _state(self) -> dict[str, Any]:
        parts = {"judgements": self._judgements, "origins": self.origins}
        return {"examples": self._data, **parts, "text": self._text}

    def _restore(self, state: dict[str, Any]) -> None:
        self._hold(state["examples"], state["judgements"], state["origins"], state["text"])

    def __len__(self) -> int:
        return len(self._judgements)

    @overload
    def __getitem__(self, index: int) -> Judgement: ...
    @overload
    def __getitem__(self, index: slice) -> list[Judgement]: ...
    def __getitem__(self, index: int | slice) -> Judgement | list[Judgement]:
        return self._judgements[index]

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        rows = (
            (at, verdict, it.cause, *self._data[at], it.expected or it.detail)
            for verdict in ("invalid", "unknown")
            for at, it in enumerate(self)
            if it.verdict == verdict
        )
        heads = ("index", "verdict", "cause", *self._data.fields, "expected, or detail")
        return _notebook.table(self._text.splitlines()[0], heads, rows, len(self) - self.valid)


def verify(
    examples: Data,
    *,
    composition: _adapters.CompositionLike | None = None,
    against: Data | None = None,
    lexicon: LexiconLike | None = None,
    invariants: StrPath | None = None,
    database: StrPath | None = None,
    values: _values.Values | None = None,
    test: Data | None = None,
    show: int = 3,
) -> Verdicts:
    """Says which examples are right, which are wrong and why, and which cannot be told.

    Args:
        composition: Decides each example.
        against: Trusted examples. An example that breaks one of their invariants is invalid.
            They also fill a grammar's open word classes.
        lexicon: An example is valid if a symmetry of this lexicon makes it of a trusted one.
        invariants: A spec of them, in place of those of `against`.
        database: Each query must run in it.
        values: Those that were added to `against` when the examples were made.
        test: Held-out examples. The text says which examples have a source of theirs.
        show: How many rows the text has for each cause.
    """
    composition, lexicon = _adapters.as_composition(composition), as_lexicon(lexicon)
    layouts = lexicon, _adapters.layout_of(composition)
    if values is not None and against is None:
        raise UsageError("values are added to trusted examples: add against=")
    spec = None if invariants is None else (read_text(invariants), os.fspath(invariants))
    trusted = None if against is None else as_dataset(against, *layouts)
    if trusted is None:
        data = as_dataset(examples, *layouts, like=_lexsym.invariant_columns(*spec) if spec else [])
    else:
        data = as_dataset(examples, *layouts, like=trusted)
    checking = {"invariants": spec, "database": database, "values": _values.native(values)}
    held = None if test is None else held_out(test, data._rows)
    return judged(data, composition, checking | {"show": show}, trusted, held, lexicon)


def judged(
    data: Dataset,
    composition: Any,
    checking: Mapping[str, object],
    trusted: Dataset | None = None,
    test: _lexsym.Rows | None = None,
    lexicon: Lexicon | None = None,
) -> Verdicts:
    lines = {"lines": data._lines(), "against_lines": [] if trusted is None else trusted._lines()}
    answers, images, text = _lexsym.verify(
        data._rows,
        _adapters.native_judge(composition),
        rows_of(trusted),
        test,
        lexicon._native if lexicon else None,
        {"values": [], "show": 0, **lines, **checking},
    )
    judgements = [
        Judgement(cast(Verdict, verdict), cause=cause, detail=detail, expected=expected)
        for verdict, cause, detail, expected in answers
    ]
    origins = {at: Origin._of(parent, moves, "preserves-lexicon") for at, parent, moves in images}
    verdicts = Verdicts.__new__(Verdicts)
    verdicts._hold(data, judgements, origins, text)
    return verdicts
