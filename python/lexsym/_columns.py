"""Examples in tables that have named columns."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from lexsym import _lexsym
from lexsym.errors import UsageError


def names_for(fields: Sequence[str] | None, columns: Sequence[str] | None) -> list[str]:
    """The column of each text. By default it is the field, numbered where several share one."""
    if columns is None and fields is not None:
        return [
            name if fields.count(name) == 1 else f"{name}_{fields[: at + 1].count(name)}"
            for at, name in enumerate(fields)
        ]
    names = [columns] if isinstance(columns, str) else list(columns or ())
    if not 0 < len(set(names)) == len(names) == len(fields or names):
        raise UsageError(f"{names} is not one column for each text: {', '.join(fields or ())}")
    return names


def check_present(names: Sequence[str], present: Iterable[str]) -> None:
    present = list(present)
    if missing := [name for name in names if name not in present]:
        raise UsageError(
            f"there is no column `{missing[0]}`, only {', '.join(present)}\n"
            "  help: columns= names the columns of the texts"
        )


def examples_in(batch: Mapping[str, Any], names: Sequence[str]) -> list[tuple[str, ...]]:
    check_present(names, batch)
    return list(zip(*(batch[name] for name in names), strict=True))


def as_columns(examples: Sequence[Sequence[str]], names: Sequence[str]) -> dict[str, list[str]]:
    return {name: [example[at] for example in examples] for at, name in enumerate(names)}


def fingerprints(examples: Iterable[Sequence[str]], width: int) -> list[int]:
    """64-bit hashes that ignore spacing. They also stand in for indices where a table has none."""
    return _lexsym.Rows([""] * width, examples).fingerprints()


def source_fingerprints(sources: Iterable[Sequence[str]], width: int) -> list[int]:
    """Hashes that are equal where `exclude=` takes two examples' sources for the same."""
    return _lexsym.Rows([""] * width, sources).source_fingerprints()
