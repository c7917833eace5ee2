"""Examples, and the files and tables that they come from."""

import operator
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any, Protocol, SupportsIndex, TypeAlias, overload

from lexsym import _lexsym, _notebook, _tables
from lexsym._files import Inputs, StrPath, inputs_of, refuse_overwrite
from lexsym._lexicon import Lexicon, LexiconLike, as_lexicon
from lexsym._pickles import Pickled
from lexsym._snapshot import Snapshot, Spans, snapshot
from lexsym._tables import Record, TableType
from lexsym.errors import UsageError

TABLE = "the table"
"""What messages call a table in memory. Its lines are its rows, from 1."""

Example: TypeAlias = tuple[str, ...]
Columns: TypeAlias = str | int | Sequence[str | int]


class _Frame(Protocol):
    """A table of pandas, Arrow, Polars or Hugging Face."""

    @property
    def shape(self) -> Any: ...


Table: TypeAlias = Iterable[Mapping[Any, Any]] | Mapping[str, Iterable[Any]] | _Frame
Data: TypeAlias = Iterable[Sequence[str]] | Table | StrPath


class Dataset(Pickled, Sequence[Example]):
    """Examples, each a tuple with one text for each of `fields`. It cannot be changed."""

    # Where the paths of pictures start from.
    _images = ""
    _inputs: Inputs = ()
    _type = TableType()

    def __init__(
        self, examples: Iterable[Sequence[str]] | Table, *, fields: Sequence[str] | None = None
    ) -> None:
        """By default, the last of several texts is the `target` and the others are `source`s.

        A table's texts are found as a file's are.
        """
        if isinstance(examples, str | os.PathLike):
            raise TypeError("a Dataset is made of examples; lexsym.read() reads a file")
        rows = listed(examples)
        if table := _tables.unpack(rows):
            if fields is not None:
                raise UsageError("lexsym.read(table, source=, target=) chooses a table's columns")
            vars(self).update(vars(_read(table, None)))
            return
        if isinstance(examples, Dataset):
            self._images, self._inputs = examples._images, examples._inputs
            fields = examples.fields if fields is None else fields
        elif fields is None:
            width = _width(rows)
            fields = ["source"] if width == 1 else ["source"] * (width - 1) + ["target"]
        if not fields:
            raise UsageError("an example needs at least one field")
        self._hold(_lexsym.Rows(fields, rows))

    def _hold(self, rows: _lexsym.Rows) -> None:
        self._rows = rows
        self._file: _lexsym.File | Snapshot | None = None
        # The positions of these rows in the file, unless they are all of it.
        self._chosen: list[int] | None = None

    @staticmethod
    def _wrap(rows: _lexsym.Rows, inputs: Inputs, table_type: TableType) -> "Dataset":
        data = Dataset.__new__(Dataset)
        data._hold(rows)
        data._inputs, data._type = inputs, table_type
        return data

    @property
    def fields(self) -> tuple[str, ...]:
        """The field of each text, such as `("source", "target")`. Several texts may share one."""
        return tuple(self._rows.fields())

    def column(self, name: str | int) -> list[str]:
        """Each example's value in any column of its file, by name or by number from 1.

        New examples have the other columns of the file that they were made from.
        """
        if self._file is not None:
            return self._selected(self._file.column(str(name)))
        if (values := self._rows.column(str(name))) is None:
            raise UsageError(f"these examples were not read from a file with a column `{name}`")
        return values

    def records(self) -> list[Record]:
        """Each example as a dictionary, with all the columns of its file or table."""
        empty = {it: None for it in self._type.columns if str(it) in self._type.opaque}
        return [self._type.record(line) | empty for line in self._rows.records().split("\n")[:-1]]

    def table(self) -> Any:
        """The records as the type of table that they came from, with its types of column.

        If they came from a file or from tuples, that is a list of dictionaries.
        """
        return self._type.table(self.records())

    def slots(self) -> list[list[tuple[int, int, str]]]:
        """Where each slot of each source starts and ends, and its label.

        The slots may be given as tags, as offsets or as marks.
        """
        if (slots := self._rows.slots()) is None:
            raise UsageError("these examples have no tags, offsets or marks that give slots")
        return slots

    def image_paths(self) -> list[str]:
        """The file of each example's picture. The field `image` has the path as it was written."""
        if "image" not in self.fields:
            raise UsageError("these examples have no field `image`")
        at = self.fields.index("image")
        return [os.path.join(self._images, example[at]) for example in self]

    def select(self, indices: Iterable[SupportsIndex]) -> "Dataset":
        """These rows, in this order, with their links and their other columns."""
        positions = [range(len(self))[operator.index(index)] for index in indices]
        part = Dataset._wrap(self._rows.select(positions), self._inputs, self._type)
        part._file, part._images = self._file, self._images
        part._chosen = positions if self._chosen is None else [self._chosen[at] for at in positions]
        return part

    def save(self, path: StrPath) -> None:
        """Writes the examples with all their columns, in the format that the extension names."""
        refuse_overwrite(path, self._inputs)
        self._rows.save(path)

    def _selected(self, of_file: list[Any]) -> list[Any]:
        return of_file if self._chosen is None else [of_file[at] for at in self._chosen]

    def _lines(self) -> list[int]:
        return [] if self._file is None else self._selected(self._file.lines())

    def _check_for_learning(self, *, has_lexicon: bool) -> None:
        if isinstance(self._file, _lexsym.File):
            self._file.check(self._lines(), has_lexicon)

    def _keys_for(self, columns: Sequence[str] | None, present: Iterable[str]) -> list[str]:
        """The column of each text: those given, or their own, or else the fields."""
        rows, present = self._rows, set(present)
        if columns is not None:
            return rows.with_keys([columns] if isinstance(columns, str) else list(columns)).keys()
        own, usual = rows.keys(), _lexsym.Rows(self.fields, ()).keys()
        return usual if present.isdisjoint(outermost(own)) and present.issuperset(usual) else own

    def _categories(self) -> list[str] | None:
        found = None if self._file is None else self._file.categories()
        return None if found is None else self._selected(found)

    def _held_out(self, data: _lexsym.Rows) -> _lexsym.Rows:
        """The rows whose sentences these hold out. Of a whole file, that is every line."""
        if isinstance(self._file, _lexsym.File) and self._chosen is None:
            return self._file.held_out(data)
        return self._rows

    def _links(self, path: StrPath | None = None) -> Spans | None:
        """The links in a file with a record for each row of ours, or else those in a column."""
        if path is None:
            found = None if self._file is None else self._file.links()
            return None if found is None else self._selected(found)
        if not isinstance(self._file, _lexsym.File):
            raise UsageError("a file of links goes with a Dataset straight from lexsym.read()")
        return self._selected(self._file.read_links(path))

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> Example: ...
    @overload
    def __getitem__(self, index: slice) -> "Dataset": ...
    def __getitem__(self, index: int | slice) -> "Example | Dataset":
        if isinstance(index, slice):
            return self.select(range(len(self))[index])
        return self._rows.row(range(len(self))[index])

    def __iter__(self) -> Iterator[Example]:
        return map(self._rows.row, range(len(self)))

    def _state(self) -> dict[str, Any]:
        file = None if self._file is None else snapshot(self._file, self._selected)
        rows = {"fields": self.fields, "examples": list(self)}
        others = {"columns": self._rows.columns(), "table": asdict(self._type)}
        return rows | others | {"images": self._images, "file": file}

    def _restore(self, state: dict[str, Any]) -> None:
        rows, columns = _lexsym.Rows(state["fields"], state["examples"]), state.get("columns")
        self._hold(rows.with_columns(columns) if columns else rows)
        self._images, self._type = state["images"], TableType(**state.get("table", {}))
        self._file = state["file"] and Snapshot(state["file"])

    def __repr__(self) -> str:
        size, fields = _notebook.counted(len(self), "example"), ", ".join(self.fields)
        return f"<{type(self).__name__} of {size}: {fields}>"

    def _repr_html_(self) -> str:
        caption = _notebook.counted(len(self), "example")
        return _notebook.table(caption, self.fields, self, len(self))


