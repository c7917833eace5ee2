"""The manual's examples, run as written. That of Ray is in test_ray.py."""

import re
import shlex
import shutil
from pathlib import Path

import transformers

from lexsym._experiment.command import _parser as experiment_parser
from lexsym.neural.__main__ import _parser as neural_parser


def test_the_examples_run_in_order(manual, root, tmp_path, script):
    shutil.copytree(root / "examples", tmp_path / "examples")
    blocks = [block for block in manual if "lexsym.ray" not in block]
    assert len(blocks) == len(manual) - 1 > 5
    assert script("\n".join(blocks)).startswith("jump twice JUMP JUMP\n")


def test_the_guide_runs(root, monkeypatch):
    monkeypatch.chdir(root)
    blocks = re.findall(
        r"(?ms)^```python\n(.*?)^```", Path("docs/guides/python.md").read_text("utf-8")
    )
    assert len(blocks) == 3
    exec("\n".join(blocks), {})  # noqa: S102


def test_the_commands_that_train_are_spelled_rightly(root):
    """They take hours as written; the other tests run them on little data."""
    pages = "\n".join(
        it.read_text("utf-8") for it in [root / "README.md", *root.glob("docs/*/*.md")]
    )
    parsers = {"lexsym-experiment": experiment_parser(), "python -m lexsym.neural": neural_parser()}
    for command, parser in parsers.items():
        lines = re.findall(rf"(?m)(?:^|[`']){re.escape(command)} ([^`'#\n]+)", pages)
        assert len(lines) > 1
        for line in lines:
            parser.parse_args(shlex.split(line))


def test_the_chat_example_gives_calls_to_a_chat_template(root, tmp_path, script):
    tokenizer = transformers.BertTokenizer()
    tokenizer.chat_template = (
        "{% for turn in messages %}{{ turn.content or '' }}"
        "{% for call in turn.tool_calls %}{{ call.function.arguments.values() | join }}{% endfor %}|"
        "{% endfor %}{{ tools[0].function.name }}"
    )
    tokenizer.save_pretrained(tmp_path)
    printed = script(
        (root / "examples/chat.py").read_text(), root / "examples/chats.jsonl", tmp_path
    )
    asked, called, tool = printed.splitlines()[-2].split("|")
    assert called and called in asked and tool == "get_weather"
