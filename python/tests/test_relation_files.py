"""Lexicons from files of relations, and specs that include them."""

import pickle

import pytest

import lexsym
from lexsym.errors import UsageError

TRIPLES = "cat\tisa\tpet\ndog\tisa\tpet\ndog\tisa\tpet\n"


def test_triples_are_a_lexicon():
    lexicon = lexsym.Lexicon(TRIPLES)
    assert lexicon.relations == {"isa": [("cat", "pet"), ("dog", "pet")]}
    assert "counts once" in lexicon.notes[0]


def test_an_included_file_is_safe_and_is_found_from_elsewhere(tmp_path, monkeypatch):
    (tmp_path / "pets.tsv").write_text(TRIPLES)
    (tmp_path / "spec.toml").write_text(
        "include = 'pets.tsv'\n" + lexsym.Procedure.read("scan").text
    )
    monkeypatch.chdir(tmp_path)
    procedure = lexsym.Procedure.read("spec.toml")
    for lexicon in (lexsym.Lexicon.read("spec.toml"), procedure.lexicon):
        with pytest.raises(UsageError, match="overwrite"):
            lexicon.save("pets.tsv")
    monkeypatch.chdir(tmp_path.parent)
    assert "cat" in pickle.loads(pickle.dumps(procedure)).lexicon.symbols
