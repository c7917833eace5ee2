"""What the tests share. They run against the installed package."""

import itertools
import os
import re
import string
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

import lexsym

# Ray reads this when it is imported. It then takes 127.0.0.1 for its address, and does not look
# for one that other machines could reach.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def root() -> Path:
    """The checkout."""
    return ROOT


@pytest.fixture(scope="session")
def stored() -> Path:
    """A file of each version of each format. They are never edited."""
    return ROOT / "python/tests/stored"


@pytest.fixture(scope="session")
def manual() -> list[str]:
    """The blocks of Python in the package's reference."""
    page = (ROOT / "docs/reference/python.md").read_text(encoding="utf-8")
    return re.findall(r"(?ms)^```python\n(.*?)^```", page)


@pytest.fixture(scope="session")
def atlas() -> lexsym.Dataset:
    return lexsym.read(ROOT / "examples/atlas.tsv")


@pytest.fixture(scope="session")
def commands() -> list[tuple[str, str]]:
    """Rows of SCAN's language, in which `jump` only stands alone."""
    verbs = {verb: f"I_{verb.upper()}" for verb in ("walk", "run", "look")}
    turns = {"": "", " left": "I_TURN_LEFT ", " right": "I_TURN_RIGHT "}
    times = {"": 1, " twice": 2, " thrice": 3}
    clauses = [
        (verb + turn + often, " ".join([turns[turn] + verbs[verb]] * times[often]))
        for verb, turn, often in itertools.product(verbs, turns, times)
    ]
    joined = [
        (f"{a} and {b}", f"{x} {y}") for (a, x), (b, y) in itertools.product(clauses, clauses)
    ]
    return [("jump", "I_JUMP"), *clauses, *joined[::4]]


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """It spells each word by letters, so that a word has several pieces."""
    import transformers

    folder, letters = tmp_path_factory.mktemp("encoder"), string.ascii_lowercase
    pieces = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *letters,
        *(f"##{it}" for it in letters),
    ]
    transformers.BertTokenizer(vocab={it: at for at, it in enumerate(pieces)}).save_pretrained(
        folder
    )
    sizes = {
        "hidden_size": 32,
        "intermediate_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
    }
    transformers.BertModel(
        transformers.BertConfig(vocab_size=len(pieces), **sizes)
    ).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def command(tmp_path: Path) -> Callable[..., subprocess.CompletedProcess[str]]:
    """Runs `lexsym` in the test's folder."""

    def run(*arguments: object, code: int = 0) -> subprocess.CompletedProcess[str]:
        line = [sys.executable, "-m", "lexsym", *map(str, arguments)]
        done = subprocess.run(
            line, cwd=tmp_path, capture_output=True, text=True, timeout=300, check=False
        )
        assert done.returncode == code, done.stderr
        return done

    return run


@pytest.fixture
def script(tmp_path: Path) -> Callable[..., str]:
    """Runs Python code in a process of its own, in the test's folder, and gives its output."""

    def run(code: str, *arguments: object) -> str:
        (tmp_path / "script.py").write_text(code, encoding="utf-8")
        line = [sys.executable, "script.py", *map(str, arguments)]
        done = subprocess.run(
            line, cwd=tmp_path, input="", capture_output=True, text=True, timeout=300, check=False
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