def read(
    path: StrPath | Table,
    *,
    lexicon: LexiconLike | None = None,
    source: Columns | None = None,
    target: Columns | None = None,
    targets: StrPath | None = None,
    labels: StrPath | None = None,
    image: Columns | None = None,
    images: StrPath | None = None,
    format: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    scope: Columns | None = None,
    skip_bad: bool = False,
) -> Dataset:
    """Reads a data file in any format that the command reads, or a table in memory.

    Args:
        lexicon: One that says which columns hold which fields.
        source: The source's columns, by name or by number from 1. By default they are found.
        target: The same for the target. With `()`, there is none.
        targets: A parallel file, when `path` holds only the sources.
        labels: A further parallel file, with the label of each line, such as its intent.
        image: The column of pictures' paths. By default it is found. With `()`, there is none.
        images: The folder that those paths start from, if it is not the file's own.
        format: `tsv`, `csv`, `jsonl`, `json`, `scan`, `bitext` or `plain`, if the guess is wrong.
        header: Whether the first row names the columns, if the guess is wrong.
        encoding: That of a file that is not UTF-8, such as `windows-1252`.
        scope: The column between whose values no word moves. By default it is found. With `()`,
            there is none.
        skip_bad: Leave out rows that cannot be read, with a warning.
    """
    given = {"source": source, "target": target}
    fields = [
        (name, _column_names(columns)) for name, columns in given.items() if columns is not None
    ]
    if not fields and targets is None and (layout := as_lexicon(lexicon)):
        fields = layout._native.columns()
    if image is not None:
        fields.append(("image", _column_names(image)))
    origin = path if isinstance(path, str | os.PathLike) else unpack_table(path)
    if isinstance(origin, tuple) and (
        targets or labels or format or encoding or header is not None
    ):
        raise UsageError("targets, labels, format, header and encoding are for files, not tables")
    data = _read(
        origin,
        fields,
        targets=targets,
        labels=labels,
        format=format,
        encoding=encoding,
        header=header,
        scope=None if scope is None else _column_names(scope),
        skip_bad=skip_bad,
    )
    data._inputs += inputs_of(targets, labels, lexicon)
    data._images = data._images if images is None else os.path.abspath(images)
    return data


