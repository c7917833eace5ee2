"""Hugging Face `datasets`, and Parquet through it. It needs `pip install 'lexsym[datasets]'`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import FrameType
from typing import Any

import datasets
from datasets.iterable_dataset import RepeatExamplesIterable
from datasets.utils._dill import pklregister

from lexsym import _pickles
from lexsym._augmenter import Augmenter
from lexsym._data import Dataset, read_columns, unpack_table
from lexsym._epoch import WithEpoch, callers
from lexsym._generated import Generated
from lexsym._tables import TableType
from lexsym.errors import UsageError

__all__ = ["Transform", "examples", "table"]

_READS = {f"Dataset.{it}" for it in ("__getitem__", "__getitems__", "__iter__", "iter")}


class Transform(WithEpoch):
    """An augmenter as the function of `Dataset.map`, batched or not, or of `set_transform`.

    It replaces the texts. The other columns follow them, are kept or are emptied, as in the
    command, and ids are kept. A row's index is the one that `map` gives with `with_indices=True`;
    or else the value in the column `index`; or else a hash of its texts, so that equal rows then
    change alike. On a streaming table, that table's own epoch is added to the transform's, and each
    repetition of a `repeat` after the `map` is an epoch of its own.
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
            epoch = self._epoch_for(1, indices is not None)
            return self._augmented([dict(rows)], keys, None if given is None else [given], epoch)[0]
        records = [dict(zip(rows, row, strict=True)) for row in zip(*rows.values(), strict=True)]
        epoch = self._epoch_for(len(records), indices is not None)
        made = self._augmented(records, keys, given, epoch)
        return {name: [record[name] for record in made] for name in rows}

    def _is_batch(self, rows: Mapping[str, Any], key: str) -> bool:
        """A batch has a list in each column, even where one row has a list of tokens or turns."""
        column = key if key in rows else key.partition(".")[0]
        value = rows.get(column)
        if _is_list(value) and isinstance(self.augmenter._first_record.get(column), list):
            return all(map(_is_list, value or ()))
        return _is_list(value) or (value is None and all(map(_is_list, rows.values())))

    def _augmented(
        self,
        records: list[dict[str, Any]],
        keys: list[str],
        indices: Sequence[int] | None,
        epoch: int,
    ) -> list[dict[str, Any]]:
        kept = [*self.carry, *filter(None, [self.index])]
        made = self.augmenter._replaced(records, indices, epoch, keys=keys, carry=kept)
        return [new[0] if new else old for old, new in zip(records, made, strict=True)]

    def _epoch_for(self, batch: int, has_indices: bool) -> int:
        """`datasets` tells a function nothing of the table that calls it, so that is looked up."""
        frames = list(callers())
        of_table, of_stream = (
            [it for it in frames if it.f_globals.get("__name__") == kind.__module__]
            for kind in (datasets.Dataset, datasets.IterableDataset)
        )
        # The outermost call tells a reader of rows from `map`, `filter` or a reader of one column.
        if of_table and of_table[-1].f_code.co_qualname in _READS:
            call = of_table[-1].f_locals
            self._count(batch, len(call["self"]), repr(call["key"]) if "key" in call else None)
        return self._epoch_in_stream(of_stream, has_indices) if of_stream else self.epoch

    def _epoch_in_stream(self, frames: list[FrameType], has_indices: bool) -> int:
        steps = [frame.f_locals.get("self") for frame in frames]
        streams = {id(it): it.epoch for it in steps if isinstance(it, datasets.IterableDataset)}
        if not streams and not self._has_epochs():
            raise UsageError(
                "this streaming table runs the transform on another thread, where its epoch cannot"
                " be known\n  help: call map(transform) after shuffle and interleave_datasets, or"
                " call the transform's own set_epoch before each pass"
            )
        if not (has_indices or self._has_epochs()) and _is_repeated(steps[0]):
            raise UsageError(
                "this streaming table is repeated before its map, so each repetition gets the same"
                " rows\n  help: call repeat after map, or give map with_indices=True; the"
                " transform's set_epoch(0) allows repeats"
            )
        epoch = self.epoch + sum(streams.values())
        # Each repetition of each epoch gets a number of its own.
        for step, frame in zip(reversed(steps), reversed(frames), strict=True):
            if isinstance(step, RepeatExamplesIterable):
                epoch = epoch * (step.num_times or 2**32) + frame.f_locals["repeat_index"]
        return int(epoch) % 2**64


@pklregister(Transform)  # type: ignore[untyped-decorator]
def _as_fingerprint(pickler: Any, transform: Transform) -> None:
    """`map` finds its cache by a hash of this, which must not hold the name of a temporary file."""
    state = _pickles.VERSION, transform._state() | {"shared": None}
    pickler.save_reduce(object.__new__, (Transform,), state, obj=transform)


def _is_repeated(step: Any) -> bool:
    """Whether this step of a stream comes after a `repeat`."""
    if isinstance(step, RepeatExamplesIterable):
        return bool(step.num_times != 1)
    earlier = (
        [step.ex_iterable] if hasattr(step, "ex_iterable") else getattr(step, "ex_iterables", ())
    )
    return any(map(_is_repeated, earlier))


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
