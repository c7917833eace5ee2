"""A table from a file as a dataclass, with its keys and types checked."""

import difflib
import re
import types
import typing
from collections.abc import Iterable
from dataclasses import MISSING, fields
from typing import Any, TypeVar

Table = dict[str, Any]
Built = TypeVar("Built")


def suggestion(name: str, known: Iterable[str]) -> str:
    return "".join(
        f"; did you mean `{near}`?" for near in difflib.get_close_matches(name, known, 1)
    )


def build(kind: type[Built], table: Table, place: str) -> Built:
    hints = typing.get_type_hints(kind)
    for key, value in table.items():
        if key not in hints:
            raise ValueError(f"{place}: unknown key `{key}`{suggestion(key, hints)}")
        if not _fits(value, hints[key]):
            wanted = re.sub(r"<class '|'>| \| None|typing\.", "", str(hints[key]))
            raise ValueError(f"{place}: `{key}` must be {wanted}, not {value!r}")
    for part in fields(typing.cast(Any, kind)):
        if part.name not in table and part.default is part.default_factory is MISSING:
            raise ValueError(f"{place}: `{part.name}` is missing")
    try:
        return kind(**table)
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from error


def _fits(value: object, hint: Any) -> bool:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (types.UnionType, typing.Union):
        return any(_fits(value, option) for option in arguments)
    if origin is list:
        return isinstance(value, list) and all(_fits(item, arguments[0]) for item in value)
    if origin is dict:
        return isinstance(value, dict) and all(_fits(it, arguments[1]) for it in value.values())
    return hint is Any or type(value) is hint or (hint is float and type(value) is int)
