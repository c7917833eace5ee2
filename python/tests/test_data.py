"""Reading, selecting and saving examples."""

import gzip
import pickle

import pytest

import lexsym

PAIRS = [("walk", "WALK"), ("walk twice", "WALK WALK")]
LINKED = "ID,NL,MR,alignment\n" + "a,go left,GO LEFT,0-0 1-1\nb,go right,RIGHT GO,0-1 1-0\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tsv", "walk\tWALK\nwalk twice\tWALK WALK\n"),
        ("a.csv", "output,input\nWALK,walk\nWALK WALK,walk twice\n"),
        ("a.txt", "IN: walk OUT: WALK\nIN: walk twice OUT: WALK WALK\n"),
        ("a.jsonl", '{"q": "walk", "a": "WALK"}\n{"q": "walk twice", "a": "WALK WALK"}\n'),
        ("a.gz", "walk ||| WALK\nwalk twice ||| WALK WALK\n"),
    ],
)
def test_each_format_is_read(tmp_path, name, text):
    raw = text.encode()
    (tmp_path / name).write_bytes(gzip.compress(raw) if name.endswith(".gz") else raw)
    data = lexsym.read(tmp_path / name)
    assert (list(data), data.fields) == (PAIRS, ("source", "target"))


def test_keywords_choose_the_columns(tmp_path):
    (tmp_path / "a.csv").write_text(LINKED)
    assert lexsym.read(tmp_path / "a.csv", source=["ID", 3], target="NL")[0] == (
        "a",
        "GO LEFT",
        "go left",
    )
    assert lexsym.read(tmp_path / "a.csv", target=())[1] == ("go right",)
    (tmp_path / "en").write_text("walk\nwalk twice\n")
    (tmp_path / "mr").write_text("WALK\nWALK WALK\n")
    assert list(lexsym.read(tmp_path / "en", targets=tmp_path / "mr")) == PAIRS


def test_a_lexicon_lays_out_the_fields_of_files_and_of_tuples(tmp_path):
    lexicon = lexsym.Lexicon(
        "fields.order.columns = [2, 3]\nfields.state.columns = [4]\n"
        "words_in = 'order'\nmeanings_in = 'state'\n"
        "types.colour = ['red', 'blue']\nmeanings = { red = 'r', blue = 'b' }"
    )
    (tmp_path / "a.tsv").write_text("7\tadd red\tmix\tr\n")
    data = lexsym.read(tmp_path / "a.tsv", lexicon=lexicon)
    assert data.fields == ("order", "order", "state")
    for examples in (data, list(data), tmp_path / "a.tsv"):
        assert lexsym.Augmenter.fit(examples, lexicon=lexicon)(data[0], 0) == (
            "add blue",
            "mix",
            "b",
        )


def test_a_selection_keeps_its_columns_and_links_even_in_a_pickle(tmp_path):
    (tmp_path / "a.csv").write_text(LINKED)
    data = lexsym.read(tmp_path / "a.csv")
    part = data.select([1, 0, -1])[:2]
    copy = pickle.loads(pickle.dumps(part))
    (tmp_path / "a.csv").unlink()
    for each in (part, copy):
        assert list(each) == [data[1], data[0]]
        assert each.column("ID") == each.column(1) == ["b", "a"]
        model = lexsym.Augmenter.fit(each, method="archer", rank=1)._native.to_json()
        assert '"links":[[[0,2,6,8],[3,8,0,5]],[[0,2,0,2],[3,7,3,7]]]' in model
        with pytest.raises(lexsym.InputError, match="no column `IDs`"):
            each.column("IDs")


def test_it_is_a_sequence():
    data = lexsym.Dataset(iter(PAIRS))
    assert (len(data), data[-1], data.index(PAIRS[1])) == (2, PAIRS[1], 1)
    assert list(reversed(data)) == list(data[::-1]) == PAIRS[::-1]
    assert lexsym.Dataset(["just a sentence"]).fields == ("source",)
    assert lexsym.Dataset([("a", "b", "c")]).fields == ("source", "source", "target")
    for index in (2, -3, 2**70):
        with pytest.raises(IndexError):
            data[index]


@pytest.mark.parametrize("name", ["a.tsv", "a.csv", "a.jsonl.gz"])
def test_what_is_saved_reads_back(tmp_path, name):
    pairs = [*PAIRS, ('say "走", twice', "SAY")]
    lexsym.Dataset(pairs).save(tmp_path / name)
    assert list(lexsym.read(tmp_path / name)) == pairs


def test_faults_have_their_own_exceptions(tmp_path):
    with pytest.raises(FileNotFoundError) as missing:
        lexsym.read(tmp_path / "none.tsv")
    assert missing.value.filename == str(tmp_path / "none.tsv")

    (tmp_path / "a.tsv").write_text("a\tA\nb\tB\nc\t\n")
    with pytest.raises(lexsym.InputError, match="empty") as bad:
        lexsym.read(tmp_path / "a.tsv")
    copy = pickle.loads(pickle.dumps(bad.value))
    assert (copy.file, copy.line) == (str(tmp_path / "a.tsv"), 3)
    with pytest.warns(UserWarning, match="line 3"):
        assert len(lexsym.read(tmp_path / "a.tsv", skip_bad=True)) == 2

    (tmp_path / "a.tsv").rename(tmp_path / "--all--keep.tsv")
    with pytest.raises(lexsym.InputError, match="/--all--keep.tsv: line 3"):
        lexsym.read(tmp_path / "--all--keep.tsv")

    with pytest.raises(lexsym.UsageError, match="example 1: the example has 1 texts"):
        lexsym.Dataset([("a", "A"), ("b",)])
    for wrong in (("a", None), 7, b"ab"):
        with pytest.raises(TypeError, match="sequence of strings"):
            lexsym.Dataset([wrong])
