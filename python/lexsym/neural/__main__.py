"""The neural models as programs, for the `lexsym` command."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import lexsym

from .._files import refuse_overwrite
from .._program import exit_code, with_examples
from ..errors import UsageError
from . import Agreement, Parser, Reorderer, Settings, VqVae, VqVaeSettings
from ._settings import assignments

__all__: list[str] = []

Kind = TypeVar("Kind", bound=Settings)
_PROGRAM = "python -m lexsym.neural"
_JOBS = {
    "train": (
        "train a parser, and save it",
        f"{_PROGRAM} train train.csv -o parser.pt --set steps=4000",
    ),
    "train-vqvae": (
        "train a VQ-VAE on DATA's images, and save it",
        f"{_PROGRAM} train-vqvae train.jsonl -o vqvae.pt",
    ),
    "reorderer": (
        "be a --reorderer-program",
        (
            "lexsym augment train.csv --method archer --timeout 3600 \\\n"
            f"      --reorderer-program '{_PROGRAM} reorderer --constrained'"
        ),
    ),
    "agreement": (
        "be a --composition-program",
        (
            "lexsym augment train.csv --method archer \\\n"
            f"      --composition-program '{_PROGRAM} agreement parser.pt'"
        ),
    ),
    "quantiser": (
        "be a --quantiser-program",
        (
            "lexsym augment train.jsonl -o more.jsonl \\\n"
            f"      --quantiser-program '{_PROGRAM} quantiser vqvae.pt'"
        ),
    ),
}


def _parser() -> argparse.ArgumentParser:
    training, model, files = (argparse.ArgumentParser(add_help=False) for _ in range(3))
    training.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="such as steps=4000"
    )
    training.add_argument("--checkpoint", metavar="FILE", help="save here, and go on from it")
    model.add_argument(
        "--model",
        default=Settings.model,
        help="lstm, lstm-copy, lexlstm, or a Hugging Face name or folder [default: %(default)s]",
    )
    files.add_argument("data", type=Path, metavar="DATA", help="in any format that lexsym reads")
    files.add_argument("--encoding", metavar="LABEL", help="that of DATA, if it is not UTF-8")
    files.add_argument("-o", "--output", type=Path, metavar="FILE", required=True)
    examples = (example for _, example in _JOBS.values())
    parser = argparse.ArgumentParser(prog=_PROGRAM, description=__doc__, **with_examples(*examples))
    jobs = parser.add_subparsers(dest="job", required=True)

    def add(name: str, *parents: argparse.ArgumentParser) -> argparse.ArgumentParser:
        purpose, example = _JOBS[name]
        return jobs.add_parser(
            name, parents=parents, help=purpose, description=purpose, **with_examples(example)
        )

    add("train", files, model, training)
    vqvae = add("train-vqvae", files, training)
    vqvae.add_argument("--images", type=Path, metavar="FOLDER", help="if not beside DATA")
    reorderer = add("reorderer", model, training)
    reorderer.add_argument("--constrained", action="store_true", help="only permute the symbols")
    add("agreement").add_argument("parser", metavar="PARSER", help="what `train` saved")
    add("quantiser").add_argument("vqvae", metavar="VQVAE", help="what `train-vqvae` saved")
    return parser


def _changed(defaults: Kind, texts: list[str]) -> Kind:
    changes = assignments(texts)
    if unknown := sorted(changes.keys() - vars(defaults)):
        raise UsageError(f"--set: there is no setting `{unknown[0]}`")
    return replace(defaults, **changes)


def _train(arguments: argparse.Namespace) -> Parser | VqVae:
    output, checkpoint = arguments.output, arguments.checkpoint
    # Saving would say so too, but only after the training.
    if output.is_dir():
        raise UsageError(f"{output}: it is a folder, and the output is a file")
    refuse_overwrite(output, [arguments.data])
    if arguments.job == "train":
        settings = _changed(Settings(model=arguments.model), arguments.set)
        return Parser.train(
            lexsym.read(arguments.data, encoding=arguments.encoding),
            settings=settings,
            checkpoint=checkpoint,
        )
    data = lexsym.read(arguments.data, images=arguments.images, encoding=arguments.encoding)
    paths = dict.fromkeys(data.image_paths())
    refuse_overwrite(output, paths)
    return VqVae.train(
        paths, settings=_changed(VqVaeSettings(), arguments.set), checkpoint=checkpoint
    )


def _run(arguments: argparse.Namespace) -> None:
    match arguments.job:
        case "agreement":
            lexsym.serve(Agreement(Parser.load(arguments.parser)))
        case "quantiser":
            lexsym.serve(VqVae.load(arguments.vqvae))
        case "reorderer":
            settings = _changed(Settings(model=arguments.model), arguments.set)
            constrained, checkpoint = arguments.constrained, arguments.checkpoint
            lexsym.serve(
                Reorderer(settings=settings, constrained=constrained, checkpoint=checkpoint)
            )
        case _:
            _train(arguments).save(arguments.output)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    return exit_code(lambda: _run(arguments))


if __name__ == "__main__":
    sys.exit(main())
