"""Tokenising texts into words and punctuation marks, and detokenising them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

Pair = tuple[str, str]

_LETTERS = re.compile(r"\w+|\S")
# These scripts have no spaces, so each character is a token.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_ACCENTS = "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c)[0] == "M")
_LETTER = rf"(?![{_UNSPACED}])[\w{_ACCENTS}]"
_ANY_SCRIPT = re.compile(rf"(?:{_LETTER})+|\S")
_WORD = re.compile(_LETTER)


def tokens(text: str) -> list[str]:
    """Words, and each other mark by itself. Two texts match exactly if these are equal."""
    if text.isascii():
        return _LETTERS.findall(text)
    return _ANY_SCRIPT.findall(unicodedata.normalize("NFC", text))


def token_spans(text: str) -> list[tuple[int, int]]:
    """Where each word or mark starts and ends."""
    return [match.span() for match in _ANY_SCRIPT.finditer(text)]


def is_word(token: str) -> bool:
    return _WORD.match(token) is not None


@dataclass(frozen=True)
class Spacing:
    """The marks that some texts mostly write without a space before them, and after them."""

    before: list[str]
    after: list[str]

    @classmethod
    def learn(cls, texts: Iterable[str]) -> Self:
        before: Counter[str] = Counter()
        after: Counter[str] = Counter()
        for text in texts:
            for left, right in pairwise(_ANY_SCRIPT.finditer(text)):
                vote = 1 if left.end() == right.start() else -1
                # Beside another mark, either of the two may be the cause.
                after[left[0]] += vote * (1000 if is_word(right[0]) else 1)
                before[right[0]] += vote * (1000 if is_word(left[0]) else 1)
        return cls(*([mark for mark in +votes if not is_word(mark)] for votes in (before, after)))

    def join(self, parts: Sequence[str]) -> str:
        spaced = (
            right if left in self.after or right in self.before else " " + right
            for left, right in pairwise(parts)
        )
        return "".join([*parts[:1], *spaced])
