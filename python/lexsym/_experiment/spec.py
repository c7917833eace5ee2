"""Reading an experiment's settings file."""

import re
import tomllib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from .. import _lexsym
from .._augmenter import Options
from .._files import check_version, read_text
from ..neural import Settings, VqVaeSettings
from .plan import MENTIONS, Cell, Data, Method
from .typed import Table, build, suggestion

VERSION = 1
BUNDLED = Path(__file__).with_name("bundled")
_NAMED = ("data", "models", "methods")
_SET_BY_THE_EXPERIMENT = {"seed", "leave", "reorderer", "sequence_model"}
_FIT_OPTIONS = Options.__optional_keys__ - _SET_BY_THE_EXPERIMENT
_FIT_OPTIONS |= {"lexicon", "keep", "values", "aligner", "links", "rank"}
_SELF_TRAINING_OPTIONS = frozenset({"direction", "temperature"})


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


def read_cells(name: str, encoding: str | None = None) -> list[Cell]:
    """The cells of a file, or of a bundled one."""
    path = Path(name) if Path(name).is_file() else BUNDLED / f"{name}.toml"
    if not path.is_file():
        names = ", ".join(sorted(path.stem for path in BUNDLED.glob("*.toml")))
        raise ValueError(f"{name}: no such file; the bundled settings are: {names}")
    (file, places), text = _read(path, (), encoding), read_text(path, encoding)
    cells = []
    for number, table in enumerate(file.runs):
        place = _place(path, text, r"\[\[runs\]\]", number)
        run = build(_Run, table, place)
        data = build(
            Data,
            {"name": run.data} | _named("data", file.data, run.data, place),
            places["data", run.data],
        )
        model = {"model": run.model} | file.models.get(run.model, {})
        build(Settings, model, places.get(("models", run.model), place))
        settings = build(Settings, model | run.settings, place)
        quantiser = None
        if run.quantiser is not None:
            its_place = places.get(("models", run.quantiser), place)
            quantiser = build(
                VqVaeSettings, _named("models", file.models, run.quantiser, place), its_place
            )
        seeds = file.seeds if run.seeds is None else run.seeds
        if seeds < 1:
            raise ValueError(f"{place}: `seeds` must be at least 1")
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
        known[key] = build(Settings, model, place)
    options = method.options | {key: value for key, value in table.items() if key not in own}
    changed = build(Method, vars(method) | known | {"options": options}, place)
    if changed.method == "none":
        # The baseline takes no options, even those that are given for every method.
        return Method(name=method.name, method="none")
    # A fault should not wait for its turn, which may be hours away.
    allowed = _SELF_TRAINING_OPTIONS if changed.method == "self-training" else _FIT_OPTIONS
    if key := min(options.keys() - allowed, default=""):
        raise ValueError(f"{place}: there is no option `{key}`{suggestion(key, allowed | own)}")
    if changed.method not in ("self-training", MENTIONS):
        try:
            # The engine knows its methods' names.
            _lexsym.uses_links(changed.method)
        except ValueError as error:
            raise ValueError(f"{place}: {error}, none, self-training, {MENTIONS}") from error
    return changed


def _read(
    path: Path, including: tuple[Path, ...], encoding: str | None
) -> tuple[_File, dict[tuple[str, str], str]]:
    """A file with the tables that it includes, and where each named table stands."""
    if path.resolve() in including:
        raise ValueError(f"{path}: it includes itself")
    text = read_text(path, encoding)
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path}: {error}") from error
    check_version(path, table.get("version"), VERSION)
    file = build(_File, table, str(path))
    places = {
        (kind, name): _place(path, text, rf'\[{kind}\."?{re.escape(name)}"?\]')
        for kind in _NAMED
        for name in getattr(file, kind)
    }
    for name in file.include:
        other, its_places = _read(path.parent / name, (*including, path.resolve()), encoding)
        places = its_places | places
        for kind in _NAMED:
            getattr(file, kind).update(getattr(other, kind) | getattr(file, kind))
    return file, places


def _place(path: Path, text: str, header: str, occurrence: int = 0) -> str:
    lines = [at for at, line in enumerate(text.split("\n"), 1) if re.match(rf"\s*{header}", line)]
    return f"{path}: line {lines[occurrence]}" if occurrence < len(lines) else str(path)


def _named(kind: str, tables: dict[str, Table], name: str, place: str) -> Table:
    if name not in tables:
        raise ValueError(f"{place}: there is no [{kind}.{name}]{suggestion(name, tables)}")
    return tables[name]
