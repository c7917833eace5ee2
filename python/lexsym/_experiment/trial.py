"""Training and scoring one cell with one seed."""

import json
import shutil
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from statistics import fmean

import lexsym

from .._files import check_version, read_text, replacing
from ..neural._fingerprint import fingerprint
from ..neural._loop import without_device
from ..neural._tagger import sentences_of
from ..neural._trained import Trained
from . import parsing, tagging, visual
from .plan import Cell
from .task import Task
from .typed import build

VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Result:
    """Shares are in percent."""

    seed: int
    declined: str | None = None
    exact: float | None = None
    slot_f1: float | None = None
    overlap: float | None = None
    """The test pairs that the method made."""
    exact_elsewhere: float | None = None
    """Exact match on the other test pairs."""
    categories: dict[str, float] = field(default_factory=dict)
    parameters: int = 0
    cpu_seconds: float = 0.0


class Trial:
    """Its files have a name that changes with its rows and settings, so none is used when stale."""

    def __init__(self, cell: Cell, task: Task, seed: int, out: Path) -> None:
        self._cell, self._task = cell, task
        self._settings = replace(cell.settings, seed=seed)
        rows: list[object]
        if task.is_tagging:
            rows = [
                list(task.train),
                *map(sentences_of, (task.train, task.test)),
                task.categories(),
            ]
        else:
            rows = [task.pairs(task.train), task.test_pairs, task.categories()]
        if task.has_images:
            rows += [list(task.train), list(task.test), cell.quantiser]
        key = fingerprint(without_device(self._settings), replace(cell.method, name=""), rows)
        self._path = out / f"{key}.json"
        self._checkpoints = out / key

    def stored(self) -> Result | None:
        if not self._path.exists():
            return None
        try:
            content = json.loads(read_text(self._path))
            check_version(self._path, content["version"], VERSION)
            return build(Result, dict(content["result"]), str(self._path))
        except (json.JSONDecodeError, KeyError, TypeError) as error:
            raise ValueError(f"{self._path}: not a result; remove it to train again") from error

    def run(self, keep_model: bool) -> Result:
        try:
            result = self._measure(keep_model)
        except lexsym.DeclinedError as error:
            result = Result(seed=self._settings.seed, declined=str(error))
        cell = self._cell
        names = {"data": cell.data.name, "model": cell.model, "method": cell.method.name}
        content = {"version": VERSION, **names, "result": asdict(result)}
        with replacing(self._path) as file:
            file.write(f"{json.dumps(content, indent=1)}\n".encode())
        shutil.rmtree(self._checkpoints, ignore_errors=True)
        return result

    def _measure(self, keep_model: bool) -> Result:
        start, task, settings = time.process_time(), self._task, self._settings
        job, f1 = (replace(self._cell, settings=settings), task, self._checkpoints), None
        model: Trained
        if task.is_tagging:
            model, right, was_made, f1 = tagging.score(*job)
        else:
            model, right, was_made = (visual.score if task.has_images else parsing.score)(*job)
        if keep_model:
            model.save(self._path.with_suffix(".pt"))

        by_category = defaultdict(list)
        for category, is_right in zip(task.categories() or [], right, strict=False):
            by_category[category].append(is_right)
        others = [is_right for is_right, it in zip(right, was_made, strict=True) if not it]
        return Result(
            seed=settings.seed,
            exact=_percent(right),
            slot_f1=None if f1 is None else round(100 * f1, 3),
            overlap=_percent(was_made),
            exact_elsewhere=_percent(others) if others else None,
            categories={name: _percent(by_category[name]) for name in sorted(by_category)},
            parameters=model.parameter_count,
            cpu_seconds=round(time.process_time() - start, 1),
        )


def _percent(flags: Iterable[bool]) -> float:
    return round(100 * fmean(flags), 3)
