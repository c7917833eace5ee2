"""HTML for notebooks. All text is escaped, and long lists are cut short."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice

MOST_ROWS = 10
MOST_LETTERS = 300


def table(caption: str, heads: Sequence[str], rows: Iterable[Iterable[object]], count: int) -> str:
    """The first of `count` rows."""
    lines = [_row("th", heads), *(_row("td", row) for row in islice(rows, MOST_ROWS))]
    more = f"<p>and {count - MOST_ROWS:,} more</p>" if count > MOST_ROWS else ""
    grid = f"<table>{''.join(lines)}</table>" if count else ""
    return verbatim(f'<p style="white-space: pre-wrap">{escape(caption)}</p>{grid}{more}')


def verbatim(html: str) -> str:
    """Without these classes, a notebook sets what is between two dollar signs as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _row(tag: str, cells: Iterable[object]) -> str:
    texts = ("" if cell is None else str(cell) for cell in cells)
    shown = (text[:MOST_LETTERS] + " …" * (len(text) > MOST_LETTERS) for text in texts)
    inside = "".join(f'<{tag} style="text-align: left">{escape(text)}</{tag}>' for text in shown)
    return f"<tr>{inside}</tr>"
