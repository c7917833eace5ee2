"""The keyword `values=`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from lexsym import _tables
from lexsym._data import Table
from lexsym._files import StrPath

_One: TypeAlias = Mapping[str, Iterable[object]] | Table | StrPath
Values: TypeAlias = _One | Sequence[_One]


def native(values: Values | None) -> list[Any]:
    """Each part as a path, as a name with JSON Lines, or as pairs of a name and a value."""
    if values is None:
        return []
    if isinstance(values, str | os.PathLike):
        return [values]
    if isinstance(values, Mapping):
        listed = {name: [it] if isinstance(it, str) else it for name, it in values.items()}
        return [
            [(str(name), str(it)) for name, its in listed.items() for it in its if _is_given(it)]
        ]
    if table := _tables.unpack(values):
        return [("the values", "\n".join(map(table[0].line, table[1])))]
    parts: Any = values
    return [it for part in parts for it in native(part)]


def _is_given(value: object) -> bool:
    """A column of pandas has `NaN` or `NA` in its gaps."""
    return _tables.TableType().line({"": value}) != '{"": null}'
