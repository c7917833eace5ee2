"""A table's other columns, to and from the `records` of a model."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from lexsym import _lexsym
from lexsym._data import Example

Header = dict[str, Any]
Batch = Mapping[str, Sequence[Any]]


def header_for(names: Sequence[str], order: Sequence[str]) -> Header:
    listed = [{"name": name, "number": order.index(name) + 1} for name in names]
    return {"list": listed, "scope": None, "is_typed": True}


def header_of(rows: _lexsym.Rows) -> Header:
    stored = rows.select([]).columns()
    header: Header = json.loads(stored)["columns"] if stored else header_for([], [])
    return header


def names_in(header: Header) -> list[str]:
    return [column["name"] for column in header["list"]]


def attached(rows: _lexsym.Rows, header: Header, batch: Batch) -> _lexsym.Rows:
    """The rows with those of the header's columns that the batch has."""
    known = [(at, batch[name]) for at, name in enumerate(names_in(header)) if name in batch]
    cells = [[(at, *_cell(values[row])) for at, values in known] for row in range(len(rows))]
    return rows.with_columns(json.dumps({"columns": header, "cells": cells}))


def detached(rows: _lexsym.Rows, header: Header, batch: Batch) -> dict[str, list[Any]]:
    """The columns that `attached` took from the batch, as these rows have them."""
    names = names_in(header)
    values = {name: list(batch[name]) for name in names if name in batch}
    for row, cells in enumerate(json.loads(rows.columns() or "{}")["cells"]):
        for at, text, is_json in cells:
            column = values[names[at]]
            if (text, is_json) != _cell(column[row]):
                column[row] = json.loads(text) if is_json else text
    return values


def unsurveyed(value: Any, old: Example, new: Example) -> Any:
    """A cell of a column that the fit did not see. Only a plain value that names nothing that
    moved is kept."""
    if old == new or (not isinstance(value, str) and _is_scalar(value)):
        return value
    if not isinstance(value, str):
        return None
    return "" if _words([value]) & (_words(old) - _words(new)) else value


def _cell(value: Any) -> tuple[str, bool]:
    if isinstance(value, str):
        return value, False
    # NumPy's arrays and PyTorch's tensors have `tolist`.
    return json.dumps(value, ensure_ascii=False, default=lambda array: array.tolist()), True


def _is_scalar(value: Any) -> bool:
    return isinstance(value, int | float) or getattr(value, "ndim", None) == 0


def _words(texts: Sequence[str]) -> set[str]:
    return {word for text in texts for word in re.findall(r"[^\W_]+", text.casefold())}
