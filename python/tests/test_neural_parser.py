import pickle
import random
import resource
import shutil
from dataclasses import replace

import pytest
import torch

import lexsym
from lexsym.neural import Parser, Settings, _loop
from lexsym.neural.__main__ import main
from lexsym.neural._batches import Batches
from lexsym.neural._settings import rate_at
from lexsym.neural._tokens import Spacing, tokens

QUICK = Settings(
    model="lstm", width=32, steps=150, batch=16, dropout=0, rate=0.01, warmup=10, device="cpu"
)
NAMES = [first + last for first in "bdfgklmnp" for last in ("ax", "ib", "op", "ut")]


def meetings(meaning, names):
    return [(f"{a} met {b}", f"meet({meaning(a)}, {meaning(b)})") for a in names for b in names]


def weights(parser):
    return torch.cat([it.flatten() for it in parser._network.state_dict().values()])


@pytest.fixture(scope="module")
def copier():
    return Parser.train(meetings(str, NAMES), settings=replace(QUICK, model="lstm-copy"))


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
    assert Parser.train(train, settings=replace(QUICK, model="lexlstm")).accuracy(test) == 1


def test_a_result_does_not_depend_on_the_rest_of_its_batch(copier):
    draw = random.Random(0)
    sources = [" ".join(draw.choices([*NAMES, "met", "new"], k=size)) for size in range(12)]
    assert copier.parse(sources) == [copier.parse([source])[0] for source in sources]


def test_a_target_that_does_not_end_is_none(copier):
    assert copier.parse(["bax met dib"], limit=3) == [None]
    assert copier.parse([]) == []


def test_a_run_that_is_broken_off_resumes_to_the_same_weights(commands, tmp_path, monkeypatch):
    monkeypatch.setattr(_loop, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    settings, asked = replace(QUICK, steps=12, dropout=0.2, accumulate=2), []

    def epochs(epoch):
        asked.append(epoch)
        if epoch == 4 and asked.count(4) == 1:
            raise KeyboardInterrupt
        return commands[epoch : epoch + 64]

    with pytest.raises(KeyboardInterrupt):
        Parser.train(epochs, settings=settings, checkpoint=tmp_path / "run.pt")
    resumed = Parser.train(epochs, settings=settings, checkpoint=tmp_path / "run.pt")
    assert asked.count(3) == 1
    assert weights(resumed).equal(weights(Parser.train(epochs, settings=settings)))
    assert [path.name for path in tmp_path.iterdir()] == ["run.pt"]
    with pytest.raises(ValueError, match="other data or settings"):
        Parser.train(commands, settings=settings, checkpoint=tmp_path / "run.pt")


def test_the_seed_decides_the_weights_and_the_callers_random_state_is_kept(commands):
    before = torch.get_rng_state()
    a, b, c = (
        Parser.train(commands, settings=replace(QUICK, steps=2, seed=seed)) for seed in (1, 1, 2)
    )
    assert weights(a).equal(weights(b))
    assert not weights(a).equal(weights(c))
    assert torch.get_rng_state().equal(before)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_mixed_precision_learns(device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("there is no GPU")
    pairs = meetings(str, NAMES[:4])
    settings = replace(QUICK, model="lstm-copy", steps=60, precision="mixed", device=device)
    assert Parser.train(pairs, settings=settings).accuracy(pairs) == 1


def test_a_parser_is_saved_and_pickled_whole(copier, tmp_path):
    copier.save(tmp_path / "parser.pt")
    for opened in (Parser.load(tmp_path / "parser.pt"), pickle.loads(pickle.dumps(copier))):
        assert opened.parse(["bax met zed"]) == ["meet(bax, zed)"]


def test_a_parser_of_version_1_opens(root):
    parser = Parser.load(root / "python/tests/stored/parser-1.pt")
    assert parser.parse(["bax met dib", "dib met bax"]) == ["meet(BAX, DIB)", "meet(DIB, BAX)"]


def test_a_pretrained_parser_of_version_1_opens_without_its_folder(stored):
    assert Parser.load(stored / "parser-pretrained-1.pt").parse(["a", "b"]) == ["b", "a"]


def test_a_checkpoint_of_version_1_resumes(stored, tmp_path):
    path = shutil.copy(stored / "checkpoint-1.pt", tmp_path)
    settings = Settings(model="lstm", width=2, layers=1, steps=3)
    parser = Parser.train([("a", "A")], settings=settings, checkpoint=path)
    kept = torch.load(stored / "checkpoint-1.pt")["network"]["decoder.output.bias"]
    assert parser._network.decoder.output.bias.allclose(kept, atol=0.01)
    assert torch.load(path)["step"] == 3


def test_opening_a_file_runs_none_of_its_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "sprung"), "w")

    torch.save({"version": 1, "kind": "parser", "settings": Trap()}, tmp_path / "p.pt")
    with pytest.raises(lexsym.InputError):
        Parser.load(tmp_path / "p.pt")
    assert not (tmp_path / "sprung").exists()


