"""Probing a function, a parser and a Hugging Face model."""

import io
import json
import runpy
import shlex
import sys

import pytest
import transformers

import lexsym
from lexsym.neural import Parser, Settings


@pytest.fixture(scope="module")
def home(root):
    answer = runpy.run_path(str(root / "examples/home_model.py"))["answer"]
    return lexsym.read(root / "examples/home.tsv"), lambda sources: map(answer, sources)


def test_a_function_gives_what_the_command_does(home, root, command, tmp_path):
    probe = lexsym.probe(*home)
    assert (probe.holds, probe.words) == (False, {"blue": probe.broken})
    assert "blue after lights" in probe._repr_html_()
    (tmp_path / "model.py").write_text(
        f"import lexsym, runpy\nmodel = runpy.run_path({str(root / 'examples/home_model.py')!r})\n"
        "lexsym.serve(lambda sources: map(model['answer'], sources))"
    )
    program = shlex.join([sys.executable, "model.py"])
    done = command("probe", root / "examples/home.tsv", "--model-program", program, code=1)
    assert done.stdout == f"{probe}\n"
    assert lexsym.probe(*home, max_broken=0.5).holds


def test_bare_sources_need_examples_or_a_lexicon(home):
    data, model = home
    sources = [source for source, _ in data]
    assert list(lexsym.probe(sources, model, against=data).words) == ["blue"]
    with pytest.raises(lexsym.UsageError, match="no targets"):
        lexsym.probe(sources, model)


def test_a_models_faults_come_back(home):
    with pytest.raises(ZeroDivisionError):
        lexsym.probe(home[0], lambda _: [1 / 0])
    with pytest.raises(lexsym.PluginError, match="1 answers in place of 4"):
        lexsym.probe(home[0], lambda _: ["a"], batch=4)
    with pytest.raises(lexsym.PluginError, match="not a string"):
        lexsym.probe(home[0], lambda sources: [3] * len(sources))
    with pytest.raises(lexsym.UsageError, match="max_broken"):
        lexsym.probe(*home, max_broken=2)


def test_an_untrained_parser_does_not_pass(commands):
    parser = Parser.train(commands[:8], settings=Settings(steps=1, width=8))
    probe = lexsym.probe(commands, parser, count=20)
    assert probe.pairs + probe.unknown == 20
    assert not probe.holds


def test_the_example_wraps_a_hugging_face_model(root, tmp_path, monkeypatch, capsys):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *"▁abc"]
    tokenizer = transformers.MBart50Tokenizer(vocab=[(piece, -1.0) for piece in pieces])
    sizes = {"layers": 1, "attention_heads": 1, "ffn_dim": 8}
    sizes = {f"{side}_{name}": it for side in ("encoder", "decoder") for name, it in sizes.items()}
    config = transformers.MBartConfig(vocab_size=len(tokenizer), d_model=8, **sizes)
    transformers.set_seed(0)
    transformers.MBartForConditionalGeneration(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    request = {"version": 1, "id": 7, "job": "answer", "sources": ["a b", "c"]}
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(json.dumps(request).encode())))
    monkeypatch.setattr("sys.argv", ["example", str(tmp_path), "--limit", "3"])
    example = runpy.run_path(str(root / "examples/hugging_face_model.py"), run_name="__main__")
    targets = example["HuggingFaceModel"](str(tmp_path), limit=3)(request["sources"])
    assert json.loads(capsys.readouterr().out) == {"id": 7, "targets": targets}
    assert [type(it) for it in targets] == [str, str]
