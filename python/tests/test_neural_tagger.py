"""Slot taggers, alone and in an experiment."""

import json
import shutil

import pytest
import torch

import lexsym
from lexsym._experiment.command import main
from lexsym.neural import Settings, Tagger
from lexsym.neural._tagger import slot_f1


@pytest.fixture(scope="module")
def travel(root):
    return lexsym.read(root / "examples/travel.conll")


def test_a_slot_counts_only_if_it_is_whole_and_has_its_label():
    right = [("", [(0, 4, "town"), (5, 9, "day")]), ("", [(0, 2, "town")])]
    assert slot_f1([[(0, 4, "town"), (5, 8, "day")], [(0, 2, "day")]], right) == 1 / 3


@pytest.mark.parametrize("is_pretrained", [False, True])
def test_a_tagger_learns_and_is_saved_whole(travel, encoder, tmp_path, is_pretrained):
    settings = Settings(model=encoder if is_pretrained else "lstm", steps=100, rate=0.01, warmup=5)
    Tagger.train(travel, settings=settings).save(tmp_path / "tagger.pt")
    tagger = Tagger.load(tmp_path / "tagger.pt")
    assert tagger.tag(["get me to Bad Ischl by Friday"]) == [[(10, 19, "town"), (23, 29, "day")]]
    assert tagger.f1(travel) == 1 and tagger.tag([""]) == [[]]


def test_a_tagger_of_version_1_opens(stored):
    assert Tagger.load(stored / "tagger-1.pt").tag(["fly to oslo"]) == [[(7, 11, "town")]]


def test_a_pretrained_tagger_of_version_1_opens_without_its_folder(stored):
    tagger = Tagger.load(stored / "tagger-pretrained-1.pt")
    assert tagger.tag(["fly to oslo"]) == [[(7, 11, "town")]]


def test_a_taggers_checkpoint_of_version_1_resumes(stored, tmp_path):
    rows = [
        {"tokens": ["fly", "to", "oslo"], "tags": ["O", "O", "B-town"]},
        {"tokens": ["to", "lima", "now"], "tags": ["O", "B-town", "O"]},
    ]
    state = torch.load(stored / "checkpoint-tagger-1.pt")
    # Training from the start would give the stored weights too, but not these.
    state["network"]["output.bias"] += 5
    torch.save(state, tmp_path / "run.pt")
    settings = Settings(model="lstm", width=2, layers=1, steps=3)
    tagger = Tagger.train(rows, settings=settings, checkpoint=tmp_path / "run.pt")
    assert tagger._network.output.bias.allclose(state["network"]["output.bias"])


def test_a_taggers_stored_settings_and_results_open(stored, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(stored / "experiment-tagger-1", tmp_path / "copy"))
    assert main(["settings.toml", "--out", "results", "--no-train", "--json"]) == 0
    [cell] = json.loads(capsys.readouterr().out)["cells"]
    [result] = cell["results"]
    assert (cell["method"], result["slot_f1"], result["overlap"]) == ("mentions", 100, 50)


def test_an_experiment_measures_a_tagger(root, travel, tmp_path, capsys):
    lexsym.Augmenter.fit(travel).generate(20).save(tmp_path / "test.jsonl")
    files = ["--train", str(root / "examples/travel.conll"), "--test", str(tmp_path / "test.jsonl")]
    flags = [*files, "--methods", "none,mentions,swap", "--seeds", "1", "--set", "steps=40"]
    flags += ["--out", str(tmp_path)]
    assert main([*flags, "--json"]) == 0
    none, *others = (cell["results"][0] for cell in json.loads(capsys.readouterr().out)["cells"])
    assert none["overlap"] == 0
    assert all(it["overlap"] > 50 and it["slot_f1"] > 80 for it in others)
    assert main(flags) == 0
    assert "| Slot F1 |" in capsys.readouterr().out
