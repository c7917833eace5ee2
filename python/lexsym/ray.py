"""Ray Data, for more rows than one machine holds. It needs `pip install 'lexsym[ray]'`.

A row's index is a hash of its texts. So no result depends on how the rows are sharded, on the
number of workers, or on a task being run again. Nothing here starts Ray.
"""

import functools
import hashlib
import json
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeGuard, TypeVar

import pyarrow as pa
import pyarrow.compute as pc
import ray.cloudpickle
import ray.data
from ray.data.context import ShuffleStrategy
from ray.data.extensions import ArrowPythonObjectArray

from lexsym import _adapters, _lexsym, _verify
from lexsym._augmenter import Augmenter
from lexsym._data import (
    Data,
    Dataset,
    as_dataset,
    held_out,
    held_out_parts,
    outermost,
    read_columns,
    rows_of,
)
from lexsym._files import StrPath
from lexsym._lexicon import Procedure
from lexsym._tables import Record, TableType
from lexsym.errors import UsageError

__all__ = ["augment", "sample", "verify"]

T = TypeVar("T")

# The engine starts no threads for this many rows, which suits a task that has one CPU.
_BATCH = 1024
_HASHES = 2**64
# In place of a trust label, these mark the input's rows and the held-out ones, which no new row may equal.
_GIVEN, _EXCLUDED = "", "-"
_DEFAULT_COLUMNS = ("source", "target")


