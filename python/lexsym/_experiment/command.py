"""`lexsym-experiment`: parse, run, print."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from .._program import exit_code, with_examples


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lexsym-experiment",
        description="Train a parser or a tagger with each method, and print a table of their scores.",
        **with_examples(
            "lexsym-experiment --train train.tsv --test test.tsv --methods none,swap,grammar",
            "lexsym-experiment small --folder data --data scan-jump --out runs",
        ),
    )
    add = parser.add_argument
    add(
        "spec",
        nargs="?",
        metavar="SETTINGS",
        help="a settings file, or small, lexsym, archer or cogent",
    )
    add("--methods", type=_names, metavar="A,B", help="[default: all in SETTINGS, or none,swap]")
    add(
        "--models",
        type=_names,
        metavar="A,B",
        help="lstm, lstm-copy, lexlstm, or a Hugging Face name or folder [default: all in SETTINGS, or lstm-copy]",
    )
    add(
        "--seeds",
        type=int,
        metavar="N",
        help="run seeds 0 to N - 1 [default: as in SETTINGS, or 3]",
    )
    add(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change a setting of the model, such as steps=4000; may be repeated",
    )
    add(
        "--option",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change an option of every method, such as count=15000; may be repeated",
    )
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="keep results and checkpoints here, and go on from them",
    )
    add("--keep-models", action="store_true", help="keep each trained model there too")
    add("--no-train", action="store_true", help="only print the results that are there")
    add("--json", action="store_true", help="print every figure of every seed, as JSON")
    add("--threads", type=int, metavar="T", help="PyTorch's threads")
    add(
        "--encoding", metavar="LABEL", help="that of files that are not UTF-8, such as windows-1252"
    )
    add = parser.add_argument_group("with SETTINGS").add_argument
    add(
        "--folder",
        type=Path,
        default=Path(),
        metavar="DIR",
        help="where its data files are [default: .]",
    )
    add("--data", type=_names, metavar="A,B", help="only these data sets; `*` matches any text")
    add("--dev", action="store_true", help="score the dev rows, to choose settings")
    add = parser.add_argument_group("without SETTINGS").add_argument
    add("--train", metavar="FILE", help="in any format that lexsym reads")
    add("--test", metavar="FILE", help="the rows to score")
    add("--category", metavar="COLUMN", help="a column of the test file, by name or number from 1")
    add(
        "--task",
        choices=["parser", "tagger"],
        help="what to train [default: a tagger if the rows have tags or offsets]",
    )
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    arguments = parser.parse_args(argv)
    if arguments.spec and any(vars(arguments)[it] for it in ("train", "test", "category", "task")):
        parser.error(
            "SETTINGS names the data, so --train, --test, --category and --task have no use"
        )
    if not arguments.spec and not (arguments.train and arguments.test):
        parser.error("give SETTINGS, or --train and --test")
    if not arguments.spec and (arguments.data or arguments.dev):
        parser.error("--data and --dev need SETTINGS")
    if (arguments.no_train or arguments.keep_models) and not arguments.out:
        parser.error("--no-train and --keep-models need --out")
    if any(count is not None and count < 1 for count in (arguments.seeds, arguments.threads)):
        parser.error("--seeds and --threads must be at least 1")

    def job() -> None:
        # Importing PyTorch takes seconds, which --help should not.
        from .runner import run

        print(run(arguments))

    return exit_code(job)