def read_columns(
    table: tuple[TableType, list[Record]],
    columns: Sequence[str] | None,
    fields: Sequence[str] | None,
) -> Dataset:
    """A table with its texts in these columns, which are by default those that `fields` name."""
    if columns is None and fields is None:
        return _read(table, None)
    default = [] if fields is None else _lexsym.Rows(fields, ()).keys()
    names = default if columns is None else _column_names(columns)
    fields = fields or Dataset([[""] * len(names)]).fields
    if len(fields) != len(names):
        raise UsageError(f"{names} is not one column for each text: {', '.join(fields)}")
    chosen = [(field, [name]) for field, name in zip(fields, names, strict=True)]
    return _read(table, chosen + [(it, []) for it in ("target", "image") if it not in fields])


def unpack_table(table: Table) -> tuple[TableType, list[Record]]:
    if (unpacked := _tables.unpack(listed(table))) is None:
        raise TypeError("expected the path of a file, or a table with at least one record")
    return unpacked


def _read(
    origin: StrPath | tuple[TableType, list[Record]],
    fields: list[tuple[str, list[str]]] | None,
    **reading: object,
) -> Dataset:
    absent = dict.fromkeys(["targets", "labels", "format", "encoding", "header", "scope", "like"])
    reading = absent | {"fields": fields or [], "skip_bad": False} | reading
    if isinstance(origin, tuple):
        (table_type, records), folder = origin, ""
        file = _lexsym.File((TABLE, table_type.lines(records)), reading)
    else:
        table_type, file, folder = (
            TableType(),
            _lexsym.File(origin, reading),
            os.path.dirname(origin),
        )
    unread = (
        f"{TABLE}: the column `{it}` is no text, so new rows have None there"
        for it in table_type.opaque
    )
    for notice in (*file.notices(), *unread):
        warnings.warn(notice, stacklevel=3)
    data = Dataset._wrap(file.rows(), inputs_of(origin), table_type)
    data._file, data._images = file, os.path.abspath(folder)
    return data


