"""Hugging Face `datasets`, and Parquet through it. It needs `pip install 'lexsym[datasets]'`."""

from collections.abc import Mapping, Sequence
from typing import Any

import datasets
import pyarrow as pa

from lexsym import _columns, _lexsym, _records
from lexsym._augmenter import Augmenter
from lexsym._data import Dataset
from lexsym._epoch import WithEpoch
from lexsym._generated import Generated

__all__ = ["Transform", "examples", "table"]


class Transform(WithEpoch):
    """An augmenter as the function of `Dataset.map`, batched or not, or of `set_transform`.

    It replaces the texts. The other columns follow them, are kept or are emptied, as in the
    command, and ids are kept. A row's index is the one that `map` gives with `with_indices=True`;
    or else the value in the column `index`; or else a hash of its texts, so that equal rows then
    change alike.
    """

    carry: Sequence[str] = ()

    def __init__(
        self,
        augmenter: Augmenter,
        *,
        columns: Sequence[str] | None = None,
        index: str | None = None,
        carry: Sequence[str] = (),
        epoch: int = 0,
    ) -> None:
        """`columns` names the column of each text. By default, that is its field.

        `carry` names columns that the fit did not see, and that must stay as they are.
        """
        super().__init__(epoch)
        self.augmenter = augmenter
        self.columns = _columns.names_for(augmenter.fields, columns)
        self.index = index
        self.carry = [carry] if isinstance(carry, str) else list(carry)

    def __call__(
        self, rows: Mapping[str, Any], indices: Sequence[int] | int | None = None
    ) -> dict[str, Any]:
        _columns.check_present([*self.columns, *filter(None, [self.index])], rows)
        given: Any = rows[self.index] if indices is None and self.index else indices
        if isinstance(rows[self.columns[0]], str):
            one = {name: [value] for name, value in rows.items()}
            made = self._augmented(one, None if given is None else [given])
            return {name: values[0] for name, values in made.items()}
        return self._augmented(rows, given)

    def _augmented(self, batch: _records.Batch, indices: Sequence[int] | None) -> dict[str, Any]:
        old, augmenter = _columns.examples_in(batch, self.columns), self.augmenter
        if indices is None:
            indices = _columns.fingerprints(old, len(self.columns))
        header = _records.header_of(augmenter.examples._rows)
        made: dict[str, Any] = {}
        if any(name in batch for name in _records.names_in(header)):
            rows = _records.attached(_lexsym.Rows(augmenter.fields, old), header, batch)
            rows = augmenter._native.replace(rows, list(indices), self.epoch)
            new = [rows.row(at) for at in range(len(rows))]
            made = _records.detached(rows, header, batch)
        else:
            new = augmenter.batch(old, indices, epoch=self.epoch)
        kept = {name: batch[name] for name in self.carry if name in batch}
        made = kept | made | _columns.as_columns(new, self.columns)
        if self.index:
            made[self.index] = batch[self.index]
        return {
            name: made[name] if name in made else list(map(_records.unsurveyed, values, old, new))
            for name, values in batch.items()
        }


def examples(
    table: datasets.Dataset,
    *,
    columns: Sequence[str] = ("source", "target"),
    fields: Sequence[str] | None = None,
) -> Dataset:
    """These columns of a table, as examples to fit on or to verify.

    The examples have the table's other columns too, but for those of bytes, times or media.
    """
    names = _columns.names_for(fields, columns)
    _columns.check_present(names, table.column_names)
    schema = table.features.arrow_schema
    others = [it.name for it in schema if it.name not in names and _is_plain(it.type)]
    plain = table.with_format(None).select_columns(names + others)[:]
    data = Dataset(_columns.examples_in(plain, names), fields=fields)
    if not others:
        return data
    header = _records.header_for(others, table.column_names)
    return Dataset._wrap(_records.attached(data._rows, header, plain).scoped(), ())


def _is_plain(kind: pa.DataType) -> bool:
    """Whether JSON can hold its values."""
    if pa.types.is_nested(kind):
        return all(_is_plain(kind.field(at).type) for at in range(kind.num_fields))
    is_text = pa.types.is_string(kind) or pa.types.is_large_string(kind)
    is_number = pa.types.is_integer(kind) or pa.types.is_floating(kind)
    return bool(is_text or is_number or pa.types.is_boolean(kind))


def table(examples: Dataset, *, columns: Sequence[str] | None = None) -> datasets.Dataset:
    """Examples as a table. Those from `generate` also get a column `trust`."""
    values = _columns.as_columns(list(examples), _columns.names_for(examples.fields, columns))
    if isinstance(examples, Generated):
        values["trust"] = examples.trust
    features = datasets.Features({name: datasets.Value("string") for name in values})
    return datasets.Dataset.from_dict(values, features=features)
