"""A data set's rows, and the pairs that a model makes of them."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path

import lexsym

from .._files import read_text
from ..neural._tokens import Pair
from .plan import Data

Row = Sequence[str]


class Task:
    def __init__(self, data: Data, folder: Path, on_dev: bool, encoding: str | None = None) -> None:
        self._data, self._folder, self._encoding = data, folder, encoding
        self._ignored = str.maketrans(data.ignore, " " * len(data.ignore))
        scored = data.dev if on_dev else data.test
        if scored is None:
            raise ValueError(f"the data `{data.name}` has no `{'dev' if on_dev else 'test'}` file")
        self.train = self._read("train")
        if data.id is None:
            self.test = self._read("dev" if on_dev else "test")
        else:
            ids = self.train.column(data.id)
            held = {
                name: _listed(folder / name, ids, encoding)
                for name in (data.test, data.dev)
                if name is not None
            }
            self.test = self.train.select(sorted(held[scored]))
            self.train = self.train.select(sorted(set(range(len(ids))).difference(*held.values())))
        if data.rows is not None and data.rows < len(self.train):
            self.train = self.train.select(
                sorted(random.Random(0).sample(range(len(self.train)), data.rows))
            )
        self.has_images = "image" in self.train.fields
        self.is_tagging = data.task == "tagger" or (data.task is None and _is_tagged(self.train))
        self.test_pairs = [] if self.is_tagging else self.pairs(self.test)
        if not self.test:
            raise ValueError(f"{folder / scored}: there are no rows to score")

    def pairs(self, rows: Iterable[Row]) -> list[Pair]:
        """One for each view of each row."""
        try:
            return [
                (source.format(*texts), target.format(*texts).translate(self._ignored))
                for texts in map(self._split_characters, rows)
                for source, target in self._data.views
            ]
        except (LookupError, ValueError, AttributeError, TypeError) as error:
            raise ValueError(
                f"the data `{self._data.name}` has the texts {', '.join(self.train.fields)}; each view"
                ' must make a source and a target of them, as ["{0}", "{1}"] does'
            ) from error

    def categories(self) -> list[str] | None:
        """The category of each test pair."""
        views = range(1, len(self._data.views) + 1)
        if self._data.category is not None:
            return [name for name in self.test.column(self._data.category) for _ in views]
        return [f"view {view}" for view in views] * len(self.test) if len(views) > 1 else None

    def file(self, part: str) -> Path:
        return self._folder / str(getattr(self._data, part))

    def image_folder(self, part: str) -> Path | None:
        return self._folder / self._data.images[part] if part in self._data.images else None

    def _read(self, part: str) -> lexsym.Dataset:
        return lexsym.read(
            self.file(part),
            lexicon=self._data.lexicon,
            images=self.image_folder(part),
            encoding=self._encoding,
        )

    def _split_characters(self, row: Row) -> Row:
        spaced = self._data.characters
        return [" ".join(text) if at in spaced else text for at, text in enumerate(row)]


def _is_tagged(data: lexsym.Dataset) -> bool:
    """A parse with its slots in brackets is a target in its own right."""
    is_parse = len(data.fields) > 1 and any("[" in texts[-1] for texts in data[:100])
    return not is_parse and data._rows.slots() is not None


def _listed(path: Path, ids: list[str], encoding: str | None) -> set[int]:
    """The rows whose IDs a file lists, one on each line."""
    wanted = [line.strip() for line in read_text(path, encoding).split("\n")]
    known = {"", *ids}
    for line, name in enumerate(wanted, 1):
        if name not in known:
            raise ValueError(f"{path}: line {line}: no row has the ID `{name}`")
    listed = set(wanted) - {""}
    return {row for row, name in enumerate(ids) if name in listed}
