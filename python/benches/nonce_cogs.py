"""COGS with the words under test renamed, as in Kim et al. 2022, for the data `cogs-nonce`.

python python/benches/nonce_cogs.py DIR/cogs DIR/cogs-nonce
"""

import random
import sys
from collections import Counter
from pathlib import Path

# A word under test is in one training row, and in at least this many rows of gen.tsv.
LEAST_TESTS = 100


def rows_in(path: Path) -> list[list[list[str]]]:
    lines = path.read_text("utf-8").splitlines()
    return [[cell.split() for cell in line.split("\t")] for line in lines]


def nonce(word: str) -> str:
    """Each form gets a name of its own, so nothing in the spelling ties `baked` to `bake`."""
    draw = random.Random(word)
    letters = "".join(draw.choice("bdfgklmnprstvz") + draw.choice("aeiou") for _ in range(4))
    return letters.title() if word.istitle() else letters


def main(old: Path, new: Path) -> None:
    files = {name: rows_in(old / f"{name}.tsv") for name in ("train", "dev", "gen")}
    train, tests = (
        Counter(word for source, target, _ in files[name] for word in {*source, *target})
        for name in ("train", "gen")
    )
    names = {it: nonce(it) for it in train if train[it] == 1 and tests[it] >= LEAST_TESTS}
    names = {word: name for word, name in names.items() if word.isalpha()}
    new.mkdir(parents=True, exist_ok=True)
    for name, rows in files.items():
        lines = (
            "\t".join(" ".join(names.get(it, it) for it in cell) for cell in row) for row in rows
        )
        (new / f"{name}.tsv").write_text("\n".join(lines) + "\n", "utf-8")
    print("renamed:", *sorted(names))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
