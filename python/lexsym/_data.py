"""Examples, and the data files that they come from."""

import itertools
import operator
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, SupportsIndex, TypeAlias, overload

from lexsym import _lexsym, _notebook
from lexsym._files import Inputs, StrPath, inputs_of, refuse_overwrite
from lexsym._lexicon import Lexicon, LexiconLike, as_lexicon
from lexsym._pickles import Pickled
from lexsym._snapshot import Snapshot, Spans, snapshot
from lexsym.errors import UsageError

Example: TypeAlias = tuple[str, ...]
Columns: TypeAlias = str | int | Sequence[str | int]


class Dataset(Pickled, Sequence[Example]):
    """Examples, each a tuple with one text for each of `fields`. It cannot be changed."""

    # Where the paths of pictures start from.
    _images = ""
    _inputs: Inputs = ()

    def __init__(
        self, examples: Iterable[Sequence[str]], *, fields: Sequence[str] | None = None
    ) -> None:
        """By default, the last of several texts is the `target` and the others are `source`s."""
        if isinstance(examples, str | os.PathLike):
            raise TypeError("a Dataset is made of examples; lexsym.read() reads a file")
        if isinstance(examples, Dataset):
            self._images, self._inputs = examples._images, examples._inputs
            fields = examples.fields if fields is None else fields
        elif fields is None:
            width, examples = _peek(examples)
            fields = ["source"] if width == 1 else ["source"] * (width - 1) + ["target"]
        if not fields:
            raise UsageError("an example needs at least one field")
        self._hold(_lexsym.Rows(fields, examples))

    def _hold(self, rows: _lexsym.Rows) -> None:
        self._rows = rows
        self._file: _lexsym.File | Snapshot | None = None
        # The positions of these rows in the file, unless they are all of it.
        self._chosen: list[int] | None = None

    @staticmethod
    def _wrap(rows: _lexsym.Rows, inputs: Inputs) -> "Dataset":
        data = Dataset.__new__(Dataset)
        data._hold(rows)
        data._inputs = inputs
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
            return self._kept(self._file.column(str(name)))
        if (values := self._rows.column(str(name))) is None:
            raise UsageError(f"these examples were not read from a file with a column `{name}`")
        return values

    def image_paths(self) -> list[str]:
        """The file of each example's picture. The field `image` has the path as it was written."""
        if "image" not in self.fields:
            raise UsageError("these examples have no field `image`")
        at = self.fields.index("image")
        return [os.path.join(self._images, example[at]) for example in self]

    def select(self, indices: Iterable[SupportsIndex]) -> "Dataset":
        """These rows, in this order, with their links and their other columns."""
        positions = [range(len(self))[operator.index(index)] for index in indices]
        part = Dataset._wrap(self._rows.select(positions), self._inputs)
        part._file, part._images = self._file, self._images
        part._chosen = positions if self._chosen is None else [self._chosen[at] for at in positions]
        return part

    def save(self, path: StrPath) -> None:
        """Writes the examples alone, in the format that the extension names, or else as TSV."""
        refuse_overwrite(path, self._inputs)
        self._rows.save(path)

    def _kept(self, of_file: list[Any]) -> list[Any]:
        return of_file if self._chosen is None else [of_file[at] for at in self._chosen]

    def _lines(self) -> list[int]:
        return [] if self._file is None else self._kept(self._file.lines())

    def _categories(self) -> list[str] | None:
        found = None if self._file is None else self._file.categories()
        return None if found is None else self._kept(found)

    def _held_out(self, data: _lexsym.Rows) -> _lexsym.Rows:
        """The rows whose sentences these hold out. Of a whole file, that is every line."""
        if isinstance(self._file, _lexsym.File) and self._chosen is None:
            return self._file.held_out(data)
        return self._rows

    def _links(self, path: StrPath | None = None) -> Spans | None:
        """The links in a file with a record for each row of ours, or else those in a column."""
        if path is None:
            found = None if self._file is None else self._file.links()
            return None if found is None else self._kept(found)
        if not isinstance(self._file, _lexsym.File):
            raise UsageError("a file of links goes with a Dataset straight from lexsym.read()")
        return self._kept(self._file.read_links(path))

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
        file = None if self._file is None else snapshot(self._file, self._kept)
        rows = {"fields": self.fields, "examples": list(self)}
        return rows | {"images": self._images, "file": file, "columns": self._rows.columns()}

    def _restore(self, state: dict[str, Any]) -> None:
        rows, columns = _lexsym.Rows(state["fields"], state["examples"]), state.get("columns")
        self._hold(rows.with_columns(columns) if columns else rows)
        self._images = state["images"]
        self._file = state["file"] and Snapshot(state["file"])

    def __repr__(self) -> str:
        size, fields = _notebook.counted(len(self), "example"), ", ".join(self.fields)
        return f"<{type(self).__name__} of {size}: {fields}>"

    def _repr_html_(self) -> str:
        caption = _notebook.counted(len(self), "example")
        return _notebook.table(caption, self.fields, self, len(self))


def read(
    path: StrPath,
    *,
    lexicon: LexiconLike | None = None,
    source: Columns | None = None,
    target: Columns | None = None,
    targets: StrPath | None = None,
    image: Columns | None = None,
    images: StrPath | None = None,
    format: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    scope: Columns | None = None,
    skip_bad: bool = False,
) -> Dataset:
    """Reads a data file in any format that the command reads.

    Args:
        lexicon: One that says which columns hold which fields.
        source: The source's columns, by name or by number from 1. By default they are found.
        target: The same for the target. With `()`, there is none.
        targets: A parallel file, when `path` holds only the sources.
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
    fields = [(name, _spelled(columns)) for name, columns in given.items() if columns is not None]
    if not fields and targets is None and (layout := as_lexicon(lexicon)):
        fields = layout._native.columns()
    if image is not None:
        fields.append(("image", _spelled(image)))
    worlds = None if scope is None else _spelled(scope)
    file = _lexsym.File(path, fields, targets, (format, encoding, header), worlds, skip_bad)
    for notice in file.notices():
        warnings.warn(f"{file.name()}: {notice}", stacklevel=2)
    data = Dataset._wrap(file.rows(), inputs_of(path, targets, lexicon))
    data._file = file
    data._images = os.path.abspath(os.path.dirname(path) if images is None else images)
    return data


Data: TypeAlias = Iterable[Sequence[str]] | StrPath


def as_dataset(
    data: Data, *layouts: Lexicon | None, fields: Sequence[str] | None = None
) -> Dataset:
    """Bare examples get `fields`, or else a lexicon's layout, if they have that many texts."""
    if isinstance(data, Dataset):
        return data
    layout = next((it for it in layouts if it and it._native.columns()), None)
    if isinstance(data, str | os.PathLike):
        return read(data, lexicon=layout)
    laid_out = [name for name, at in layout._native.columns() for _ in at] if layout else None
    width, data = _peek(data)
    fitting = (names for names in (fields, laid_out) if names and len(names) == width)
    return Dataset(data, fields=next(fitting, None))


def rows_of(data: Dataset | None) -> _lexsym.Rows | None:
    return None if data is None else data._rows


def _spelled(columns: Columns) -> list[str]:
    return [str(columns)] if isinstance(columns, str | int) else [str(it) for it in columns]


def _peek(examples: Iterable[Sequence[str]]) -> tuple[int, Iterable[Sequence[str]]]:
    """The number of texts in the first example, and all the examples still."""
    rest = iter(examples)
    for first in rest:
        width = len(first) if hasattr(first, "__len__") and not isinstance(first, str) else 1
        return width, itertools.chain([first], rest)
    return 2, ()
