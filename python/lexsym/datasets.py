"""Hugging Face `datasets`, and Parquet through it. It needs `pip install 'lexsym[datasets]'`."""

from collections.abc import Mapping, Sequence
from typing import Any

import datasets

from lexsym import _columns
from lexsym._augmenter import Augmenter
from lexsym._data import Dataset
from lexsym._epoch import WithEpoch
from lexsym._generated import Generated

__all__ = ["Transform", "examples", "table"]


class Transform(WithEpoch):
    """An augmenter as the function of `Dataset.map`, batched or not, or of `set_transform`.

    It replaces the texts, and keeps the other columns. A row's index is the one that `map` gives
    with `with_indices=True`; or else the value in the column `index`; or else a hash of its texts,
    so that equal rows then change alike.
    """

    def __init__(
        self,
        augmenter: Augmenter,
        *,
        columns: Sequence[str] | None = None,
        index: str | None = None,
        epoch: int = 0,
    ) -> None:
        """`columns` names the column of each text. By default, that is its field."""
        super().__init__(epoch)
        self.augmenter = augmenter
        self.columns = _columns.names_for(augmenter.fields, columns)
        self.index = index

    def __call__(
        self, rows: Mapping[str, Any], indices: Sequence[int] | int | None = None
    ) -> dict[str, Any]:
        _columns.check_present([*self.columns, *filter(None, [self.index])], rows)
        given: Any = rows[self.index] if indices is None and self.index else indices
        if isinstance(rows[self.columns[0]], str):
            example = tuple(rows[name] for name in self.columns)
            [made] = self._augmented([example], None if given is None else [given])
            return {**rows, **dict(zip(self.columns, made, strict=True))}
        batch = self._augmented(_columns.examples_in(rows, self.columns), given)
        return {**rows, **_columns.as_columns(batch, self.columns)}

    def _augmented(
        self, examples: list[tuple[str, ...]], indices: Sequence[int] | None
    ) -> list[tuple[str, ...]]:
        if indices is None:
            indices = _columns.fingerprints(examples, len(self.columns))
        return self.augmenter.batch(examples, indices, epoch=self.epoch)


def examples(
    table: datasets.Dataset,
    *,
    columns: Sequence[str] = ("source", "target"),
    fields: Sequence[str] | None = None,
) -> Dataset:
    """These columns of a table, as examples to fit on or to verify."""
    names = _columns.names_for(fields, columns)
    _columns.check_present(names, table.column_names)
    plain = table.with_format(None).select_columns(names)
    rows = (row for batch in plain.iter(4096) for row in _columns.examples_in(batch, names))
    return Dataset(rows, fields=fields)


def table(examples: Dataset, *, columns: Sequence[str] | None = None) -> datasets.Dataset:
    """Examples as a table. Those from `generate` also get a column `trust`."""
    values = _columns.as_columns(list(examples), _columns.names_for(examples.fields, columns))
    if isinstance(examples, Generated):
        values["trust"] = examples.trust
    features = datasets.Features({name: datasets.Value("string") for name in values})
    return datasets.Dataset.from_dict(values, features=features)
