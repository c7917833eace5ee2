"""The rows that each method trains on."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import lexsym

from .. import _lexsym
from ..neural import Agreement, Parser, Reorderer, Settings, self_train
from .plan import MENTIONS, Method
from .task import Row, Task

T = TypeVar("T")
Epochs = Callable[[int], Sequence[Row]]
MAP_SYMBOLS = ("swap", "group", "local", "substitute")


def epochs_of(method: Method, task: Task, settings: Settings, checkpoints: Path) -> Epochs:
    """The rows of each epoch. Any model that a method trains keeps a checkpoint in that folder."""
    rows = list(task.train)
    if method.method == "none":
        return lambda _: rows
    if method.method == MENTIONS:
        raise ValueError(f"`{MENTIONS}` replaces slots, so it needs --task tagger")

    def with_seed_and_device(model: Settings) -> Settings:
        return replace(model, seed=settings.seed, device=settings.device)

    options: dict[str, Any] = dict(method.options)
    if method.reorderer:
        checkpoint = checkpoints / "reorderer.pt"
        options["reorderer"] = Reorderer(
            settings=with_seed_and_device(method.reorderer),
            constrained=method.constrained,
            checkpoint=checkpoint,
        )
    tested = {_source_key(row) for row in task.test} if method.exclude_test else set()

    def is_held_out(row: Row) -> bool:
        return method.exclude_test and _source_key(row) in tested

    if method.method in MAP_SYMBOLS and method.count is None and not method.agreement:
        online = fit(method, task.train, settings.seed, options | {"leave": method.original})
        return lambda epoch: [
            old if is_held_out(new) else new
            for old, new in zip(
                rows, online.batch(rows, range(len(rows)), epoch=epoch), strict=True
            )
        ]

    new: Sequence[Row]
    if method.method == "self-training":
        if isinstance(method.count, str):
            raise ValueError("self-training needs a number as its `count`")
        models = with_seed_and_device(method.generator or settings)
        new = self_train(
            rows, settings=models, count=method.count, checkpoints=checkpoints, **options
        )
    else:
        count: Any = method.count
        new = fit(method, task.train, settings.seed, options).generate(count)
    new = [row for row in new if not is_held_out(row)]
    if method.agreement:
        judge = Parser.train(
            task.pairs(rows), settings=settings, checkpoint=checkpoints / "agreement.pt"
        )
        new = _agreed(new, task, Agreement(judge))
    mixed = with_originals(rows, new, method.original)
    return lambda _: mixed


def fit(
    method: Method, data: lexsym.Dataset, seed: int, options: dict[str, Any]
) -> lexsym.Augmenter:
    try:
        return lexsym.Augmenter.fit(data, method=method.method, seed=seed, **options)
    except TypeError as error:
        raise ValueError(f"the method `{method.name}`: {error}") from error


def _source_key(row: Row) -> int:
    return _lexsym.Rows(["source"], [row[:1]]).source_fingerprints()[0]


def _agreed(rows: Sequence[Row], task: Task, agreement: Agreement) -> list[Row]:
    verdicts = [judgement.verdict for judgement in agreement.judge(task.pairs(rows))]
    views = len(verdicts) // max(len(rows), 1)
    return [
        row
        for at, row in enumerate(rows)
        if "invalid" not in verdicts[at * views : (at + 1) * views]
    ]


def with_originals(rows: Sequence[T], new: Sequence[T], share: float) -> list[T]:
    """The original rows come at least once, and as often as makes them that share."""
    return list(rows) * max(1, round(len(new) * share / (1 - share) / len(rows))) + list(new)


def rows_seen(epochs: Epochs, settings: Settings) -> set[tuple[str, ...]]:
    """The rows of every epoch that training began."""
    shown = settings.steps * settings.accumulate * settings.batch
    return {tuple(row) for epoch in range(-(-shown // len(epochs(0)))) for row in epochs(epoch)}
