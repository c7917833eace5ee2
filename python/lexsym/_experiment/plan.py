"""The cells of an experiment: one data set, method and model each."""

from dataclasses import dataclass, field
from typing import Any

from ..neural import Settings, VqVaeSettings

MENTIONS = "mentions"
"""The name of mention replacement, the baseline for taggers."""


@dataclass(frozen=True, kw_only=True)
class Data:
    """Where the examples are, and how a row becomes what the model reads and writes."""

    name: str
    train: str
    test: str | None = None
    dev: str | None = None
    id: str | int | None = None
    """With this column, `test` and `dev` list the IDs of the rows that are held out of `train`."""
    category: str | int | None = None
    lexicon: str | None = None
    """A lexicon that lays out the columns."""
    views: list[list[str]] = field(default_factory=lambda: [["{0}", "{1}"]])
    """Each makes one source and target of a row's texts."""
    characters: list[int] = field(default_factory=list)
    """The texts that the model reads one character at a time."""
    ignore: str = ""
    """Characters that are taken out of targets."""
    images: dict[str, str] = field(default_factory=dict)
    """The folder of pictures of `train`, `dev` and `test`, if their files do not give paths."""
    task: str | None = None
    """`parser` or `tagger`. By default, rows with slots and no other target train a tagger."""
    rows: int | None = None
    """Only so many training rows are used. They are drawn at random, and alike for every seed."""

    def __post_init__(self) -> None:
        if self.task not in (None, "parser", "tagger"):
            raise ValueError("`task` must be parser or tagger")
        if self.rows is not None and self.rows < 1:
            raise ValueError("`rows` must be at least 1")


@dataclass(frozen=True, kw_only=True)
class Method:
    name: str
    method: str
    count: int | str | None = None
    """New rows to make once. A method that maps symbols works online unless this is given."""
    original: float = 0.5
    """The share of each epoch that is left as it is."""
    exclude_test: bool = False
    options: dict[str, Any] = field(default_factory=dict)
    """For `Augmenter.fit`, or for `self_train`."""
    reorderer: Settings | None = None
    constrained: bool = False
    generator: Settings | None = None
    """The models of self-training, if they are not like the parser."""
    agreement: bool = False
    """Whether a parser that is trained on the original rows filters the new ones."""

    on: str = "pixels"
    """With images: `pixels` are changed before the VQ-VAE is trained, and `codes` after."""

    def __post_init__(self) -> None:
        if self.on not in ("pixels", "codes"):
            raise ValueError("`on` must be pixels or codes")
        if self.method == MENTIONS and type(self.count) is str:
            raise ValueError(f"`{MENTIONS}` needs a number as its `count`")
        if not 0 <= self.original < 1:
            raise ValueError("`original` must be from 0 to below 1")


@dataclass(frozen=True, kw_only=True)
class Cell:
    data: Data
    method: Method
    model: str
    settings: Settings
    seeds: int
    """How many, from seed 0."""
    paper: float | None = None
    quantiser: VqVaeSettings | None = None
