"""Hugging Face `datasets`, and Parquet through it. It needs `pip install 'lexsym[datasets]'`."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from types import FrameType
from typing import Any

import datasets
from datasets.utils._dill import pklregister

from lexsym import _pickles
from lexsym._augmenter import Augmenter
from lexsym._data import Dataset, read_columns, unpack_table
from lexsym._epoch import WithEpoch
from lexsym._generated import Generated
from lexsym._tables import TableType
from lexsym.errors import UsageError

__all__ = ["Transform", "examples", "table"]


class Transform(WithEpoch):
    """An augmenter as the function of `Dataset.map`, batched or not, or of `set_transform`.

    It replaces the texts. The other columns follow them, are kept or are emptied, as in the
    command, and ids are kept. A row's index is the one that `map` gives with `with_indices=True`;
    or else the value in the column `index`; or else a hash of its texts, so that equal rows then
    change alike. On a streaming table, that table's own epoch is added to the transform's.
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
        """`columns` names the column of each text. By default, they are those of the fit.

        `carry` names columns that the fit did not see, and that must stay as they are.
        """
        super().__init__(epoch)
        self.augmenter = augmenter
        self.columns = None if columns is None else augmenter.examples._keys_for(columns, ())
        self.index = index
        self.carry = [carry] if isinstance(carry, str) else list(carry)

    def __call__(
        self, rows: Mapping[str, Any], indices: Sequence[int] | int | None = None
    ) -> dict[str, Any]:
        if not isinstance(rows, Mapping):
            raise UsageError("a Transform takes dictionaries: call with_format(None) before map")
        if self.index is not None and self.index not in rows:
            raise UsageError(f"there is no column `{self.index}`, only {', '.join(rows)}")
        keys = self.augmenter.examples._keys_for(self.columns, rows)
        given: Any = rows[self.index] if indices is None and self.index else indices
        if not self._is_batch(rows, keys[0]):
            return self._augmented([dict(rows)], keys, None if given is None else [given])[0]
        records = [dict(zip(rows, row, strict=True)) for row in zip(*rows.values(), strict=True)]
        made = self._augmented(records, keys, given)
        return {name: [record[name] for record in made] for name in rows}

    def _is_batch(self, rows: Mapping[str, Any], key: str) -> bool:
        """A batch has a list in each column, even where one row has a list of tokens or turns."""
        column = key if key in rows else key.partition(".")[0]
        value = rows.get(column)
        if _is_list(value) and isinstance(self.augmenter._first_record.get(column), list):
            return all(map(_is_list, value or ()))
        return _is_list(value) or (value is None and all(map(_is_list, rows.values())))

    def _augmented(
        self, records: list[dict[str, Any]], keys: list[str], indices: Sequence[int] | None
    ) -> list[dict[str, Any]]:
        kept = [*self.carry, *filter(None, [self.index])]
        epoch = self._epoch_for(len(records))
        made = self.augmenter._replaced(records, indices, epoch, keys=keys, carry=kept)
        return [new[0] if new else old for old, new in zip(records, made, strict=True)]

    def _epoch_for(self, batch: int) -> int:
        """`datasets` tells a function nothing of the table that calls it, so that is looked up."""
        is_streamed, streams = False, {}
        for frame in _callers():
            module, function = frame.f_globals.get("__name__"), frame.f_code.co_name
            if module == datasets.IterableDataset.__module__:
                is_streamed = True
                if isinstance(stream := frame.f_locals.get("self"), datasets.IterableDataset):
                    streams[id(stream)] = stream.epoch
            elif module == datasets.Dataset.__module__ and function == "__getitems__":
                self._count(batch, len(frame.f_locals["self"]))
        if is_streamed and not streams and not self._has_epochs():
            raise UsageError(
                "this streaming table runs the transform on another thread, where its epoch cannot"
                " be known\n  help: call map(transform) after shuffle and interleave_datasets, or"
                " call the transform's own set_epoch before each pass"
            )
        return int(self.epoch + sum(streams.values())) % 2**64


@pklregister(Transform)  # type: ignore[untyped-decorator]
def _as_fingerprint(pickler: Any, transform: Transform) -> None:
    """`map` finds its cache by a hash of this, which must not hold the name of a temporary file."""
    state = _pickles.VERSION, transform._state() | {"shared": None}
    pickler.save_reduce(object.__new__, (Transform,), state, obj=transform)


def _callers() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        yield frame
        frame = frame.f_back


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0


def examples(
    table: datasets.Dataset,
    *,
    columns: Sequence[str] | None = None,
    fields: Sequence[str] | None = None,
) -> Dataset:
    """A table as examples to fit on or to verify, with their texts in these columns.

    By default the columns are found, as they are when the table itself is given.
    """
    return read_columns(unpack_table(table), columns, fields)


def table(examples: Dataset, *, columns: Sequence[str] | None = None) -> datasets.Dataset:
    """Examples as a table, with all their columns. Those from `generate` also get one of `trust`.

    `columns` gives the texts other names.
    """
    rows = examples._rows if columns is None else examples._rows.with_keys(list(columns))
    own = examples._type
    its_type = replace(own, columns=[]) if own.kind == "datasets" else TableType(kind="datasets")
    records = [its_type.record(line) for line in rows.records().split("\n")[:-1]]
    if isinstance(examples, Generated):
        records = [it | {"trust": trust} for it, trust in zip(records, examples.trust, strict=True)]
    names = [*own.opaque, *([] if records else rows.keys())]
    if columns is None and own.kind == "datasets":
        names = own.columns
    return replace(its_type, columns=names).table(records)