def test_a_save_is_whole_or_not_at_all_and_goes_through_a_link(copier, tmp_path):
    (tmp_path / "old.pt").write_text("old")
    (tmp_path / "link.pt").symlink_to("old.pt")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:
        with pytest.raises(OSError, match=r"link\.pt"):
            copier.save(tmp_path / "link.pt")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (tmp_path / "old.pt").read_text() == "old"
    copier.save(tmp_path / "link.pt")
    assert Parser.load(tmp_path / "old.pt").parameter_count == copier.parameter_count
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link.pt", "old.pt"]


def test_a_parser_is_never_saved_over_its_data(tmp_path, capsys):
    data = tmp_path / "a.tsv"
    data.write_text("a\tA\n")
    with pytest.raises(lexsym.UsageError, match="overwrite the input"):
        Parser.train(lexsym.read(data), settings=replace(QUICK, steps=1)).save(data)
    assert main(["train", str(data), "-o", str(data)]) == 2
    assert "overwrite the input" in capsys.readouterr().err
    assert main(["train", str(data), "-o", str(tmp_path / "p.pt"), "--set", "steps=1"]) == 0
    assert Parser.load(tmp_path / "p.pt").settings == Settings(steps=1)


@pytest.mark.parametrize("job", ["train", "train-vqvae", "reorderer", "agreement", "quantiser"])
def test_each_job_has_an_example_in_its_help(job, capsys):
    with pytest.raises(SystemExit):
        main([job, "--help"])
    assert f"lexsym.neural {job} " in capsys.readouterr().out.partition("examples:")[2]


def test_a_file_that_is_no_parser_is_refused_by_name(root, tmp_path):
    path, whole = tmp_path / "p.pt", (root / "python/tests/stored/parser-1.pt").read_bytes()
    for content in (b"", b"walk\tWALK\n", whole[:2000], pickle.dumps(print, protocol=2)):
        path.write_bytes(content)
        with pytest.raises(ValueError, match=r"p\.pt: not a lexsym parser"):
            Parser.load(path)
    torch.save({"version": 1, "kind": "parser", "settings": {}}, path)
    with pytest.raises(lexsym.InputError, match="damaged"):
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
        Parser.train([], settings=QUICK)
    with pytest.raises(ValueError, match="example 1 is not a source and a target"):
        Parser.train([("a", "A"), "ab"], settings=QUICK)


def test_the_rate_warms_up_and_then_follows_its_schedule():
    def rates(schedule):
        settings = Settings(rate=1.0, warmup=4, steps=19, schedule=schedule)
        return [rate_at(settings, step) for step in (2, 4, 16)]

    assert rates("linear") == [0.5, 1, 0.25]
    assert rates("noam") == [0.5, 1, 0.5]
    assert rates("constant") == [0.5, 1, 1]
