"""What a model is, and how it is trained."""

import math
import tomllib
from dataclasses import dataclass, fields
from typing import Any

from .._pickles import Pickled
from ..errors import UsageError

LSTMS = ("lstm", "lstm-copy", "lexlstm")
_CHOICES = {"schedule": ("linear", "noam", "constant"), "precision": ("auto", "full", "mixed")}


@dataclass(frozen=True, kw_only=True)
class Settings(Pickled):
    """The defaults train a small LSTM in about a minute on one core."""

    model: str = "lstm-copy"
    """`lstm`, `lstm-copy`, `lexlstm`, or the name or folder of a Hugging Face model."""
    width: int = 64
    """An LSTM's hidden size."""
    layers: int = 2
    """The layers of an LSTM's encoder, and of its decoder."""
    dropout: float = 0.1
    """An LSTM's dropout."""
    steps: int = 2000
    batch: int = 32
    accumulate: int = 1
    """Batches in one step."""
    rate: float | None = None
    """The highest learning rate. By default 0.004 for an LSTM, and 0.0003 for another model."""
    schedule: str = "linear"
    """After the warm-up the rate falls to zero (`linear`), as 1/√step (`noam`), or not at all."""
    warmup: int = 100
    clip: float = 1.0
    """The greatest norm of a gradient."""
    seed: int = 0
    device: str = "auto"
    """`auto` takes a CUDA device if there is one."""
    precision: str = "auto"
    """`full`, `mixed`, or `auto`, which mixes on CUDA."""

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            fault = _fault(field.name, value, field.default)
            if fault:
                raise UsageError(f"`{field.name}` must be {fault}, not {value!r}")


def rate_at(settings: Settings, step: int) -> float:
    """The learning rate of a step, from 1."""
    highest = settings.rate or (0.004 if settings.model in LSTMS else 0.0003)
    warmup = min(settings.warmup, settings.steps // 2)
    if step <= warmup:
        return highest * step / warmup
    if settings.schedule == "noam":
        return float(highest * (max(warmup, 1) / step) ** 0.5)
    if settings.schedule == "linear":
        return highest * (settings.steps + 1 - step) / (settings.steps + 1 - warmup)
    return highest


def _fault(name: str, value: object, default: object) -> str | None:
    if name in _CHOICES:
        return None if value in _CHOICES[name] else "one of " + ", ".join(_CHOICES[name])
    if isinstance(default, str):
        return None if isinstance(value, str) and value else "a name"
    if isinstance(default, int):
        least = 0 if name in ("seed", "warmup") else 1
        is_right = type(value) is int and least <= value < 2**63
        return None if is_right else f"a whole number from {least} to below 2**63"
    if value is None and default is None:
        return None
    if name == "dropout":
        return None if isinstance(value, int | float) and 0 <= value < 1 else "from 0 to below 1"
    return None if isinstance(value, int | float) and 0 < value < math.inf else "a number above 0"


def assignments(texts: list[str]) -> dict[str, Any]:
    """Values are TOML, but a word needs no quotes."""
    changes: dict[str, Any] = {}
    for text in texts:
        key, equals, value = text.partition("=")
        if not equals:
            raise UsageError(f"expected KEY=VALUE, not `{text}`")
        try:
            changes[key] = tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:
            changes[key] = value
    return changes
