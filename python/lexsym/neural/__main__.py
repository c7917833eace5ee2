"""The neural models as programs, for the `lexsym` command."""

import argparse
import sys
from pathlib import Path

import lexsym

from . import Agreement, Parser, Reorderer, Settings
from .settings import assignments

_EXAMPLES = """examples:
  lexsym augment train.csv --method archer --timeout 3600 \\
      --reorderer-program 'python -m lexsym.neural reorderer --constrained'
  python -m lexsym.neural train train.csv -o parser.pt --set steps=4000
  lexsym augment train.csv --method archer \\
      --composition-program 'python -m lexsym.neural agreement parser.pt'"""


def _arguments() -> argparse.Namespace:
    model = argparse.ArgumentParser(add_help=False)
    model.add_argument(
        "--model",
        default="lstm-copy",
        help="lstm, lstm-copy, lexlstm, or a Hugging Face name or folder [default: lstm-copy]",
    )
    model.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="such as steps=4000"
    )
    model.add_argument("--checkpoint", metavar="FILE", help="save here, and go on from it")
    parser = argparse.ArgumentParser(
        prog="python -m lexsym.neural",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_subparsers(dest="job", required=True).add_parser
    train = add("train", parents=[model], help="train a parser, and save it")
    train.add_argument("data", type=Path, metavar="DATA")
    train.add_argument("-o", "--output", type=Path, metavar="PARSER", required=True)
    reorderer = add("reorderer", parents=[model], help="be a --reorderer-program")
    reorderer.add_argument("--constrained", action="store_true", help="only permute the symbols")
    add("agreement", help="be a --composition-program").add_argument("parser", metavar="PARSER")
    return parser.parse_args()


def _run(arguments: argparse.Namespace) -> None:
    if arguments.job == "agreement":
        lexsym.serve(Agreement(Parser.load(arguments.parser)))
        return
    changes = {"model": arguments.model} | assignments(arguments.set)
    if unknown := sorted(changes.keys() - vars(Settings())):
        raise ValueError(f"--set: there is no setting `{unknown[0]}`")
    settings, checkpoint = Settings(**changes), arguments.checkpoint
    if arguments.job == "reorderer":
        lexsym.serve(Reorderer(settings, constrained=arguments.constrained, checkpoint=checkpoint))
        return
    data = lexsym.read(arguments.data)
    if arguments.output.exists() and arguments.output.samefile(arguments.data):
        raise ValueError(f"{arguments.output}: the output would overwrite the input")
    Parser.train(data, settings, checkpoint=checkpoint).save(arguments.output)


if __name__ == "__main__":
    try:
        _run(_arguments())
    except (ValueError, OSError, FloatingPointError, lexsym.LexsymError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
