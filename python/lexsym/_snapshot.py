"""What a pickle keeps of a data file, which may be gone when the pickle is opened."""

from collections.abc import Callable
from typing import Any, TypeAlias

from lexsym import _lexsym
from lexsym.errors import InputError

Spans: TypeAlias = list[list[tuple[int, int, int, int]]]


class Snapshot:
    """Answers from a `snapshot` as the file would."""

    def __init__(self, stored: dict[str, Any]) -> None:
        self._name: str = stored["name"]
        self._names: list[str] = stored["names"]
        self._columns: list[list[str]] = stored["columns"]
        self._lines: list[int] = stored["lines"]
        self._categories: list[str] | None = stored["categories"]
        self._links: Spans | InputError | None = stored["links"]

    def name(self) -> str:
        return self._name

    def column_names(self) -> list[str]:
        return self._names

    def column_at(self, position: int) -> list[str]:
        return list(self._columns[position])

    def column(self, name: str) -> list[str]:
        numbers = [str(at + 1) for at in range(len(self._names))]
        folded = [known.lower() for known in self._names]
        for names, wanted in ((self._names, name), (numbers, name), (folded, name.lower())):
            if wanted in names:
                return self.column_at(names.index(wanted))
        raise InputError(f"{self._name}: there is no column `{name}`", self._name)

    def lines(self) -> list[int]:
        return self._lines

    def categories(self) -> list[str] | None:
        return self._categories

    def links(self) -> Spans | None:
        if isinstance(self._links, InputError):
            raise self._links
        return self._links


def snapshot(
    file: _lexsym.File | Snapshot, selected: Callable[[list[Any]], list[Any]]
) -> dict[str, Any]:
    """The columns of the selected rows. A fault in the links waits until they are used."""
    names, categories = file.column_names(), file.categories()
    links: Spans | InputError | None
    try:
        found = file.links()
        links = found and selected(found)
    except InputError as fault:
        links = fault
    return {
        "name": file.name(),
        "names": names,
        "columns": [selected(file.column_at(at)) for at in range(len(names))],
        "lines": selected(file.lines()),
        "categories": categories and selected(categories),
        "links": links,
    }