def sample(
    table: ray.data.Dataset,
    count: int,
    *,
    columns: Sequence[str] | None = None,
    fields: Sequence[str] | None = None,
) -> Dataset:
    """`count` distinct rows, or all if there are fewer: those with the lowest hashes.

    They have all their columns. `columns` names those of the texts, which by default are found.
    """
    if count < 1:
        raise UsageError(f"a sample has at least one example, and not {count}")
    present = table.columns() or []
    names = columns or (_DEFAULT_COLUMNS if {*_DEFAULT_COLUMNS} <= {*present} else None)
    if missing := [name for name in names or () if name not in present]:
        raise UsageError(f"there is no column `{missing[0]}`, only {', '.join(present)}")
    bound = _HASHES * (count + count // 4 + 100) // max(table.count(), 1)
    while True:
        lowest: dict[int, tuple[str, Record]] = {}
        below = _map(table, functools.partial(_below, names=names, bound=bound))
        batch: pa.Table
        for batch in below.iter_batches(batch_size=_BATCH, batch_format="pyarrow"):
            for record in batch.to_pylist():
                key, row = _hash(record, names), (_canonical_json(record), record)
                lowest[key] = min(row, lowest.get(key, row), key=lambda it: it[0])
        # Only many repeats call for another pass.
        if len(lowest) >= count or bound >= _HASHES:
            break
        bound *= max(2, 2 * count // max(len(lowest), 1))
    records = [lowest[key][1] for key in sorted(lowest)[:count]]
    return read_columns((TableType(kind="arrow", columns=present), records), names, fields)


def augment(
    table: ray.data.Dataset,
    augmenter: Augmenter,
    *,
    columns: Sequence[str] | None = None,
    draws: int = 1,
    exclude: ray.data.Dataset | Data | None = None,
    partitions: int = 64,
) -> ray.data.Dataset:
    """New rows, each once and none in `table`, with a column `trust`, in no fixed order.

    Each other column has its fate, as in the command.

    Args:
        augmenter: What its composition refutes is left out.
        columns: The column of each text. By default, they are those of the fit.
        draws: How many are drawn from each row, before repeats are removed.
        exclude: No new example has the source of one of these. A table of Ray needs only the
            sources' columns.
        partitions: Repeats are removed in this many parts, each of which must fit in memory.
    """
    if draws < 1 or partitions < 1:
        raise UsageError("draws and partitions must be at least 1")
    is_distributed = isinstance(exclude, ray.data.Dataset)
    parts = [] if exclude is None or is_distributed else held_out_parts(exclude)
    held = [Dataset._wrap(held_out(it, augmenter.examples._rows), (), TableType()) for it in parts]
    job = _Job.of(table, augmenter, columns, partitions)
    rows = _map(table, functools.partial(job.drawn, draws=draws, held=_Shipped(lambda: held)))
    if isinstance(exclude, ray.data.Dataset):
        rows = rows.union(_map(exclude, job.excluded))
    # The default, a hash shuffle, fails on an empty shard. The copy has a context of its own.
    rows = ray.data.Dataset.copy(rows, _deep_copy=True)
    rows.context.shuffle_strategy = ShuffleStrategy.SORT_SHUFFLE_PULL_BASED
    distinct: ray.data.Dataset = rows.groupby("part").map_groups(
        job.distinct, batch_format="pyarrow"
    )
    return distinct


def verify(
    table: ray.data.Dataset,
    composition: _adapters.CompositionLike | None = None,
    *,
    columns: Sequence[str] | None = None,
    against: Data | None = None,
    fields: Sequence[str] | None = None,
    database: StrPath | None = None,
) -> ray.data.Dataset:
    """The table with the columns `verdict` and `cause`.

    `against` holds trusted examples, such as a `sample`. A row that breaks one of their invariants
    is invalid, and they fill a grammar's open word classes. `columns` are by default theirs.
    """
    judge = _adapters.as_composition(composition)
    layout = _adapters.layout_of(judge)
    if against is None:
        if judge is None:
            raise UsageError("give a composition, or trusted examples as against=")
        names = list(columns or _DEFAULT_COLUMNS)
        like, spec = as_dataset([[""] * len(names)], layout, fields=fields)._rows, None
        trusted = None
    else:
        trusted = as_dataset(against, layout, fields=fields)
        like, spec = trusted._rows.select([]), (trusted._rows.invariants(), "the invariants")
        names = trusted._keys_for(columns, table.columns() or [])
    shape = Dataset._wrap(
        like.with_keys(names), (), TableType() if trusted is None else trusted._type
    )

    def prepared() -> tuple[Any, Dataset]:
        return judge._prepared(rows_of(trusted)) if isinstance(judge, Procedure) else judge, shape

    # A fault in the arguments should not wait for a worker.
    _adapters.native_judge(prepared()[0])
    checking = {"invariants": spec, "database": database}
    return _map(table, functools.partial(_judged, shipped=_Shipped(prepared), checking=checking))


class _Shipped(Generic[T]):
    """What `make` gives, made once in each worker and not for each task."""

    def __init__(self, make: Callable[[], T]) -> None:
        self.pickled: bytes = ray.cloudpickle.dumps(make)  # type: ignore[no-untyped-call]
        self.digest = hashlib.sha256(self.pickled).digest()

    def __hash__(self) -> int:
        return hash(self.digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Shipped) and other.digest == self.digest

    def get(self) -> T:
        made: T = _unpack(self)
        return made


@functools.lru_cache(maxsize=4)
def _unpack(shipped: _Shipped[Any]) -> Any:
    return ray.cloudpickle.loads(shipped.pickled)()


@dataclass(frozen=True)
class _Job:
    """The steps of `augment`. New rows are shuffled as JSON, and those with one source meet in one part."""

    augmenter: _Shipped[Augmenter]
    keys: list[str]
    parts: int
    types: dict[str, pa.DataType]
    """Of the columns that are not nested. Shards may differ in the others."""
    last_ids: dict[str, int]
    """For each column of ids, the number after which new ones go on."""

    @staticmethod
    def of(
        table: ray.data.Dataset, augmenter: Augmenter, columns: Sequence[str] | None, parts: int
    ) -> "_Job":
        schema = table.schema()
        kinds = dict(zip(schema.names, schema.types, strict=True)) if schema else {}
        if "trust" in kinds:
            raise UsageError("rename the column `trust`: the result needs that name")
        flat = (pa.types.is_integer, pa.types.is_floating, pa.types.is_boolean, pa.types.is_string)
        types = {
            name: kind
            for name, kind in kinds.items()
            if isinstance(kind, pa.DataType) and any(test(kind) for test in flat)
        }
        ids = [
            name
            for name, fate in augmenter.fates.items()
            if fate == "renewed" and not outermost([name]).isdisjoint(kinds)
        ]
        # A renewed number may outgrow its type.
        types |= {it: pa.int64() for it in ids if it in types and pa.types.is_integer(types[it])}
        last = dict.fromkeys(ids, 0)
        if numbered := [it for it in ids if types.get(it) != pa.string()]:
            columns_of_ids = table.select_columns(sorted(outermost(numbered).intersection(kinds)))
            largest = _map(columns_of_ids, functools.partial(_largest_ids, names=numbered))
            for row in largest.iter_rows():
                last |= {name: max(last[name], int(row[name])) for name in numbered}
        keys = augmenter.examples._keys_for(columns, kinds)
        return _Job(_Shipped(lambda: augmenter), keys, parts, types, last)

    def drawn(self, batch: pa.Table, draws: int, held: _Shipped[list[Dataset]]) -> pa.Table:
        augmenter, records = self.augmenter.get(), batch.to_pylist()
        its_type = self._type()
        given, new = self._read(map(its_type.line, records)), set()
        indices = given.fingerprints()
        for epoch in range(draws):
            made = augmenter._replaced(records, indices, epoch, its_type=its_type, keys=self.keys)
            new |= {(its_type.line(it[0]), it[1].trust) for it in made if it}
        lines, labels = [line for line, _ in new], [label for _, label in new]
        rows = self._read(lines)
        is_held = pa.array(rows.are_held_out([it._rows for it in held.get()]), pa.bool_())
        kept = self._rows(rows, lines, labels).filter(pc.invert(is_held))
        return pa.concat_tables([self.hashes_of(given, _GIVEN), kept])

    def excluded(self, batch: pa.Table) -> pa.Table:
        fields = self.augmenter.get().fields
        targets = {
            key: "" for key, field in zip(self.keys, fields, strict=True) if field != fields[0]
        }
        lines = (
            self._type().line(targets | _without_nulls(record)) for record in batch.to_pylist()
        )
        return self.hashes_of(self._read(lines), _EXCLUDED)

    def hashes_of(self, rows: _lexsym.Rows, label: str) -> pa.Table:
        """Rows that new ones are only compared with need no texts in the shuffle."""
        return self._rows(rows, [""] * len(rows), [label] * len(rows))

    def distinct(self, part: pa.Table) -> Any:
        for column, label in (("key", _GIVEN), ("source", _EXCLUDED)):
            barred = part.filter(pc.equal(part["trust"], label))[column]
            part = part.filter(pc.invert(pc.is_in(part[column], barred.combine_chunks())))
        # Of rows that have the same texts, always the same one is kept.
        part = part.sort_by([(name, "ascending") for name in ("key", "trust", "line")])
        keys, its_type, records = part["key"].combine_chunks(), self._type(), []
        for rank, row in enumerate(part.take(pc.index_in(pc.unique(keys), keys)).to_pylist()):
            record, number = its_type.record(row["line"]), 1 + row["part"] + rank * self.parts
            for name, last in self.last_ids.items():
                holder, key = _locate(record, name)
                if _is_number(old := holder.get(key)):
                    holder[key] = type(old)(last + number)
                elif old not in (None, ""):
                    holder[key] = f"{old}~{number}"
            records.append(record | {"trust": row["trust"]})
        return _block(records, self.types)

    def _type(self) -> TableType:
        return replace(self.augmenter.get()._type, kind="arrow", columns=[])

    def _read(self, lines: Iterable[str]) -> _lexsym.Rows:
        return self.augmenter.get().examples._rows.with_keys(self.keys).parse("\n".join(lines))

    def _rows(self, rows: _lexsym.Rows, lines: list[str], labels: list[str]) -> pa.Table:
        sources = rows.source_fingerprints()
        texts = {"line": lines, "trust": labels}
        numbers = {"key": rows.fingerprints(), "source": sources}
        numbers["part"] = [key % self.parts for key in sources]
        return pa.table(
            {name: pa.array(values, pa.large_string()) for name, values in texts.items()}
            | {name: pa.array(values, pa.uint64()) for name, values in numbers.items()}
        )


def _map(table: ray.data.Dataset, function: Callable[[pa.Table], pa.Table]) -> ray.data.Dataset:
    return table.map_batches(function, batch_size=_BATCH, batch_format="pyarrow")


def _locate(record: Record, name: str) -> tuple[Record, str]:
    """The object that holds a column, and its key there. Nested keys are joined by dots."""
    if name not in record:
        for key, inner in record.items():
            if isinstance(inner, dict) and name.startswith(f"{key}."):
                return _locate(inner, name.removeprefix(f"{key}."))
    return record, name


def _is_number(value: object) -> TypeGuard[int | float]:
    return isinstance(value, int | float) and math.isfinite(value)


def _largest_ids(batch: pa.Table, names: list[str]) -> pa.Table:
    """One row. The numbers are spelled out, since one may not fit in 64 bits with a sign."""
    records = batch.to_pylist()

    def largest(name: str) -> int:
        ids = (holder.get(key) for holder, key in (_locate(it, name) for it in records))
        return int(max(filter(_is_number, ids), default=0))

    return pa.table({name: [str(largest(name))] for name in names})


def _block(records: list[Record], types: dict[str, pa.DataType]) -> pa.Table:
    def column(name: str) -> pa.Array:
        values = [record.get(name) for record in records]
        try:
            return pa.array(values, types.get(name))
        except (pa.ArrowInvalid, pa.ArrowTypeError):
            # Such as tools whose parameters differ in type. Ray holds these as it does in `from_items`.
            return ArrowPythonObjectArray.from_objects(values)

    return pa.table(
        {name: column(name) for name in dict.fromkeys(key for it in records for key in it)}
    )


def _without_nulls(record: Record) -> Record:
    return {key: value for key, value in record.items() if value is not None}


def _canonical_json(record: Record) -> str:
    """It is the same whatever columns and order of keys the record's shard has."""
    return json.dumps(
        json.loads(TableType(kind="arrow").line(_without_nulls(record))), sort_keys=True
    )


def _hash(record: Record, names: Sequence[str] | None) -> int:
    texts = record if names is None else {name: record[name] for name in names}
    return int.from_bytes(hashlib.blake2b(_canonical_json(texts).encode(), digest_size=8).digest())


def _below(batch: pa.Table, names: Sequence[str] | None, bound: int) -> pa.Table:
    records = (batch if names is None else batch.select(list(names))).to_pylist()
    return batch.filter(pa.array([_hash(it, names) < bound for it in records], pa.bool_()))


def _judged(
    batch: pa.Table, shipped: _Shipped[tuple[Any, Dataset]], checking: dict[str, Any]
) -> pa.Table:
    judge, shape = shipped.get()
    lines = map(replace(shape._type, kind="arrow").line, batch.to_pylist())
    examples = Dataset._wrap(shape._rows.parse("\n".join(lines)), (), shape._type)
    verdicts = _verify.judged(examples, judge, checking)
    for name in ("verdict", "cause"):
        values = pa.array([getattr(judgement, name) for judgement in verdicts], pa.string())
        kept = [other for other in batch.column_names if other != name]
        batch = batch.select(kept).append_column(name, values)
    return batch
