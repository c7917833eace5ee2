"""Training and scoring a parser."""

from collections.abc import Sequence
from pathlib import Path

from ..neural import Parser
from ..neural._tokens import Pair, tokens
from .methods import epochs_of, rows_seen
from .plan import Cell
from .task import Task


def score(cell: Cell, task: Task, checkpoints: Path) -> tuple[Parser, list[bool], list[bool]]:
    """The parser; and for each test pair, whether it is right and whether the method made it."""
    rows = epochs_of(cell.method, task, cell.settings, checkpoints)

    def pairs(epoch: int) -> list[Pair]:
        return task.pairs(rows(epoch))

    parser = Parser.train(pairs, settings=cell.settings, checkpoint=checkpoints / "parser.pt")
    made = set(map(_key, rows_seen(pairs, cell.settings).difference(task.pairs(task.train))))
    return parser, parser._matches(task.test_pairs), [_key(it) in made for it in task.test_pairs]


def _key(pair: Sequence[str]) -> tuple[str, ...]:
    return tuple(" ".join(tokens(text)) for text in pair)
