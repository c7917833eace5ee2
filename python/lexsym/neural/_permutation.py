"""Constrained decoding: a target may hold given words, each once, in any order."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable

import torch

from ._tokens import is_word, tokens


class Permutation:
    """Follows one target as it is written. It reads text, so it suits any model's pieces."""

    def __init__(self, words: Iterable[str], free: Collection[str]) -> None:
        """The `free` tokens, such as brackets, may come any number of times."""
        self._left = Counter(word for word in words if word not in free)
        self._free = free
        self._unfinished = ""

    def choose(self, scores: torch.Tensor, text_of: Callable[[int], str], end: int) -> int | None:
        """Takes the best piece that is allowed, if there is one."""
        best = int(scores.argmax())
        if self._take(best, text_of, end):
            return best
        ranked: list[int] = scores.argsort(descending=True, stable=True).tolist()
        return next((piece for piece in ranked if self._take(piece, text_of, end)), None)

    def _take(self, piece: int, text_of: Callable[[int], str], end: int) -> bool:
        text = " " if piece == end else text_of(piece)
        parts = tokens(self._unfinished + text)
        unfinished = parts.pop() if parts and text and is_word(text[-1]) else ""
        used = Counter(part for part in parts if part not in self._free)
        if not text or not used <= self._left:
            return False
        left = self._left - used
        if piece == end and left:
            return False
        if unfinished and not any(word.startswith(unfinished) for word in (*left, *self._free)):
            return False
        self._left, self._unfinished = left, unfinished
        return True
