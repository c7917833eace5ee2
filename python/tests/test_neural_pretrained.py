"""These download t5-small."""

import io
import json
import pickle
import shlex
from dataclasses import replace

import pytest
import torch
import transformers

from lexsym.neural import Agreement, Parser, Reorderer, Settings, self_train
from lexsym.neural.__main__ import main
from lexsym.neural._tokens import is_word, tokens

T5 = Settings(model="google-t5/t5-small", steps=20, batch=4, rate=0.002, warmup=2)
PAIRS = [("fares under 5", "{fare<5}"), ("fares over 9", "{fare>9}")] * 2


@pytest.fixture(scope="module")
def t5():
    return Parser.train(PAIRS, settings=T5)


def test_t5_learns_marks_that_its_tokenizer_lacks(t5):
    assert t5.accuracy(PAIRS) == 1


def test_t5_is_saved_whole_and_filters(t5, tmp_path):
    t5.save(tmp_path / "t5.pt")
    judged = Agreement(Parser.load(tmp_path / "t5.pt")).judge([PAIRS[0], (PAIRS[1][0], "{fare<9}")])
    assert [judgement.verdict for judgement in judged] == ["unknown", "invalid"]


def test_t5_reorders_for_the_command_within_its_constraint(monkeypatch, capfd):
    known = [[["ohio", "ohio"], ["rivers", "river"]], [["utah", "utah"], ["lakes", "lake"]]]
    requests = [
        {"job": "fit-reorderer", "rows": known * 2, "targets": ["river(ohio)", "lake(utah)"] * 2},
        {"job": "reorder", "rows": [known[0], [["x", "kalamazoo"], ["lakes", "lake"]]]},
    ]
    lines = [json.dumps({"version": 1, "id": at} | it) for at, it in enumerate(requests)]
    flags = f"--constrained --model {T5.model} --set steps=10 --set rate=0.002"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\n".join(lines).encode())))
    assert main(["reorderer", *shlex.split(flags)]) == 0
    seen, unseen = json.loads(capfd.readouterr().out.splitlines()[1])["targets"]
    assert seen == "river(ohio)"
    assert sorted(filter(is_word, tokens(unseen))) == ["kalamazoo", "lake"]


def test_t5_trains_itself():
    made = self_train(PAIRS, settings=replace(T5, steps=8), count=2)
    assert made
    assert not set(made) & set(PAIRS)


def test_an_mbart_in_a_folder_learns(tmp_path):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *"▁abc()"]
    tokenizer = transformers.MBart50Tokenizer(vocab=[(piece, -1.0) for piece in pieces])
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
    config = transformers.MBartConfig(
        vocab_size=len(tokenizer),
        d_model=32,
        dropout=0.0,
        **{f"{side}_{name}": it for side in ("encoder", "decoder") for name, it in sizes.items()},
    )
    transformers.set_seed(0)
    transformers.MBartForConditionalGeneration(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    reorderer = Reorderer(
        settings=Settings(model=str(tmp_path), steps=200, rate=0.005), constrained=True
    )
    rows, targets = [[("", "a"), ("", "b")], [("", "a"), ("", "c")]], ["b(a)", "a(c)"]
    reorderer.fit(rows, targets)
    assert pickle.loads(pickle.dumps(reorderer)).reorder(rows) == targets


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(ValueError, match="is not lstm, lstm-copy or lexlstm"):
        Parser.train(PAIRS, settings=Settings(model=str(tmp_path)))


@pytest.mark.parametrize("is_tied", [True, False])
@pytest.mark.parametrize("target", ["a b", "a { b"])
def test_tied_and_untied_weights_are_saved_as_they_are(tmp_path, is_tied, target):
    """Like flan-t5, the untied model has a configuration that claims a tie. `{` is a new piece."""
    tokenizer = transformers.T5Tokenizer(
        vocab=[(it, -1.0) for it in ["<pad>", "</s>", "<unk>", *"▁ab"]], extra_ids=0
    )
    sizes = {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2}
    config = transformers.T5Config(
        vocab_size=len(tokenizer), tie_word_embeddings=is_tied, decoder_start_token_id=0, **sizes
    )
    model = transformers.T5ForConditionalGeneration(config)
    if not is_tied:
        model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.lm_head.weight))
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    pairs = [("b a", target)]
    parser = Parser.train(pairs, settings=Settings(model=str(tmp_path), steps=2))
    trained = parser._network.model
    assert (trained.lm_head.weight is trained.shared.weight) == is_tied
    assert torch.allclose(trained.lm_head.weight[:6], model.lm_head.weight, atol=0.01)
    parser.save(tmp_path / "parser.pt")
    for copy in (Parser.load(tmp_path / "parser.pt"), pickle.loads(pickle.dumps(parser))):
        assert copy.parameter_count == parser.parameter_count
        assert torch.allclose(copy._network.loss(pairs), parser._network.loss(pairs))
