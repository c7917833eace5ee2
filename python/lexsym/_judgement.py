"""What a composition says of an example."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal, TypeAlias

from lexsym._pickles import Pickled
from lexsym.errors import UsageError

Verdict: TypeAlias = Literal["valid", "invalid", "unknown"]


@dataclass(frozen=True)
class Judgement(Pickled):
    """Whether an example is correct. It is true only if it is valid."""

    verdict: Verdict
    _: KW_ONLY
    cause: str | None = None
    """A few words that all rows with this kind of fault share."""
    detail: str | None = None
    """What is particular to this row."""
    expected: str | None = None
    """The text that should have stood in place of the example's."""

    def __post_init__(self) -> None:
        if self.verdict not in ("valid", "invalid", "unknown"):
            raise UsageError(f"a verdict is valid, invalid or unknown, and not {self.verdict!r}")

    def __bool__(self) -> bool:
        return self.verdict == "valid"