def as_dataset(
    data: Data,
    *layouts: Lexicon | None,
    fields: Sequence[str] | None = None,
    like: "Dataset | list[tuple[str, str]] | None" = None,
) -> Dataset:
    """Bare examples get `fields`, or else a lexicon's layout, if they have that many texts.

    Rows that are to be judged are read `like` the trusted ones, and may be broken.
    """
    if isinstance(data, Dataset):
        return data
    own = like._type if isinstance(like, Dataset) else TableType()
    if isinstance(like, Dataset):
        fields, like = like.fields, list(zip(like.fields, like._rows.keys(), strict=True))
    layout = next((it for it in layouts if it and it._native.columns()), None)
    columns = layout._native.columns() if layout else []
    if isinstance(data, str | os.PathLike):
        read = _read(data, columns, like=like)
        read._inputs += inputs_of(layout)
        return read
    rows = listed(data)
    if table := _tables.unpack(rows):
        return _read((table[0].with_labels_of(own, table[1]), table[1]), columns, like=like)
    laid_out = [name for name, at in columns for _ in at]
    fitting = (names for names in (fields, laid_out) if names and len(names) == _width(rows))
    return Dataset(rows, fields=next(fitting, None))


def held_out_parts(exclude: Any) -> list[Any]:
    """`exclude=` is one set of examples, or a list of several."""

    def is_set(it: object) -> bool:
        is_rows = isinstance(it, list) and not (it and isinstance(it[0], str))
        return is_rows or isinstance(it, Dataset | str | os.PathLike) or _tables.is_table(it)

    if _tables.is_instance(exclude, "pandas", "Series") or _tables.is_instance(
        exclude, "datasets", "Column"
    ):
        return [[{"text": it} for it in exclude]]
    if isinstance(exclude, Mapping) or (is_set(exclude) and not isinstance(exclude, list)):
        return [exclude]
    items = list(exclude)
    return items if all(map(is_set, items)) else [items]


def held_out(data: Data, rows: _lexsym.Rows) -> _lexsym.Rows:
    """All that `data` holds out of new rows like `rows`. It needs no targets."""
    if isinstance(data, str | os.PathLike):
        return rows.read_held_out(data)
    given = listed(data)
    if table := _tables.unpack(given):
        # A file that was read with its first row as a header has a sentence among its columns' names.
        names = {str(at): it for at, it in enumerate(table[0].columns)} if table[1] else {}
        lines = [table[0].line(it) for it in (*table[1], names) if it]
        return rows.parse_held_out(TABLE, "\n".join(lines)) if lines else rows.select([])
    return as_dataset(given)._held_out(rows)


def outermost(keys: Iterable[str]) -> set[str]:
    """The keys, and those of the objects that they may be in."""
    return {name for key in keys for name in (key, key.partition(".")[0])}


def rows_of(data: Dataset | None) -> _lexsym.Rows | None:
    return None if data is None else data._rows


def _column_names(columns: Columns) -> list[str]:
    return [str(columns)] if isinstance(columns, str | int) else [str(it) for it in columns]


def listed(data: Any) -> Any:
    """The data itself, or a list if it can be iterated only once."""
    is_whole = isinstance(data, Sequence | Mapping) or _tables.is_table(data)
    return data if is_whole else list(data)


def _width(examples: Sequence[Any]) -> int:
    """The number of texts in the first example."""
    first = next(iter(examples), ("", ""))
    return len(first) if hasattr(first, "__len__") and not isinstance(first, str) else 1
