"""The neural models as programs, for the `lexsym` command."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import lexsym

from . import Agreement, Parser, Reorderer, Settings, VqVae, VqVaeSettings
from .settings import assignments

Kind = TypeVar("Kind", bound=Settings)
_EXAMPLES = """examples:
  lexsym augment train.csv --method archer --timeout 3600 \\
      --reorderer-program 'python -m lexsym.neural reorderer --constrained'
  python -m lexsym.neural train train.csv -o parser.pt --set steps=4000
  lexsym augment train.csv --method archer \\
      --composition-program 'python -m lexsym.neural agreement parser.pt'
  python -m lexsym.neural train-vqvae train.jsonl -o vqvae.pt
  lexsym augment train.jsonl -o more.jsonl \\
      --quantiser-program 'python -m lexsym.neural quantiser vqvae.pt'"""


def _arguments() -> argparse.Namespace:
    training, model, files = (argparse.ArgumentParser(add_help=False) for _ in range(3))
    training.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="such as steps=4000"
    )
    training.add_argument("--checkpoint", metavar="FILE", help="save here, and go on from it")
    model.add_argument(
        "--model",
        default="lstm-copy",
        help="lstm, lstm-copy, lexlstm, or a Hugging Face name or folder [default: lstm-copy]",
    )
    files.add_argument("data", type=Path, metavar="DATA")
    files.add_argument("-o", "--output", type=Path, metavar="FILE", required=True)
    parser = argparse.ArgumentParser(
        prog="python -m lexsym.neural",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_subparsers(dest="job", required=True).add_parser
    add("train", parents=[files, model, training], help="train a parser, and save it")
    vqvae = add("train-vqvae", parents=[files, training], help="train a VQ-VAE on DATA's images")
    vqvae.add_argument("--images", type=Path, metavar="FOLDER", help="if not beside DATA")
    reorderer = add("reorderer", parents=[model, training], help="be a --reorderer-program")
    reorderer.add_argument("--constrained", action="store_true", help="only permute the symbols")
    add("agreement", help="be a --composition-program").add_argument("parser", metavar="PARSER")
    add("quantiser", help="be a --quantiser-program").add_argument("vqvae", metavar="VQVAE")
    return parser.parse_args()


def _changed(defaults: Kind, texts: list[str]) -> Kind:
    changes = assignments(texts)
    if unknown := sorted(changes.keys() - vars(defaults)):
        raise ValueError(f"--set: there is no setting `{unknown[0]}`")
    return replace(defaults, **changes)


def _train(arguments: argparse.Namespace) -> Parser | VqVae:
    if arguments.output.exists() and arguments.output.samefile(arguments.data):
        raise ValueError(f"{arguments.output}: the output would overwrite the input")
    if arguments.job == "train":
        settings = _changed(Settings(model=arguments.model), arguments.set)
        return Parser.train(lexsym.read(arguments.data), settings, checkpoint=arguments.checkpoint)
    paths = dict.fromkeys(lexsym.read(arguments.data, images=arguments.images).image_paths())
    return VqVae.train(
        paths, _changed(VqVaeSettings(), arguments.set), checkpoint=arguments.checkpoint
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
            lexsym.serve(Reorderer(settings, constrained=constrained, checkpoint=checkpoint))
        case _:
            _train(arguments).save(arguments.output)


if __name__ == "__main__":
    try:
        _run(_arguments())
    except (ValueError, OSError, FloatingPointError, lexsym.LexsymError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
