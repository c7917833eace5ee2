"""Reading an experiment's settings file."""

import difflib
import re
import tomllib
import types
import typing
from collections.abc import Iterable
from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from .. import _lexsym
from ..neural import Settings, VqVaeSettings
from ..neural.storage import check_version
from .plan import Cell, Data, Method

BUNDLED = Path(__file__).with_name("bundled")
Table = dict[str, Any]
Built = TypeVar("Built")
_NAMED = ("data", "models", "methods")


@dataclass(frozen=True, kw_only=True)
class _Run:
    data: str
    model: str
    methods: list[str]
    quantiser: str | None = None
    seeds: int | None = None
    paper: dict[str, float] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    """Changes to the model's settings."""
    options: dict[str, Any] = field(default_factory=dict)
    """Changes to every method's."""


@dataclass(frozen=True, kw_only=True)
class _File:
    version: int
    include: list[str] = field(default_factory=list)
    seeds: int = 3
    data: dict[str, Table] = field(default_factory=dict)
    models: dict[str, Table] = field(default_factory=dict)
    methods: dict[str, Table] = field(default_factory=dict)
    runs: list[Table] = field(default_factory=list)


def read_cells(name: str) -> list[Cell]:
    """The cells of a file, or of a bundled one."""
    path = Path(name) if Path(name).is_file() else BUNDLED / f"{name}.toml"
    if not path.is_file():
        names = ", ".join(sorted(path.stem for path in BUNDLED.glob("*.toml")))
        raise ValueError(f"{name}: no such file; the bundled settings are: {names}")
    file, places = _read(path, ())
    cells = []
    for number, table in enumerate(file.runs):
        place = _place(path, r"\[\[runs\]\]", number)
        run = _build(_Run, table, place)
        data = _build(
            Data,
            {"name": run.data} | _named("data", file.data, run.data, place),
            places["data", run.data],
        )
        model = {"model": run.model} | file.models.get(run.model, {})
        _build(Settings, model, places.get(("models", run.model), place))
        settings = _build(Settings, model | run.settings, place)
        quantiser = None
        if run.quantiser is not None:
            its_place = places.get(("models", run.quantiser), place)
            quantiser = _build(
                VqVaeSettings, _named("models", file.models, run.quantiser, place), its_place
            )
        seeds = list(range(file.seeds if run.seeds is None else run.seeds))
        for method in run.methods:
            made = Method(name=method, method=method)
            its_place = places.get(("methods", method), place)
            made = changed_method(made, file.methods.get(method, {}), file.models, its_place)
            made = changed_method(made, run.options, file.models, place)
            paper = run.paper.get(method)
            cells.append(
                Cell(
                    data=data,
                    method=made,
                    model=run.model,
                    settings=settings,
                    seeds=seeds,
                    paper=paper,
                    quantiser=quantiser,
                )
            )
    return cells


def changed_method(method: Method, table: Table, models: dict[str, Table], place: str) -> Method:
    """Keys that an experiment does not know are the augmenter's."""
    own = {field.name for field in fields(Method)} - {"name", "options"}
    known = {key: value for key, value in table.items() if key in own}
    for key in {"reorderer", "generator"} & known.keys():
        model = {"model": known[key]} | models.get(str(known[key]), {})
        known[key] = _build(Settings, model, place)
    options = method.options | {key: value for key, value in table.items() if key not in own}
    changed = _build(Method, vars(method) | known | {"options": options}, place)
    if changed.method not in ("none", "self-training"):
        try:
            # The engine knows its methods' names, and a wrong one should not wait for its turn.
            _lexsym.uses_links(changed.method)
        except ValueError as error:
            raise ValueError(f"{place}: {error}, none, self-training") from error
    # The row that others are compared with is the same whatever they are told.
    return Method(name=method.name, method="none") if changed.method == "none" else changed


def settings_of(table: Table, place: str) -> Settings:
    return _build(Settings, table, place)


def _read(path: Path, including: tuple[Path, ...]) -> tuple[_File, dict[tuple[str, str], str]]:
    """A file with the tables that it includes, and where each named table stands."""
    if path.resolve() in including:
        raise ValueError(f"{path}: it includes itself")
    try:
        table = tomllib.loads(_text(path))
    except (tomllib.TOMLDecodeError, UnicodeError, RecursionError) as error:
        raise ValueError(f"{path}: {error}") from error
    check_version(path, table.get("version"))
    file = _build(_File, table, str(path))
    places = {
        (kind, name): _place(path, rf'\[{kind}\."?{re.escape(name)}"?\]', 0)
        for kind in _NAMED
        for name in getattr(file, kind)
    }
    for name in file.include:
        other, its_places = _read(path.parent / name, (*including, path.resolve()))
        places = its_places | places
        for kind in _NAMED:
            getattr(file, kind).update(getattr(other, kind) | getattr(file, kind))
    return file, places


def _text(path: Path) -> str:
    data = path.read_bytes()
    return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")


def _place(path: Path, header: str, occurrence: int) -> str:
    lines = [at for at, line in enumerate(_text(path).splitlines(), 1) if re.match(header, line)]
    return f"{path}: line {lines[occurrence]}" if occurrence < len(lines) else str(path)


def _named(kind: str, tables: dict[str, Table], name: str, place: str) -> Table:
    if name not in tables:
        raise ValueError(f"{place}: there is no [{kind}.{name}]{suggestion(name, tables)}")
    return tables[name]


def suggestion(name: str, known: Iterable[str]) -> str:
    return "".join(
        f"; did you mean `{near}`?" for near in difflib.get_close_matches(name, known, 1)
    )


def _build(kind: type[Built], table: Table, place: str) -> Built:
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
