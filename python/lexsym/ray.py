"""Ray Data, for more rows than one machine holds. It needs `pip install 'lexsym[ray]'`.

A row's index is a hash of its texts. So no result depends on how the rows are sharded, on the
number of workers, or on a task being run again. Nothing here starts Ray.
"""

import functools
import hashlib
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import pyarrow as pa
import pyarrow.compute as pc
import ray.cloudpickle
import ray.data
from ray.data.context import ShuffleStrategy

from lexsym import _adapters, _checks, _columns
from lexsym._augmenter import Augmenter
from lexsym._data import Data, Dataset, Example, as_dataset, rows_of
from lexsym._lexicon import Procedure
from lexsym.errors import UsageError

__all__ = ["augment", "sample", "verify"]

T = TypeVar("T")

# The engine starts no threads for this many rows, which suits a task that has one CPU.
_BATCH = 1024
_HASHES = 2**64
# In place of a trust label, these mark the rows that only stand in others' way.
_GIVEN, _EXCLUDED = "", "-"


def sample(
    table: ray.data.Dataset,
    count: int,
    *,
    columns: Sequence[str] = ("source", "target"),
    fields: Sequence[str] | None = None,
) -> Dataset:
    """`count` distinct examples, or all if there are fewer: those with the lowest hashes."""
    if count < 1:
        raise UsageError(f"a sample has at least one example, and not {count}")
    names = _columns.names_for(fields, columns)
    bound = _HASHES * (count + count // 4 + 100) // max(table.count(), 1)
    while True:
        lowest: dict[int, Example] = {}
        below = _map(table, functools.partial(_below, names=names, bound=bound))
        for batch in below.iter_batches(batch_size=_BATCH, batch_format="pyarrow"):
            examples = _examples(batch, names)
            for key, row in zip(_columns.fingerprints(examples, len(names)), examples, strict=True):
                lowest[key] = min(row, lowest.get(key, row))
        # Only many repeats call for another pass.
        if len(lowest) >= count or bound >= _HASHES:
            return Dataset((lowest[key] for key in sorted(lowest)[:count]), fields=fields)
        bound *= max(2, 2 * count // max(len(lowest), 1))


def augment(
    table: ray.data.Dataset,
    augmenter: Augmenter,
    *,
    columns: Sequence[str] | None = None,
    draws: int = 1,
    exclude: ray.data.Dataset | None = None,
    partitions: int = 64,
) -> ray.data.Dataset:
    """New examples, each once and none in `table`, with a column `trust`, in no fixed order.

    Args:
        augmenter: What its composition refutes is left out.
        columns: The column of each text. By default, that is its field.
        draws: How many are drawn from each row, before repeats are removed.
        exclude: No new example has the source of one of these. It needs only the sources' columns.
        partitions: Repeats are removed in this many parts, each of which must fit in memory.
    """
    if draws < 1 or partitions < 1:
        raise UsageError("draws and partitions must be at least 1")
    layout = _Layout(augmenter.fields, columns, partitions)
    shipped = _Shipped(lambda: augmenter)
    rows = _map(table, functools.partial(_draw, shipped=shipped, layout=layout, draws=draws))
    if exclude is not None:
        rows = rows.union(_map(exclude, layout.excluded))
    # The default, a hash shuffle, fails on an empty shard. The copy has a context of its own.
    rows = ray.data.Dataset.copy(rows, _deep_copy=True)
    rows.context.shuffle_strategy = ShuffleStrategy.SORT_SHUFFLE_PULL_BASED
    parts = rows.groupby("_part")
    distinct: ray.data.Dataset = parts.map_groups(layout.distinct, batch_format="pyarrow")
    return distinct


def verify(
    table: ray.data.Dataset,
    composition: _adapters.CompositionLike,
    *,
    columns: Sequence[str] = ("source", "target"),
    against: Data | None = None,
    fields: Sequence[str] | None = None,
) -> ray.data.Dataset:
    """The table with the columns `verdict` and `cause`.

    `against` holds trusted examples, such as a `sample`, which fill a grammar's open word classes.
    """
    names = _columns.names_for(fields, columns)
    judge = _adapters.opened(composition)
    trusted = None if against is None else as_dataset(against, _adapters.layout_of(judge))
    fields = trusted.fields if fields is None and trusted is not None else fields

    def prepared() -> Any:
        return judge._prepared(rows_of(trusted)) if isinstance(judge, Procedure) else judge

    # A fault in the arguments should not wait for a worker.
    _adapters.native_judge(prepared())
    shipped = _Shipped(prepared)
    return _map(table, functools.partial(_judge, shipped=shipped, names=names, fields=fields))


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


class _Layout:
    """The rows that are shuffled. Those with one source meet in one part."""

    def __init__(self, fields: Sequence[str], columns: Sequence[str] | None, parts: int) -> None:
        self.names, self.parts = _columns.names_for(fields, columns), parts
        self.sources = [at for at, field in enumerate(fields) if field == fields[0]]
        if taken := {"trust", "_key", "_source", "_part"}.intersection(self.names):
            raise UsageError(f"rename the column `{taken.pop()}`: the result needs that name")

    def rows(self, examples: list[Example], labels: list[str]) -> pa.Table:
        sources = ([example[at] for at in self.sources] for example in examples)
        by_source = _columns.source_fingerprints(sources, len(self.sources))
        # Only the hashes of the others need travel.
        blank = ("",) * len(self.names)
        new = [
            blank if label in (_GIVEN, _EXCLUDED) else example
            for example, label in zip(examples, labels, strict=True)
        ]
        texts = {**_columns.as_columns(new, self.names), "trust": labels}
        numbers = {
            "_key": _columns.fingerprints(examples, len(self.names)),
            "_source": by_source,
            "_part": [key % self.parts for key in by_source],
        }
        return pa.table(
            {name: pa.array(values, pa.large_string()) for name, values in texts.items()}
            | {name: pa.array(values, pa.uint64()) for name, values in numbers.items()}
        )

    def excluded(self, batch: pa.Table) -> pa.Table:
        positions = range(len(self.names))
        sources = _examples(batch, [self.names[at] for at in self.sources])
        placed = (dict(zip(self.sources, texts, strict=True)) for texts in sources)
        examples = [tuple(texts.get(at, "") for at in positions) for texts in placed]
        return self.rows(examples, [_EXCLUDED] * len(examples))

    def distinct(self, part: pa.Table) -> pa.Table:
        for column, label in (("_key", _GIVEN), ("_source", _EXCLUDED)):
            barred = part.filter(pc.equal(part["trust"], label))[column]
            part = part.filter(pc.invert(pc.is_in(part[column], barred.combine_chunks())))
        # Of rows that differ only in spacing or in their label, always the same one is kept.
        part = part.sort_by([(name, "ascending") for name in ("_key", "trust", *self.names)])
        keys = part["_key"].combine_chunks()
        firsts = pc.index_in(pc.unique(keys), keys)
        return part.take(firsts).select([*self.names, "trust"])


def _map(table: ray.data.Dataset, function: Callable[[pa.Table], pa.Table]) -> ray.data.Dataset:
    return table.map_batches(function, batch_size=_BATCH, batch_format="pyarrow")


def _examples(batch: pa.Table, names: Sequence[str]) -> list[Example]:
    _columns.check_present(names, batch.column_names)
    return _columns.examples_in(batch.select(names).to_pydict(), names)


def _below(batch: pa.Table, names: list[str], bound: int) -> pa.Table:
    keys = _columns.fingerprints(_examples(batch, names), len(names))
    return batch.select(names).filter(pa.array([key < bound for key in keys], pa.bool_()))


def _draw(batch: pa.Table, shipped: _Shipped[Augmenter], layout: _Layout, draws: int) -> pa.Table:
    given, augmenter = _examples(batch, layout.names), shipped.get()
    indices = _columns.fingerprints(given, len(layout.names))
    rows = dict.fromkeys((example, _GIVEN) for example in given)
    for epoch in range(draws):
        made = filter(None, augmenter.trace(given, indices, epoch=epoch))
        rows.update(dict.fromkeys((example, origin.trust) for example, origin in made))
    return layout.rows([example for example, _ in rows], [label for _, label in rows])


def _judge(
    batch: pa.Table, shipped: _Shipped[Any], names: list[str], fields: Sequence[str] | None
) -> pa.Table:
    judge = shipped.get()
    examples = as_dataset(_examples(batch, names), _adapters.layout_of(judge), fields=fields)
    verdicts = _checks.verify(examples, composition=judge, show=0)
    for name in ("verdict", "cause"):
        values = pa.array([getattr(judgement, name) for judgement in verdicts], pa.string())
        kept = [other for other in batch.column_names if other != name]
        batch = batch.select(kept).append_column(name, values)
    return batch
