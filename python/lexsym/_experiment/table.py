"""Results as Markdown tables, or as JSON."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from statistics import fmean, stdev
from typing import Any

from .plan import Cell
from .trial import Result

Outcome = tuple[Cell, list[Result]]


def markdown(outcomes: Sequence[Outcome]) -> str:
    summaries = [_summary(*outcome) for outcome in outcomes]
    tables = [_table([list(summaries[0]), *(list(it.values()) for it in summaries)])]
    for name in dict.fromkeys(cell.data.name for cell, _ in outcomes):
        scored = [(cell, _scored(results)) for cell, results in outcomes if cell.data.name == name]
        scored = [(cell, results) for cell, results in scored if results]
        if scored and scored[0][1][0].categories:
            tables.append(_by_category(name, scored))
    return "\n\n".join(tables)


def as_json(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    cells = [
        {
            "data": cell.data.name,
            "model": cell.model,
            "method": cell.method.name,
            "paper": cell.paper,
            "settings": asdict(cell.settings),
            "results": list(map(asdict, results)),
        }
        for cell, results in outcomes
    ]
    return {"version": 1, "cells": cells}


def _scored(results: list[Result]) -> list[Result]:
    return [result for result in results if result.declined is None]


def _summary(cell: Cell, results: list[Result]) -> dict[str, str]:
    scored = _scored(results)
    declined = len(results) - len(scored)
    seeds = f"{len(scored)}, and {declined} declined" if scored and declined else str(len(results))
    return {
        "Data": cell.data.name,
        "Model": cell.model,
        "Method": cell.method.name,
        "Slot F1": _spread(result.slot_f1 for result in scored),
        "Exact match": _spread(it.exact for it in scored) or ("declines" if results else "not run"),
        "Overlap": _mean(result.overlap for result in scored),
        "Exact elsewhere": _mean(result.exact_elsewhere for result in scored),
        "Paper": "" if cell.paper is None else f"{cell.paper:.1f}",
        "Seeds": seeds,
        "Parameters": f"{scored[0].parameters:,}" if scored else "",
        "Steps": f"{cell.settings.steps:,}",
    }


def _by_category(name: str, outcomes: Sequence[Outcome]) -> str:
    one_model = len({cell.model for cell, _ in outcomes}) == 1
    heads = (it.method.name if one_model else f"{it.model}, {it.method.name}" for it, _ in outcomes)
    rows = (
        [category, *(_spread(it.categories.get(category) for it in its) for _, its in outcomes)]
        for category in outcomes[0][1][0].categories
    )
    return _table([[name, *heads], *rows])


def _mean(figures: Iterable[float | None]) -> str:
    return _spread(figures).partition(" ")[0]


def _spread(figures: Iterable[float | None]) -> str:
    """The mean, and the sample's standard deviation."""
    known = [figure for figure in figures if figure is not None]
    if not known:
        return ""
    return f"{fmean(known):.1f}" + (f" ± {stdev(known):.1f}" if len(known) > 1 else "")


def _table(rows: Sequence[Sequence[str]]) -> str:
    """The first row has the heads. A column that is empty below its head is left out."""
    columns = [list(map(_escaped, column)) for column in zip(*rows, strict=True) if any(column[1:])]
    for column in columns:
        width = max(map(len, column))
        column[:] = (text.ljust(width) for text in column)
        column.insert(1, "-" * width)
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*columns, strict=True))


def _escaped(text: str) -> str:
    """So that a name stays text, in Markdown and on a terminal. `_` inside a word is no markup."""
    text = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
    return re.sub(r"[\\`*~$&<>\[\]|]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)
