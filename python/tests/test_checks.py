"""Lexicons, groups, `verify` and `report`, against the command, and in a notebook."""

import json
import pickle

import pytest

import lexsym

ROWS = [("jump twice", "I_JUMP I_JUMP"), ("jump twice", "I_JUMP"), ("hop", "I_HOP")]


def test_a_lexicon_and_its_group(command, tmp_path):
    lexicon = lexsym.Lexicon.read("weekdays")
    group, printed = lexicon.group(), json.loads(command("symmetries", "weekdays", "--json").stdout)
    assert (str(group.order), group.orbits) == (printed["order"], printed["orbits"])
    assert (group.generators, group.structure) == (printed["generators"], printed["structure"])
    assert f"{group}\n" == command("symmetries", "weekdays").stdout

    first, second = max(group.orbits, key=len)[:2]
    assert group.taking(first, second)[first] == second
    assert lexicon.violation(group.sample(3)) is None
    assert lexicon.violation({first: second, second: first})
    assert not lexicon.group(budget=1).is_complete
    with pytest.raises(KeyError):
        group.taking(first, "no such day")

    lexicon.save(tmp_path / "l.json")
    for copy in (lexsym.Lexicon.read(tmp_path / "l.json"), pickle.loads(pickle.dumps(lexicon))):
        assert (copy.symbols, copy.relations) == (lexicon.symbols, lexicon.relations)


def test_induce(atlas, root, command, tmp_path):
    learned = lexsym.induce(atlas)
    assert learned.notes == []
    assert "from 1 row" in lexsym.induce([("a", "A"), ("so " * 10_001, "B")]).notes[0]
    printed = command("induce", root / "examples/atlas.tsv").stdout
    assert printed.startswith(f"{learned}\n2 invariants\n")
    assert learned.types == lexsym.Augmenter.fit(atlas).induction.types
    assert learned.meanings("nepal") == ["nepal"] and "the" in learned.left_alone
    learned.save(tmp_path / "l.toml")
    assert set(lexsym.Lexicon.read(tmp_path / "l.toml").symbols) == set(learned.lexicon.symbols)

    def nepal_has_only_rivers(example):
        return "nepal" not in example[0] or example in atlas

    refined = lexsym.induce(atlas, composition=nepal_has_only_rivers)
    assert [any("nepal" in words for words in it.types) for it in (learned, refined)] == [
        True,
        False,
    ]


def test_verify_with_a_composition(command, tmp_path):
    verdicts = lexsym.verify(ROWS, composition="scan")
    assert (verdicts.valid, verdicts.invalid, verdicts.unknown) == (1, 1, 1)
    assert [bool(judgement) for judgement in verdicts] == [True, False, False]
    assert verdicts[1].expected == "I_JUMP I_JUMP"
    assert list(verdicts.examples("unknown")) == ROWS[2:]

    lexsym.Dataset(ROWS).save(tmp_path / "a.csv")
    printed = command("verify", "a.csv", "--composition", "scan", code=1).stdout
    assert f"{lexsym.verify(tmp_path / 'a.csv', composition='scan')}\n" == printed


def test_verify_against_trusted_examples(commands):
    verdicts = lexsym.verify(ROWS, against=commands)
    assert [judgement.verdict for judgement in verdicts] == ["unknown"] * 3
    [(row, origin)] = verdicts.origins.items()
    assert (row, commands[origin.parent][0], origin.map["walk"]) == (0, "walk twice", "jump")
    assert lexsym.verify(ROWS, against=commands, lexicon="scan").valid == 1
    assert lexsym.verify([("how many", "2 + 2 = 5")])[0].expected == "2 + 2 = 4"


def test_a_report_has_the_commands_figures(commands, command, tmp_path):
    made = lexsym.Augmenter.fit(commands).generate(30)
    made.save(tmp_path / "new.tsv")
    lexsym.Dataset(commands).save(tmp_path / "train.tsv")
    (tmp_path / "test.csv").write_text("source,target,category\njump twice,I_JUMP I_JUMP,easy\n")
    flags = ["--against", "train.tsv", "--test", "test.csv", "--composition", "scan", "--json"]
    report = lexsym.report(
        {"new.tsv": made}, against=commands, test=tmp_path / "test.csv", composition="scan"
    )
    assert report.figures == json.loads(command("report", "new.tsv", *flags).stdout)
    assert "easy" in str(report) and report.html.startswith("<!doctype html>")


def test_notebooks_get_short_and_escaped_html():
    pairs = [(f"say <x{at}> {end}", f"SAY <x{at}>") for at in range(30) for end in ("now", "then")]
    lexicon = lexsym.Lexicon("types.tag = ['<x1>', '<x2>', '<y>']")
    augmenter = lexsym.Augmenter.fit(pairs, lexicon=lexicon)
    made = augmenter.generate()
    for shown in (
        lexsym.Dataset(pairs),
        lexicon,
        lexicon.group(),
        augmenter,
        made,
        lexsym.verify(pairs, composition="scan"),
        lexsym.report(made, against=pairs),
    ):
        html = shown._repr_html_()
        assert "&lt;" in html and "<x" not in html and "<meta" not in html and len(html) < 50_000
        assert "tex2jax_ignore" in html
    row = ("<script>", "\"a\" & 'b'")
    html = lexsym.Dataset([row], fields=row)._repr_html_()
    assert html.count("&lt;script&gt;") == html.count("&quot;a&quot; &amp; &#x27;b&#x27;") == 2
    assert "and 50 more" in lexsym.Dataset(pairs)._repr_html_()
    assert "walk → WALK" in lexsym.induce([("walk", "WALK"), ("run", "RUN")])._repr_html_()
