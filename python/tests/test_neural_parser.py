import pickle
import random
from dataclasses import replace

import pytest
import torch

from lexsym.neural import Parser, Settings, loop
from lexsym.neural.batches import Batches
from lexsym.neural.tokens import Spacing, tokens

QUICK = Settings(width=32, steps=150, batch=16, dropout=0, rate=0.01, warmup=10, device="cpu")
NAMES = [first + last for first in "bdfgklmnp" for last in ("ax", "ib", "op", "ut")]


def meetings(meaning, names):
    return [(f"{a} met {b}", f"meet({meaning(a)}, {meaning(b)})") for a in names for b in names]


def weights(parser):
    return torch.cat([it.flatten() for it in parser._network.state_dict().values()])


@pytest.fixture(scope="module")
def copier():
    return Parser.train(meetings(str, NAMES), replace(QUICK, model="lstm-copy"))


@pytest.mark.parametrize(
    "texts",
    [
        ["answer(city(loc_2(cityid(new york, ny))))", "f(g(a), b)"],
        ["cake ( x _ 1 ) AND bake . theme ( x _ 3 , x _ 1 )"],
        ["Dim the lights, please.", "Is anyone in?"],
        ["我在这里。", "你好。"],
        ["नमस्ते दुनिया"],
    ],
)
def test_texts_are_spaced_again_as_they_were(texts):
    spacing = Spacing.learn(texts)
    assert [spacing.join(tokens(text)) for text in texts] == texts


def test_accents_match_however_they_are_written():
    assert tokens("cafe\u0301 (x)") == tokens("caf\u00e9( x )") == ["caf\u00e9", "(", "x", ")"]


def test_each_epoch_shows_each_of_its_examples_once():
    batches = Batches(lambda epoch: range(100 * epoch, 100 * epoch + 50), int, 8, seed=1)
    for epoch in (2, 0, 1):
        shown = [it for number in range(7 * epoch, 7 * epoch + 7) for it in batches[number]]
        assert sorted(shown) == list(range(100 * epoch, 100 * epoch + 50))


def test_copying_writes_a_word_that_training_lacks(copier):
    assert copier.parse(["bax met zed"]) == ["meet(bax, zed)"]


def test_a_lexicon_carries_a_word_to_where_it_was_never_seen():
    common, rare = NAMES[:-4], NAMES[-4:]
    train = meetings(str.upper, common) + [(name, name.upper()) for name in NAMES] * 2
    test = [(f"bax met {name}", f"meet(BAX, {name.upper()})") for name in rare]
    assert Parser.train(train, replace(QUICK, model="lexlstm")).accuracy(test) == 1


def test_a_result_does_not_depend_on_the_rest_of_its_batch(copier):
    draw = random.Random(0)
    sources = [" ".join(draw.choices([*NAMES, "met", "new"], k=size)) for size in range(12)]
    assert copier.parse(sources) == [copier.parse([source])[0] for source in sources]


def test_a_target_that_does_not_end_is_none(copier):
    assert copier.parse(["bax met dib"], limit=3) == [None]
    assert copier.parse([]) == []


def test_a_run_that_is_broken_off_resumes_to_the_same_weights(commands, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    settings, asked = replace(QUICK, steps=12, dropout=0.2, accumulate=2), []

    def epochs(epoch):
        asked.append(epoch)
        if epoch == 4 and asked.count(4) == 1:
            raise KeyboardInterrupt
        return commands[epoch : epoch + 64]

    with pytest.raises(KeyboardInterrupt):
        Parser.train(epochs, settings, checkpoint=tmp_path / "run.pt")
    resumed = Parser.train(epochs, settings, checkpoint=tmp_path / "run.pt")
    assert asked.count(3) == 1
    assert weights(resumed).equal(weights(Parser.train(epochs, settings)))
    assert [path.name for path in tmp_path.iterdir()] == ["run.pt"]
    with pytest.raises(ValueError, match="other data or settings"):
        Parser.train(commands, settings, checkpoint=tmp_path / "run.pt")


def test_the_seed_decides_the_weights_and_the_callers_random_state_is_kept(commands):
    before = torch.get_rng_state()
    a, b, c = (Parser.train(commands, replace(QUICK, steps=2, seed=seed)) for seed in (1, 1, 2))
    assert weights(a).equal(weights(b))
    assert not weights(a).equal(weights(c))
    assert torch.get_rng_state().equal(before)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_mixed_precision_learns(device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("there is no GPU")
    pairs = meetings(str, NAMES[:4])
    settings = replace(QUICK, model="lstm-copy", steps=60, precision="mixed", device=device)
    assert Parser.train(pairs, settings).accuracy(pairs) == 1


def test_a_parser_is_saved_and_pickled_whole(copier, tmp_path):
    copier.save(tmp_path / "parser.pt")
    for opened in (Parser.load(tmp_path / "parser.pt"), pickle.loads(pickle.dumps(copier))):
        assert opened.parse(["bax met zed"]) == ["meet(bax, zed)"]


def test_a_parser_of_version_1_opens(root):
    parser = Parser.load(root / "python/tests/stored/parser-1.pt")
    assert parser.parse(["bax met dib", "dib met bax"]) == ["meet(BAX, DIB)", "meet(DIB, BAX)"]


def test_a_file_that_is_no_parser_is_refused_by_name(root, tmp_path):
    path, whole = tmp_path / "p.pt", (root / "python/tests/stored/parser-1.pt").read_bytes()
    for content in (b"", b"walk\tWALK\n", whole[:2000], pickle.dumps(print, protocol=2)):
        path.write_bytes(content)
        with pytest.raises(ValueError, match=r"p\.pt: not a lexsym parser"):
            Parser.load(path)
    torch.save({"version": 2, "kind": "parser"}, path)
    with pytest.raises(ValueError, match="upgrade"):
        Parser.load(path)


@pytest.mark.parametrize(
    "wrong", [{"steps": 0}, {"width": 2.5}, {"dropout": 1}, {"rate": -1}, {"schedule": "cosine"}]
)
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(ValueError, match=f"`{next(iter(wrong))}` must be"):
        Settings(**wrong)


def test_wrong_examples_are_refused():
    with pytest.raises(ValueError, match="no examples"):
        Parser.train([], QUICK)
    with pytest.raises(ValueError, match="example 1 is not a source and a target"):
        Parser.train([("a", "A"), "ab"], QUICK)


def test_the_rate_warms_up_and_then_follows_its_schedule():
    def rates(schedule):
        settings = Settings(rate=1.0, warmup=4, steps=19, schedule=schedule)
        return [settings.rate_at(step) for step in (2, 4, 16)]

    assert rates("linear") == [0.5, 1, 0.25]
    assert rates("noam") == [0.5, 1, 0.5]
    assert rates("constant") == [0.5, 1, 1]
