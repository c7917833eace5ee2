"""Tables in memory: lists of dictionaries, and those of pandas, Arrow and Hugging Face.

The engine reads and writes their rows as JSON. A `TableType` holds what JSON does not say.
"""

import datetime
import decimal
import json
import math
import numbers
import re
import sys
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

from lexsym.errors import UsageError

Record: TypeAlias = dict[Any, Any]


def _parse_datetime(text: str) -> object:
    if re.search(r"\.\d{7}", text):
        # Python's own type has no nanoseconds.
        import pandas as pd

        return pd.Timestamp(text)
    return datetime.datetime.fromisoformat(text)


def _duration_text(duration: datetime.timedelta) -> str:
    """In seconds, as ISO 8601 has it: `PT1.5S`."""
    whole = duration.days * 86_400 + duration.seconds
    part = duration.microseconds * 1000 + getattr(duration, "nanoseconds", 0)
    return f"PT{decimal.Decimal(whole * 10**9 + part) / 10**9:f}S"


def _parse_duration(text: str) -> object:
    nanoseconds = int(decimal.Decimal(text.removeprefix("PT").removesuffix("S")) * 10**9)
    if nanoseconds % 1000:
        import pandas as pd

        return pd.Timedelta(nanoseconds)
    return datetime.timedelta(microseconds=nanoseconds // 1000)


# JSON holds these as text. A `datetime` is a `date` too, so it comes first.
_SPELLED: dict[str, tuple[type, Callable[[str], object]]] = {
    "datetime": (datetime.datetime, _parse_datetime),
    "date": (datetime.date, datetime.date.fromisoformat),
    "time": (datetime.time, datetime.time.fromisoformat),
    "duration": (datetime.timedelta, _parse_duration),
    "decimal": (decimal.Decimal, decimal.Decimal),
    "uuid": (uuid.UUID, uuid.UUID),
}


class _Opaque(TypeError):
    """A value that JSON cannot hold, such as a picture or a recording."""


def is_instance(value: object, module: str, name: str) -> bool:
    """No value can be of a module that nobody has imported."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def is_table(value: object) -> bool:
    """Whether it is a library's table, whose items need not be its rows."""
    return hasattr(value, "columns") or hasattr(value, "column_names")


def is_record(value: object) -> bool:
    return isinstance(value, Mapping) or is_instance(value, "pandas", "Series")


@dataclass(kw_only=True)
class TableType:
    """A table's library and the types of its columns, as plain data that pickles and models store."""

    kind: Literal["records", "pandas", "arrow", "datasets"] = "records"
    columns: list[Any] = field(default_factory=list)
    opaque: list[str] = field(default_factory=list)
    """The columns that JSON cannot hold. They are empty in new rows."""
    spelled: dict[str, str] = field(default_factory=dict)
    """Those that it holds as text, each with its type."""
    labels: dict[str, list[str]] = field(default_factory=dict)
    """The names of the classes in each column of class labels. Nested keys are joined by dots."""
    schema: dict[str, Any] = field(default_factory=dict)
    """The library's own account of the columns."""

    def line(self, record: Mapping[Any, Any]) -> str:
        """A record as JSON, with names for its class labels and null for what JSON cannot hold."""
        members = {}
        for key, value in record.items():
            try:
                members[str(key)] = self._plain(value, str(key), is_nested=False)
            except _Opaque:
                members[str(key)] = None
        return json.dumps(members, ensure_ascii=False)

    def lines(self, records: Sequence[Record]) -> str:
        """The table's own rows. It takes note of their columns, and leaves out the opaque ones."""
        self.columns = self.columns or list(dict.fromkeys(key for it in records for key in it))
        rows: list[dict[str, Any]] = [{} for _ in records]
        for column in self.columns:
            name, present = str(column), [at for at, it in enumerate(records) if column in it]
            values = [records[at][column] for at in present]
            try:
                plain = [self._plain(value, name, is_nested=False) for value in values]
            except _Opaque:
                self.opaque.append(name)
                continue
            for at, value in zip(present, plain, strict=True):
                rows[at][name] = value
            kinds = {
                _spelling(it) for it, its in zip(values, plain, strict=True) if its is not None
            }
            if len(kinds) == 1 and (kind := kinds.pop()):
                self.spelled[name] = kind
        return "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)

    def record(self, line: str) -> Record:
        """The reverse of `line`."""
        labels = {str(column): column for column in self.columns}
        members = json.loads(line).items()
        return {labels.get(name, name): self._typed(value, name) for name, value in members}

    def with_labels_of(self, other: "TableType", records: Sequence[Record]) -> "TableType":
        """Where these records number their classes and have no names for them, the other's apply."""
        numbered = {
            path: names
            for path, names in other.labels.items()
            if isinstance(first_value(records, path), numbers.Integral)
        }
        return replace(self, labels=numbered | self.labels)

    def table(self, records: list[Record]) -> Any:
        """Records as a table of this type."""
        if self.kind == "records":
            return records
        names = dict.fromkeys([*self.columns, *(key for it in records for key in it)])
        columns = {name: [record.get(name) for record in records] for name in names}
        build = {"pandas": _frame, "arrow": _arrow_table, "datasets": _dataset}[self.kind]
        return build(columns, self.schema)

    def _plain(self, value: Any, path: str, *, is_nested: bool) -> Any:
        if value is None or isinstance(value, str | bool):
            return value
        if isinstance(value, int):
            names = self.labels.get(path)
            return value if names is None else names[value] if 0 <= value < len(names) else None
        if isinstance(value, float):
            return None if math.isnan(value) else value
        if isinstance(value, Mapping):
            # Arrow gives each object of a column the keys of all the others.
            is_padded = self.kind in ("arrow", "datasets")
            return {
                str(key): self._plain(inner, f"{path}.{key}", is_nested=True)
                for key, inner in value.items()
                if not (is_padded and inner is None)
            }
        if isinstance(value, list | tuple):
            return [self._plain(item, path, is_nested=True) for item in value]
        if "pandas" in sys.modules and sys.modules["pandas"].isna(value) is True:
            return None
        if _spelling(value) and not is_nested:
            return _duration_text(value) if isinstance(value, datetime.timedelta) else str(value)
        # NumPy's numbers and arrays, and PyTorch's tensors.
        # Its times in nanoseconds would become bare numbers.
        if hasattr(value, "tolist") and not str(getattr(value, "dtype", "")).endswith("[ns]"):
            return self._plain(value.tolist(), path, is_nested=is_nested)
        raise _Opaque

    def _typed(self, value: Any, path: str) -> Any:
        if isinstance(value, dict) and self.labels:
            return {key: self._typed(inner, f"{path}.{key}") for key, inner in value.items()}
        if isinstance(value, list) and self.labels:
            return [self._typed(item, path) for item in value]
        if isinstance(value, str) and path in self.labels:
            if value and value not in self.labels[path]:
                raise UsageError(f"a new row needs the label `{value}`, which `{path}` lacks")
            return self.labels[path].index(value) if value else None
        if isinstance(value, str) and path in self.spelled:
            try:
                return _SPELLED[self.spelled[path]][1](value)
            except (ValueError, ArithmeticError):
                # It was emptied, or is a renewed id.
                return value or None
        return value


def unpack(data: object) -> tuple[TableType, list[Record]] | None:
    """The type and the rows of a table, or `None` for anything else, such as a list of tuples."""
    table: Any = data
    if is_instance(data, "pandas", "DataFrame"):
        return _of_frame(table)
    if is_instance(data, "datasets", "Dataset") or is_instance(data, "datasets", "IterableDataset"):
        is_stream = is_instance(data, "datasets", "IterableDataset")
        rows = list(table if is_stream else table.with_format(None))
        return type_of_features(table.features or {}), rows
    if is_instance(data, "pyarrow", "Table"):
        schema = {"arrow": table.schema.serialize().to_pybytes().hex()}
        return TableType(kind="arrow", columns=table.column_names, schema=schema), table.to_pylist()
    if isinstance(data, Mapping):
        return TableType(), _of_columns(data)
    # Polars has `to_dicts`. Any other table would give its columns, or their names, as its rows.
    if hasattr(data, "to_dicts"):
        return TableType(), table.to_dicts()
    if is_table(data):
        raise TypeError(
            f"lexsym cannot read a {type(data).__name__}: give its rows as dictionaries"
        )
    if isinstance(data, list | tuple) and data and is_record(data[0]):
        for at, row in enumerate(data):
            if not is_record(row):
                raise TypeError(f"example {at} is no dictionary, as the first is: {row!r:.200}")
        return TableType(), [dict(row) for row in data]
    return None


def type_of_features(features: Mapping[str, Any]) -> TableType:
    """That of a `datasets` table."""
    labels = {}

    def visit(feature: Any, path: str) -> None:
        if isinstance(feature, Mapping):
            for key, inner in feature.items():
                visit(inner, f"{path}.{key}" if path else key)
        elif hasattr(feature, "feature"):
            visit(feature.feature, path)
        elif is_instance(feature, "datasets", "ClassLabel"):
            labels[path] = list(feature.names)

    visit(features, "")
    schema = sys.modules["datasets"].Features(features).to_dict()
    return TableType(kind="datasets", columns=list(features), labels=labels, schema=schema)


def first_value(value: Any, path: str) -> Any:
    """The first that is no list, no object and not missing, under some keys that are joined by dots."""
    if isinstance(value, Mapping):
        key, rest = (path, "") if path in value else path.partition(".")[::2]
        return first_value(value.get(key), rest)
    if isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0:
        return next((it for item in value if (it := first_value(item, path)) is not None), None)
    return value.item() if hasattr(value, "item") else value


def _of_columns(columns: Mapping[Any, Any]) -> list[Record]:
    values = list(columns.values())
    if any(map(is_table, values)):
        raise TypeError(f"these are several tables; choose one of: {', '.join(map(str, columns))}")
    if not all(isinstance(it, Iterable) and not isinstance(it, str | Mapping) for it in values):
        raise TypeError(
            "a dictionary of examples has a list for each column; put one record in a list"
        )
    if len({len(it) for it in values}) > 1:
        raise UsageError("the columns are not equally long")
    return [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]


def _spelling(value: object) -> str | None:
    return next((name for name, (kind, _) in _SPELLED.items() if isinstance(value, kind)), None)


def _of_frame(frame: Any) -> tuple[TableType, list[Record]]:
    index = list(frame.index.names)
    # An index with a name is a column, such as an id.
    index = index if all(it is not None and it not in frame.columns for it in index) else []
    frame = frame.reset_index() if index else frame
    if not frame.columns.is_unique or frame.columns.nlevels > 1:
        raise UsageError("each column of the DataFrame needs one name of its own")
    types = {
        str(name): {"categories": kind.categories.tolist(), "ordered": bool(kind.ordered)}
        if str(kind) == "category"
        else str(kind)
        for name, kind in frame.dtypes.items()
    }
    schema = {"types": types, "index": index}
    table_type = TableType(kind="pandas", columns=frame.columns.tolist(), schema=schema)
    return table_type, frame.to_dict("records")


def _frame(columns: dict[Any, list[Any]], schema: dict[str, Any]) -> Any:
    import pandas as pd

    def column(values: list[Any], kind: Any) -> Any:
        if isinstance(kind, dict):
            # An emptied cell is missing, and a new value is a new category.
            known = kind["categories"]
            values = [
                None if pd.isna(it) or (it == "" and it not in known) else it for it in values
            ]
            names = dict.fromkeys([*known, *(it for it in values if it is not None)])
            return pd.Series(values, dtype=pd.CategoricalDtype(list(names), kind["ordered"]))
        # NumPy's whole numbers and truth values cannot be missing, and their namesakes can.
        if (
            kind
            and any(it is None for it in values)
            and kind.startswith(("int", "uint", "bool"))
            and "[" not in kind
        ):
            kind = {"b": "boolean", "i": kind.title(), "u": kind.replace("ui", "UI")}[kind[0]]
        try:
            return pd.Series(values, dtype=kind)
        except (TypeError, ValueError, OverflowError, NotImplementedError):
            # A renewed id may outgrow its type, and not every type can be named.
            return pd.Series(values)

    types = schema.get("types", {})
    frame = pd.DataFrame({name: column(it, types.get(str(name))) for name, it in columns.items()})
    return frame.set_index(schema["index"]) if schema.get("index") else frame


def _arrow_table(columns: dict[Any, list[Any]], schema: dict[str, Any]) -> Any:
    import pyarrow as pa

    known = pa.ipc.read_schema(pa.py_buffer(bytes.fromhex(schema["arrow"]))) if schema else []
    types = {it.name: it.type for it in known}
    return pa.table({name: pa.array(values, types.get(name)) for name, values in columns.items()})


def _dataset(columns: dict[Any, list[Any]], schema: dict[str, Any]) -> Any:
    import datasets

    known = datasets.Features.from_dict(schema)
    others = {str(name): values for name, values in columns.items() if name not in known}
    guessed = datasets.Dataset.from_dict(others, on_mixed_types="use_json").features
    features = datasets.Features({str(it): known.get(it) or guessed[str(it)] for it in columns})
    return datasets.Dataset.from_dict({str(name): it for name, it in columns.items()}, features)
