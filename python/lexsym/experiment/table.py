"""Results as Markdown tables, or as JSON."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from statistics import fmean, stdev
from typing import Any

from .plan import Cell
from .trial import Result

Outcome = tuple[Cell, list[Result]]


def markdown(outcomes: Sequence[Outcome]) -> str:
    tables = [_table(_summary(*outcome) for outcome in outcomes)]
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
    return {
        "Data": cell.data.name,
        "Model": cell.model,
        "Method": cell.method.name,
        "Exact match": _spread(it.exact for it in scored) or ("declines" if results else "not run"),
        "Overlap": _mean(result.overlap for result in scored),
        "Exact elsewhere": _mean(result.exact_elsewhere for result in scored),
        "Paper": "" if cell.paper is None else f"{cell.paper:.1f}",
        "Seeds": f"{len(scored)}, and {declined} declined"
        if scored and declined
        else str(len(results)),
        "Parameters": f"{scored[0].parameters:,}" if scored else "",
        "Steps": f"{cell.settings.steps:,}",
    }


def _by_category(name: str, outcomes: Sequence[Outcome]) -> str:
    one_model = len({cell.model for cell, _ in outcomes}) == 1
    return _table(
        {name: category}
        | {
            cell.method.name if one_model else f"{cell.model}, {cell.method.name}": _spread(
                result.categories.get(category) for result in results
            )
            for cell, results in outcomes
        }
        for category in outcomes[0][1][0].categories
    )


def _mean(figures: Iterable[float | None]) -> str:
    return _spread(figures).partition(" ")[0]


def _spread(figures: Iterable[float | None]) -> str:
    """The mean, and the sample's standard deviation."""
    known = [figure for figure in figures if figure is not None]
    if not known:
        return ""
    return f"{fmean(known):.1f}" + (f" ± {stdev(known):.1f}" if len(known) > 1 else "")


def _table(rows: Iterable[dict[str, str]]) -> str:
    """A column that is empty throughout is left out."""
    body = list(rows)
    names = [name for name in body[0] if any(row[name] for row in body)]
    lines = [names, *([row[name].replace("|", "\\|") for name in names] for row in body)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
