"""Other columns, scopes and encodings."""

import pickle
from pathlib import Path

import pytest

import lexsym

SHOPS = Path(__file__).parents[2] / "examples/shops.jsonl"


def test_new_examples_have_their_columns():
    more = lexsym.Augmenter.fit(SHOPS).generate("all")
    assert len(more) > 3
    for (question, _), note in zip(more, more.column("note"), strict=True):
        assert note.split()[0] in question
    assert set(more.column("result")) == {""}
    assert len(set(more.column("id")) - set(lexsym.read(SHOPS).column("id"))) == len(more)
    assert pickle.loads(pickle.dumps(more[1:])).column("note") == more.column("note")[1:]


def test_carry_keeps_a_column_and_is_saved(tmp_path):
    augmenter = lexsym.Augmenter.fit(SHOPS, carry=["result"])
    augmenter.save(tmp_path / "m.json")
    results = augmenter.generate("all").column("result")
    assert "" not in results
    assert lexsym.Augmenter.load(tmp_path / "m.json").generate("all").column("result") == results
    with pytest.raises(lexsym.UsageError, match="no column `reslt`"):
        lexsym.Augmenter.fit(SHOPS, carry=["reslt"])


def test_no_word_leaves_its_scope():
    def towns(**keywords):
        more = lexsym.Augmenter.fit(lexsym.read(SHOPS, **keywords)).generate("all")
        return {query.split("'")[1] for question, query in more if question.startswith("List")}

    assert towns() == towns(scope="db_id") == {"Cork"}
    assert towns(scope=()) == {"Cork", "Graz", "Lienz", "Bad Ischl"}


def test_a_call_on_bare_texts_keeps_to_the_scope():
    train = lexsym.read(SHOPS)
    augmenter = lexsym.Augmenter.fit(train)
    [given] = [example for example in train if "Cork" in example[0]][:1]
    made = {augmenter(given, 0, epoch)[1].split("'")[1] for epoch in range(20)}
    assert made == {"Brest"}


def test_an_encoding_is_given_and_never_guessed(tmp_path):
    (tmp_path / "d.tsv").write_bytes("Łódź\tLODZ\n".encode("cp1250"))
    assert list(lexsym.read(tmp_path / "d.tsv", encoding="windows-1250")) == [("Łódź", "LODZ")]
    with pytest.raises(lexsym.InputError, match="encoding="):
        lexsym.read(tmp_path / "d.tsv")
