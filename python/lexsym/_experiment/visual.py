"""Training and scoring a VQ-VAE and a transformer, on questions about pictures."""

import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import lexsym

from ..neural import Answerer, VqVae, VqVaeSettings
from .methods import Epochs, fit, rows_seen, with_originals
from .plan import Cell
from .task import Row, Task

_DECLINED = 3


def score(cell: Cell, task: Task, checkpoints: Path) -> tuple[Answerer, list[bool], list[bool]]:
    """The transformer; and for each test row, whether it is right and whether the method made it."""
    method, settings = cell.method, cell.settings
    if settings.model != "vqa":
        raise ValueError(
            f"the data `{cell.data.name}` has images, which only the model `vqa` reads"
        )
    if method.exclude_test or method.agreement:
        raise ValueError("`exclude_test` and `agreement` are not for data with images")
    train = _with_paths(task.train)
    is_online = method.method != "none" and method.on == "codes"
    new = [] if method.method == "none" or is_online else _recoloured(cell, task, checkpoints)
    quantiser = VqVae.train(
        dict.fromkeys(row[1] for row in train + new),
        settings=replace(
            cell.quantiser or VqVaeSettings(), seed=settings.seed, device=settings.device
        ),
        checkpoint=checkpoints / "quantiser.pt",
    )
    train = _with_codes(train, quantiser)
    mixed = with_originals(train, _with_codes(new, quantiser), method.original)
    epochs = _online(cell, train) if is_online else lambda _: mixed
    answerer = Answerer.train(epochs, settings=settings, checkpoint=checkpoints / "answerer.pt")

    test = _with_codes(_with_paths(task.test), quantiser)
    made = rows_seen(epochs, settings).difference(train)
    right = [answer == row[2] for answer, row in zip(answerer.answer(test), test, strict=True)]
    return answerer, right, [row in made for row in test]


def _with_paths(data: lexsym.Dataset) -> list[Row]:
    """Rows of a question, an image's path and an answer."""
    texts = [at for at, field in enumerate(data.fields) if field != "image"]
    if len(texts) != 2:
        raise ValueError("each row with an image must have a question and an answer")
    paths = data.image_paths()
    return [(row[texts[0]], path, row[texts[1]]) for row, path in zip(data, paths, strict=True)]


def _with_codes(rows: Sequence[Row], quantiser: VqVae) -> list[Row]:
    paths = list(dict.fromkeys(row[1] for row in rows))
    grids = (
        " ".join(str(code) for line in grid for code in line) for grid in quantiser.encode(paths)
    )
    codes = dict(zip(paths, grids, strict=True))
    return [(question, codes[path], answer) for question, path, answer in rows]


def _online(cell: Cell, rows: list[Row]) -> Epochs:
    data, method = lexsym.Dataset(rows, fields=("question", "codes", "answer")), cell.method
    augmenter = fit(method, data, cell.settings.seed, method.options | {"leave": method.original})
    return lambda epoch: augmenter.batch(rows, range(len(rows)), epoch=epoch)


def _recoloured(cell: Cell, task: Task, folder: Path) -> list[Row]:
    """The rows that the command makes, with their pictures in that folder."""
    if cell.data.id is not None:
        raise ValueError('data that is split by `id` can only be augmented with `on = "codes"`')
    out, method = folder / "new.jsonl", cell.method
    if others := sorted(method.options.keys() - {"lexicon", "keep"}):
        raise ValueError(f"the method `{method.name}`: `{others[0]}` has no effect on pixels")
    flags = {"method": method.method, "seed": cell.settings.seed, "output": out}
    flags |= {"images": task.image_folder("train"), "lexicon": method.options.get("lexicon")}
    line = [f"--{name}={value}" for name, value in flags.items() if value is not None]
    keep = method.options.get("keep", [])
    line += [f"--keep={text}" for text in (keep if isinstance(keep, list) else [keep])]
    if method.count is not None:
        line.append("--all" if method.count == "all" else f"--count={method.count}")
    if not out.exists():
        folder.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-m", "lexsym", "augment", *line, "--", str(task.file("train"))]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            fault = lexsym.DeclinedError if done.returncode == _DECLINED else ValueError
            raise fault(done.stderr.strip().removeprefix("error: "))
    return _with_paths(lexsym.read(out))
