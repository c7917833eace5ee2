"""Lists of dictionaries, DataFrames and other tables, in and out."""

import datetime
import json
import os
import pickle
from pathlib import Path

import datasets
import pandas as pd
import pyarrow as pa
import pytest

import lexsym
from lexsym import Augmenter
from lexsym.torch import AugmentedDataset

DATA = os.environ.get("LEXSYM_DATA")
real_data = pytest.mark.skipif(not DATA, reason="LEXSYM_DATA is not set")


def lines_of(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


@pytest.fixture(scope="module")
def shops(root):
    return lines_of(root / "examples/shops.jsonl")


@pytest.fixture(scope="module")
def tagged(root):
    """Tags that are class labels, as on the Hub."""
    rows = lexsym.read(root / "examples/travel.conll").records()
    names = ["O", "B-town", "I-town", "B-day", "I-day"]
    features = {
        "id": datasets.Value("int32"),
        "tokens": datasets.List(datasets.Value("string")),
        "ner_tags": datasets.List(datasets.ClassLabel(names=names)),
    }
    rows = [
        {"id": at, "tokens": it["tokens"], "ner_tags": it["tags"]} for at, it in enumerate(rows)
    ]
    return datasets.Dataset.from_list(rows, datasets.Features(features))


def assert_tagged_rightly(row):
    tags = {"Graz": 1, "Bern": 1, "Bad": 1, "La": 1, "Ischl": 2, "Rochelle": 2}
    assert row["ner_tags"] == [3 if it.endswith("day") else tags.get(it, 0) for it in row["tokens"]]


@pytest.mark.parametrize("name", ["shops.jsonl", "chats.jsonl"])
@pytest.mark.parametrize("make", [list, iter, pd.DataFrame])
def test_a_table_gives_the_commands_rows(root, command, tmp_path, name, make):
    command("augment", root / "examples" / name, "-o", "more.jsonl")
    made = Augmenter.fit(make(lines_of(root / "examples" / name))).generate()
    assert made.records() == lines_of(tmp_path / "more.jsonl") != []
    made.save(tmp_path / "saved.jsonl")
    assert lines_of(tmp_path / "saved.jsonl") == made.records()


def test_a_frame_with_no_header_and_any_held_out_table():
    towns = {
        "fly to": ["lima", "cairo"],
        "weather in": ["oslo", "cairo"],
        "hotels in": ["oslo", "lima"],
    }
    frame = pd.DataFrame((f"{say} {it}", f"{say[:3]}({it})") for say in towns for it in towns[say])
    augmenter = Augmenter.fit(frame)
    assert len(augmenter.generate("all")) == 3
    assert list(augmenter.generate("all").table().columns) == [0, 1]
    held = {"id": [7], "text": ["Fly to Oslo!"]}
    for exclude in (
        pd.DataFrame(held),
        datasets.Dataset.from_dict(held),
        pa.table(held),
        held,
        pd.Series(held["text"]),
        [pa.table(held), []],
        [{"anything": "fly to oslo"}],
        [pd.DataFrame(held), [("weather in paris", "")]],
        pd.DataFrame({"fly to oslo": ["weather in paris"]}),
    ):
        made = augmenter.generate("all", exclude=exclude)
        assert sorted(source for source, _ in made) == ["hotels in cairo", "weather in lima"]


def test_what_would_be_read_by_its_column_names_is_refused(shops):
    class Other:
        columns = ("question", "query")

        def __iter__(self):
            return iter(self.columns)

    splits = datasets.DatasetDict(train=datasets.Dataset.from_dict({"source": ["a"]}))
    for data, message in [
        (Other(), "cannot read a Other"),
        (splits, "choose one of: train"),
        (shops[0], "put one record in a list"),
        ([shops[0], ("a", "b")], "example 1 is no dictionary"),
    ]:
        with pytest.raises(TypeError, match=message):
            Augmenter.fit(data)
    with pytest.raises(lexsym.InputError, match="the table.*2.*the source .* is null"):
        Augmenter.fit(pd.DataFrame({"source": ["a", None], "target": ["A", "B"]}))


def test_a_frame_keeps_its_types(shops):
    frame = pd.DataFrame(shops).astype({"db_id": "category"})
    frame = frame.assign(day=pd.Timestamp("2024-05-01"), sound=b"x", size=[9, 4, 7, 1, 3])
    with pytest.warns(UserWarning, match="`sound` is no text"):
        augmenter = Augmenter.fit(frame.set_index("id"))
    for fitted in (augmenter, pickle.loads(pickle.dumps(augmenter))):
        new = fitted.generate("all").table().reset_index()
        assert new.dtypes.equals(frame.astype({"size": "Int64"}).dtypes)
        assert new["id"].min() == 6 and (new["day"] == frame["day"][0]).all()
        assert new[["sound", "size"]].isna().all(axis=None)
    assert augmenter.fates | {"sound": "emptied", "note": "follows"} == augmenter.fates
    frame = frame.astype({"id": "int16"})
    changed = augmenter.batch(frame, range(5))
    assert changed["id"].equals(frame["id"]) and not changed["question"].equals(frame["question"])
    assert augmenter(frame.iloc[0], 0)["question"] == changed["question"][0]


def test_a_batch_keeps_a_frames_index_arrays_and_gaps(tagged):
    frame = tagged.to_pandas().set_axis(range(9, 3, -1))
    frame["kind"] = pd.Categorical(["a", None] * 3)
    new = Augmenter.fit(tagged).batch(frame, frame.index)
    assert new.index.equals(frame.index) and new["kind"].equals(frame["kind"])
    assert list(map(list, new["tokens"])) != list(tagged["tokens"])
    for row in new.to_dict("records"):
        assert_tagged_rightly(row | {"ner_tags": list(row["ner_tags"])})


def test_tags_come_back_as_names_or_numbers_as_they_were_given(tagged):
    names = tagged.features["ner_tags"].feature
    named = [row | {"ner_tags": names.int2str(row["ner_tags"])} for row in tagged]
    augmenter = Augmenter.fit(tagged)
    assert augmenter.batch(named, range(6)) == Augmenter.fit(named).batch(named, range(6)) != named
    assert lexsym.verify(augmenter.generate().records(), against=tagged).invalid == 0
    with pytest.raises(lexsym.UsageError, match="names in `ner_tags`"):
        Augmenter.fit(named)(tagged[0], 0)


def test_spaces_stay_and_what_the_fit_did_not_see_is_emptied_unless_it_is_a_label(atlas):
    rows = [{"prompt": f"{a}\n", "completion": f" {b}", "meta": {"lang": "en"}} for a, b in atlas]
    augmenter = Augmenter.fit(rows)
    assert all(it["completion"][0] == " " for it in augmenter.generate(5).records())
    more = {"label": 3, "weight": 0.5, "start": 19, "topic": "rivers", "place": "Nepal"}
    with pytest.warns(UserWarning, match="did not see the column"):
        new = augmenter(rows[0] | more | {"meta": {"lang": "en", "de": "Flüsse in Nepal"}}, 0)
    assert (new["prompt"][-1], new["completion"][0]) == ("\n", " ") and "nepal" not in new["prompt"]
    assert {key: new[key] for key in more} == more | {"start": None, "place": ""}
    assert new["meta"] == {"lang": "en", "de": ""}


def test_dates_in_records_stay_dates(shops):
    day = datetime.date(2024, 5, 1)
    made = Augmenter.fit([row | {"day": day} for row in shops]).generate()
    assert {row["day"] for row in made.table()} == {day}


@pytest.mark.parametrize(
    "make", [list, pd.DataFrame, pa.Table.from_pylist, datasets.Dataset.from_list]
)
@pytest.mark.parametrize("seconds", [0, 3600, -1.5, 1e-6])
def test_durations_stay_durations(shops, make, seconds):
    wait = datetime.timedelta(seconds=seconds)
    table = make([row | {"wait": wait, "result": None} for row in shops])
    augmenter = pickle.loads(pickle.dumps(Augmenter.fit(table)))
    for made in (augmenter.generate().table(), augmenter.batch(table, range(5))):
        assert {row["wait"] for row in lexsym.read(made).records()} == {wait}


def test_nanoseconds_stay(shops):
    times = {"wait": pd.Timedelta(-1001), "at": pd.Timestamp("2024-05-01 01:02:03.123456789Z")}
    frame = pd.DataFrame(shops).assign(**times)
    made = Augmenter.fit(frame).generate().table()
    assert made[list(times)].head(1).equals(frame[list(times)].head(1))


def test_a_time_that_the_fit_did_not_see_is_emptied_to_null(atlas):
    at = datetime.datetime(2024, 5, 1, tzinfo=datetime.UTC)
    table = pa.Table.from_pylist([atlas.records()[0] | {"at": at}])
    with pytest.warns(UserWarning, match="did not see the column `at`"):
        assert Augmenter.fit(atlas).batch(table, [0])["at"].to_pylist() == [None]


def test_class_labels_stay_class_labels(tagged, tmp_path):
    Augmenter.fit(tagged).save(tmp_path / "model.json")
    for augmenter in (Augmenter.fit(tagged), Augmenter.load(tmp_path / "model.json")):
        new = augmenter.generate(20).table()
        assert new.features == tagged.features and len(new) == 20
        online = [augmenter(row, at) for at, row in enumerate(tagged)]
        assert online == list(AugmentedDataset(tagged, augmenter))
        assert online == list(augmenter.batch(tagged, range(len(tagged)))) != list(tagged)
        for row in [*new, *online]:
            assert_tagged_rightly(row)


def test_the_command_writes_the_whole_rows_of_a_saved_model(shops, command, tmp_path):
    augmenter = Augmenter.fit(shops)
    augmenter.save(tmp_path / "model.json")
    command("generate", "model.json", "-o", "more.jsonl")
    assert lines_of(tmp_path / "more.jsonl") == augmenter.generate().records()


def test_a_model_of_the_command_takes_records(root, command, tmp_path):
    chats = lines_of(root / "examples/chats.jsonl")
    command("fit", root / "examples/chats.jsonl", "--method", "swap", "-o", "model.json")
    made = Augmenter.load(tmp_path / "model.json").batch(chats, range(len(chats)))
    assert made == Augmenter.fit(chats).batch(chats, range(len(chats))) != chats


def test_values_come_as_a_dictionary_or_a_table(tagged):
    for values in (
        {"town": ["Linz"]},
        pd.DataFrame({"town": ["Linz"]}),
        {"town": pd.Series(["Linz", None])},
    ):
        made = Augmenter.fit(tagged, values=values).generate(5)
        assert any("Linz" in source for (source,) in made) and "nan" not in str(list(made))
        assert lexsym.verify(made, against=tagged, values=values).invalid == 0
    with pytest.raises(lexsym.InputError, match="no slot.*`twon`"):
        Augmenter.fit(tagged, values={"twon": ["Linz"]})


def test_a_database_goes_into_a_pickle_and_not_into_a_model(root, command, tmp_path):
    rows, database = root / "examples/library.jsonl", root / "examples/library.sqlite"
    command("augment", rows, "--database", database, "-o", "more.jsonl")
    augmenter = Augmenter.fit(lines_of(rows), database=database)
    wanted = lines_of(tmp_path / "more.jsonl")
    assert augmenter.generate().records() == wanted
    assert pickle.loads(pickle.dumps(augmenter)).generate().records() == wanted
    augmenter.save(tmp_path / "model.json")
    with pytest.raises(lexsym.UsageError, match="pass database= again"):
        Augmenter.load(tmp_path / "model.json")
    broken = [wanted[0], wanted[1] | {"query": wanted[1]["query"].replace("FROM ", "FROM no")}]
    verdicts = lexsym.verify(broken, against=lines_of(rows), database=database)
    assert [it.verdict for it in verdicts] == ["unknown", "invalid"]


def test_a_broken_row_is_judged_and_never_learned_from(tagged):
    train = Augmenter.fit(tagged).generate(60).table()
    rows = train.to_list()[:20]
    rows[3]["ner_tags"].pop()
    table = datasets.Dataset.from_list(rows, train.features)
    wrong = lexsym.verify(table, against=train).examples("invalid").table()
    assert wrong.to_list() == [rows[3]] and wrong.features == train.features
    with pytest.raises(lexsym.InputError, match="the table.*4"):
        Augmenter.fit(table)


def test_a_model_is_probed_on_a_frame(atlas):
    frame = pd.DataFrame(atlas, columns=["question", "answer"])
    known = dict([*atlas, *Augmenter.fit(atlas).generate("all")])
    assert lexsym.probe(frame, lambda sources: [known[it] for it in sources], count=20).holds


@real_data
@pytest.mark.parametrize("name", ["xsid/en.conll", "toolcalls/bfcl.jsonl", "spider/dev.json"])
def test_real_files_give_the_commands_rows(command, tmp_path, name):
    path = Path(DATA, name).resolve()
    command("augment", path, "--count", 200, "-o", "more.jsonl")
    data = lexsym.read(path)
    made = Augmenter.fit(data if name.endswith("conll") else data.records()).generate(200)
    assert made.records() == lines_of(tmp_path / "more.jsonl")


def test_a_column_that_was_empty_at_the_fit_is_not_copied():
    pairs = [("walk", "WALK"), ("jump", "JUMP"), ("walk twice", "WALK WALK")]
    rows = [{"source": source, "target": target, "note": None} for source, target in pairs]
    new = lexsym.Augmenter.fit(rows)(rows[2] | {"note": "a slow pace"}, 2, 0)
    assert (new["source"], new["note"]) == ("jump twice", "")


def test_a_sample_does_not_take_the_label_of_the_row_that_it_replaces():
    aug = lexsym.Augmenter.fit([], method="grammar", composition="scan")
    new = aug({"source": "walk", "target": "I_WALK", "label": "single", "id": 7}, 0, 0)
    assert (new["label"], new["id"]) == ("", 7)
