"""Choosing the cells that the arguments ask for, and running them."""

import json
import sys
import tempfile
from argparse import Namespace
from dataclasses import asdict, replace
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path

import torch

from ..neural import Settings
from ..neural._settings import assignments
from . import table
from .plan import Cell, Data, Method
from .spec import changed_method, read_cells
from .task import Task
from .trial import Result, Trial
from .typed import build


def run(arguments: Namespace) -> str:
    if arguments.threads:
        torch.set_num_threads(arguments.threads)
    # Gradients of a nearly perfect model are so small that the CPU slows down on them.
    torch.set_flush_denormal(True)
    cells = _chosen(arguments) if arguments.spec else _from_flags(arguments)
    cells = [_changed(cell, arguments) for cell in cells]
    named = {cell.data.name: cell.data for cell in cells}
    task_of = lru_cache(1)(
        lambda name: Task(named[name], arguments.folder, arguments.dev, arguments.encoding)
    )
    # A missing file should stop the run before hours of training, not after.
    for name in named:
        task_of(name).categories()
    with tempfile.TemporaryDirectory() as scratch:
        out = arguments.out or Path(scratch)
        outcomes = [
            (cell, _results(cell, task_of(cell.data.name), out, arguments)) for cell in cells
        ]
    return json.dumps(table.as_json(outcomes)) if arguments.json else table.markdown(outcomes)


def _results(cell: Cell, task: Task, out: Path, arguments: Namespace) -> list[Result]:
    results = []
    for seed in range(cell.seeds):
        trial = Trial(cell, task, seed, out)
        result = trial.stored()
        if result is None and not arguments.no_train:
            name = f"{cell.data.name}, {cell.model}, {cell.method.name}, seed {seed}"
            result = trial.run(arguments.keep_models)
            told = f"declined: {result.declined}" if result.declined else f"{result.exact:.1f}%"
            told += "" if result.slot_f1 is None else f", slot F1 {result.slot_f1:.1f}"
            print(f"{name}: {told} ({result.cpu_seconds:.0f} CPU s)", file=sys.stderr)
        results += [result] if result else []
    return results


def _chosen(arguments: Namespace) -> list[Cell]:
    cells = read_cells(arguments.spec, arguments.encoding)
    for flag in ("data", "models", "methods"):
        names = [
            {"data": cell.data.name, "models": cell.model, "methods": cell.method.name}[flag]
            for cell in cells
        ]
        patterns = getattr(arguments, flag) or ["*"]
        for pattern in patterns:
            if not any(fnmatchcase(name, pattern) for name in names):
                known = ", ".join(dict.fromkeys(names)) or "no [[runs]]"
                raise ValueError(f"--{flag} {pattern}: {arguments.spec} has {known}")
        cells = [
            cell
            for cell, name in zip(cells, names, strict=True)
            if any(fnmatchcase(name, pattern) for pattern in patterns)
        ]
    return cells


def _from_flags(arguments: Namespace) -> list[Cell]:
    column = arguments.category
    data = Data(
        name=Path(arguments.test).stem,
        train=arguments.train,
        test=arguments.test,
        category=int(column) if column and column.isdecimal() else column,
        task=arguments.task,
    )
    return [
        Cell(
            data=data,
            method=changed_method(Method(name=method, method=method), {}, {}, "--methods"),
            model=model,
            settings=build(Settings, {"model": model}, "--models"),
            seeds=3,
        )
        for model in arguments.models or ["lstm-copy"]
        for method in arguments.methods or ["none", "swap"]
    ]


def _changed(cell: Cell, arguments: Namespace) -> Cell:
    return replace(
        cell,
        settings=build(Settings, asdict(cell.settings) | assignments(arguments.set), "--set"),
        method=changed_method(cell.method, assignments(arguments.option), {}, "--option"),
        seeds=arguments.seeds or cell.seeds,
    )
