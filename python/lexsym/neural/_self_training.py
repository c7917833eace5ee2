"""The self-training baseline of the ARCHER paper."""

from pathlib import Path
from typing import Literal

from .._files import StrPath
from ..errors import UsageError
from . import _loop
from ._parser import Parser, Rows, as_pairs
from ._settings import Settings
from ._tokens import Pair, tokens

_DRAWS_AT_ONCE = 512
_DRAWS_FOR_EACH_ROW = 20


def self_train(
    pairs: Rows,
    *,
    settings: Settings | None = None,
    count: int | None = None,
    direction: Literal["forward", "backward"] = "forward",
    temperature: float = 1.0,
    checkpoints: StrPath | None = None,
) -> list[Pair]:
    """Up to `count` new pairs, by default as many as there are. Nothing checks them.

    `forward` samples sources from a language model, and a parser gives their targets. `backward`
    samples targets, and a model of the other direction gives their sources.
    """
    if direction not in ("forward", "backward"):
        raise UsageError(f"`direction` must be forward or backward, not {direction!r}")
    if not (isinstance(temperature, int | float) and temperature > 0):
        raise UsageError(f"`temperature` must be above 0, not {temperature!r}")
    settings = settings or Settings()
    given = as_pairs(pairs)
    if direction == "backward":
        given = [(target, source) for source, target in given]

    def trained(name: str, pairs: list[Pair]) -> Parser:
        path = None if checkpoints is None else Path(checkpoints, f"{direction}-{name}.pt")
        return Parser.train(pairs, settings=settings, checkpoint=path)

    # With nothing to read, an encoder-decoder is a language model.
    language = trained("language", [("", text) for text, _ in given])
    wanted = len(given) if count is None else count
    texts = _new_texts(language, [text for text, _ in given], wanted, temperature)
    others = trained("translation", given).parse(texts)
    made = [(text, other) for text, other in zip(texts, others, strict=True) if other]
    return made if direction == "forward" else [(other, text) for text, other in made]


def _new_texts(language: Parser, old: list[str], count: int, temperature: float) -> list[str]:
    seen = {tuple(tokens(text)) for text in old}
    new: list[str] = []
    draws = 0
    with _loop.seeded(language.settings.seed, _loop.device_named(language.settings.device)):
        while len(new) < count and draws < count * _DRAWS_FOR_EACH_ROW:
            size = min(_DRAWS_AT_ONCE, 2 * count)
            draws += size
            for text in language._generate([""] * size, temperature=temperature):
                if text and (key := tuple(tokens(text))) not in seen:
                    seen.add(key)
                    new.append(text)
    return new[:count]
