"""Training and scoring a slot tagger."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import lexsym

from ..neural import Tagger
from ..neural._tagger import Sentence, sentences_of, slot_f1
from .methods import MAP_SYMBOLS, fit, with_originals
from .plan import MENTIONS, Cell, Method
from .task import Task

Epochs = Callable[[int], Sequence[Sentence]]


def score(
    cell: Cell, task: Task, checkpoints: Path
) -> tuple[Tagger, list[bool], list[bool], float]:
    """The tagger; for each test row, whether it is right and whether the method made it; and slot F1."""
    settings, test = cell.settings, sentences_of(task.test)
    epochs, made = _epochs(cell.method, task.train, settings.seed), set[str]()
    banned = {text.casefold() for text, _ in test} if cell.method.exclude_test else set()
    given = {source for source, *_ in task.train}

    def sentences(epoch: int) -> list[Sentence]:
        own = [it for it in epochs(epoch) if it[0] in given or it[0].casefold() not in banned]
        made.update(text for text, _ in own if text not in given)
        return own

    tagger = Tagger._train(sentences, settings, checkpoints / "tagger.pt")
    found = tagger.tag(text for text, _ in test)
    right = [own == list(slots) for own, (_, slots) in zip(found, test, strict=True)]
    return tagger, right, [text in made for text, _ in test], slot_f1(found, test)


def _epochs(method: Method, train: lexsym.Dataset, seed: int) -> Epochs:
    old = sentences_of(train)
    if method.method == "none":
        return lambda _: old
    if method.method == "self-training" or method.agreement:
        raise ValueError(f"the method `{method.name}` needs a parser, and this model is a tagger")
    if method.method == MENTIONS:
        return _mentions(old, method, seed)
    if method.method in MAP_SYMBOLS and method.count is None:
        augmenter = fit(method, train, seed, method.options | {"leave": method.original})
        records, like = train.records(), train._rows

        def online(epoch: int) -> list[Sentence]:
            new = augmenter.batch(records, range(len(records)), epoch=epoch)
            rows = like.parse("\n".join(map(train._type.line, new)))
            return sentences_of(lexsym.Dataset._wrap(rows, (), train._type))

        return online
    count: object = method.count
    made = fit(method, train, seed, method.options).generate(count)  # type: ignore[arg-type]
    mixed = with_originals(old, sentences_of(made) if made else [], method.original)
    return lambda _: mixed


def _mentions(old: Sequence[Sentence], method: Method, seed: int) -> Epochs:
    """Mention replacement (Dai and Adel 2020): each slot gets the value of any with its label."""
    values = defaultdict(list)
    for text, slots in old:
        for start, end, label in slots:
            values[label].append(text[start:end])

    def replaced(sentence: Sentence, draw: random.Random) -> Sentence:
        (text, slots), new, own, done = sentence, "", [], 0
        for start, end, label in slots:
            new, value = new + text[done:start], draw.choice(values[label])
            own.append((len(new), len(new) + len(value), label))
            new, done = new + value, end
        return new + text[done:], own

    def online(epoch: int) -> list[Sentence]:
        draw = random.Random(f"{seed} {epoch}")
        return [it if draw.random() < method.original else replaced(it, draw) for it in old]

    if method.count is None:
        return online
    once = random.Random(seed)
    new = [replaced(old[at % len(old)], once) for at in range(int(method.count))]
    mixed = with_originals(old, new, method.original)
    return lambda _: mixed
