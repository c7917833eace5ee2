import json
import os
import re
import shutil
from pathlib import Path

import pytest

import lexsym
from lexsym._experiment.command import main
from lexsym._experiment.methods import epochs_of
from lexsym._experiment.plan import Data, Method
from lexsym._experiment.spec import read_cells
from lexsym._experiment.task import Task
from lexsym.neural import Settings

TINY = ["--set", "width=16", "--set", "steps=20"]
SPEC = """version = 1
[data.mine]
train = "train.tsv"
test = "test.tsv"
[[runs]]
data = "mine"
model = "lstm"
methods = ["none"]
"""


@pytest.fixture
def run(capsys, commands, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lexsym.Dataset(commands).save("train.tsv")
    Path("test.tsv").write_text("jump twice\tI_JUMP I_JUMP\tnear\nhop\tI_HOP\tfar\n")

    def run(*arguments, code=0):
        assert main(list(map(str, arguments))) == code
        out, error = capsys.readouterr()
        return error if code else out

    return run


def results(text):
    return {cell["method"]: cell["results"] for cell in json.loads(text)["cells"]}


def test_swaps_teach_jump_on_the_short_commands_of_scan(run, command):
    rows = [line.split("\t") for line in command("generate", "scan", "--all").stdout.splitlines()]
    short = [row for row in rows if len(row[1].split()) <= 6]
    train = [row for row in short if "jump" not in row[0]]
    lexsym.Dataset(train + [("jump", "I_JUMP")] * (len(train) // 9)).save("train.tsv")
    lexsym.Dataset([row for row in short if "jump" in row[0] != "jump"]).save("test.tsv")
    files = ["--train", "train.tsv", "--test", "test.tsv", "--models", "lstm", "--seeds", 1]
    found = results(run(*files, "--set", "steps=900", "--set", "dropout=0", "--json"))
    assert found["none"][0]["exact"] < 5
    assert found["swap"][0]["exact"] >= 99
    assert found["none"][0]["overlap"] == 0 < found["swap"][0]["overlap"]


def test_the_table_has_spread_overlap_and_categories_and_is_not_trained_twice(run):
    flags = ["--train", "train.tsv", "--test", "test.tsv", "--category", 3, "--out", "out", *TINY]
    flags += ["--methods", "none,swap", "--seeds", 2, "--option", "count=all"]
    assert run(*flags, "--no-train").count("not run") == 2
    table = run(*flags)
    rows = {
        cells[2].strip(): cells for line in table.splitlines()[:4] if (cells := line.split("|")[1:])
    }
    assert "±" in rows["swap"][3]
    assert [rows[name][4].strip() for name in ("Method", "none", "swap")] == [
        "Overlap",
        "0.0",
        "50.0",
    ]
    assert "| far  | 0.0 ± 0.0 | 0.0 ± 0.0 |" in table
    assert run(*flags, "--no-train") == table
    assert {path.suffix for path in Path("out").iterdir()} == {".json"}
    Path("test.tsv").write_text("jump\tI_JUMP\tnear\n")
    assert run(*flags, "--no-train").count("not run") == 2


def test_a_method_that_declines_is_a_result(run):
    lexsym.Dataset([(f"a{n % 7} b{n % 11}", f"T{n}") for n in range(77)]).save("train.tsv")
    flags = ["--train", "train.tsv", "--test", "test.tsv", "--methods", "grammar", *TINY]
    assert "| declines " in run(*flags)


@pytest.mark.parametrize("count", [None, "all"])
def test_test_sources_can_be_kept_out(run, count):
    task = Task(Data(name="", train="train.tsv", test="test.tsv"), Path(), on_dev=False)
    for exclude in (False, True):
        method = Method(name="", method="swap", count=count, exclude_test=exclude)
        epochs = epochs_of(method, task, Settings(), Path())
        assert any(task.test[0] in epochs(epoch) for epoch in range(50)) != exclude


def test_every_kind_of_method_runs_from_a_file(run, root):
    Path("ids.txt").write_text("3\n5\n")
    rows = (root / "examples/atlas.tsv").read_text().splitlines()
    Path("all.tsv").write_text(
        "id\tsource\ttarget\n" + "".join(f"{at}\t{row}\n" for at, row in enumerate(rows))
    )
    Path("e.toml").write_text("""version = 1
seeds = 1
data.atlas = { train = "all.tsv", id = "id", test = "ids.txt", ignore = "()," }
models.tiny = { model = "lstm-copy", width = 16, steps = 60, batch = 8, rate = 0.02 }
methods.back = { method = "self-training", direction = "backward" }
methods.neural = { method = "archer", reorderer = "tiny", aligner = "ibm1" }
methods.agreed = { method = "subs", agreement = true }
[[runs]]
data = "atlas"
model = "tiny"
methods = ["back", "neural", "agreed"]
options.count = 5
""")
    found = results(run("e.toml", "--json"))
    assert [found[name][0]["exact"] in (0, 50, 100) for name in found] == [True] * 3


def test_rows_are_split_by_id_and_seen_through_views(tmp_path):
    (tmp_path / "all.csv").write_text("ID,source,target\n7,a b,f(xy)\n8,c,g(z)\n9,d,h(w)\n")
    (tmp_path / "test.txt").write_text("7\r\n")
    (tmp_path / "dev.txt").write_text("9")
    files = {"train": "all.csv", "id": "ID", "test": "test.txt", "dev": "dev.txt"}
    data = Data(
        name="", **files, views=[["{0}", "{1}"], ["{1}", "{0}"]], characters=[1], ignore="()"
    )
    task = Task(data, tmp_path, on_dev=False)
    assert list(task.train) == [("c", "g(z)")]
    assert [(a, b.split()) for a, b in task.test_pairs] == [
        ("a b", ["f", "x", "y"]),
        ("f ( x y )", ["a", "b"]),
    ]
    assert task.categories() == ["view 1", "view 2"]
    assert list(Task(data, tmp_path, on_dev=True).test) == [("d", "h(w)")]
    (tmp_path / "dev.txt").write_text("9\n10\n")
    with pytest.raises(ValueError, match=r"dev\.txt: line 2: no row has the ID `10`"):
        Task(data, tmp_path, on_dev=False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SPEC.replace("version = 1", "version = 2"), "upgrade"),
        (SPEC.replace("test =", "tset ="), "line 2: unknown key `tset`; did you mean `test`?"),
        (SPEC.replace('["none"]', '"none"'), "line 5: `methods` must be list[str]"),
        (SPEC.replace('model = "lstm"', ""), "line 5: `model` is missing"),
        (SPEC.replace('data = "mine"', 'data = "mint"'), "line 5: there is no [data.mint]"),
        (SPEC + "[models.lstm]\nsteps = 0", "line 9: `steps` must be a whole number"),
        (SPEC + "= 3", "line 9"),
        (SPEC + "seeds = 0", "line 5: `seeds` must be at least 1"),
        (SPEC.replace("none", "self-training") + "options.rank = 3", "no option `rank`"),
        (SPEC.replace("none", "swap") + "options.quantiser_program = 'x'", "no option `quantiser"),
        ('include = ["e.toml"]\n' + SPEC, "includes itself"),
        (SPEC.replace("train.tsv", "gone.tsv"), "gone.tsv"),
        (SPEC.replace("none", "swop"), "line 5: no method is named `swop`"),
        (SPEC.replace("none", "swap") + "options.dept = 3", "no option `dept`"),
    ],
)
def test_a_fault_in_the_settings_is_named(run, text, message):
    Path("e.toml").write_text(text)
    assert message in run("e.toml", *TINY, code=2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_settings_and_ids_are_read_as_people_save_them(tmp_path, encoding, newline):
    (tmp_path / "train.tsv").write_text("id\tsource\ttarget\né\ta\tA\nè\tb\tB\nc\tc\tC", "utf-8")
    spec = (
        SPEC.replace("mine", "'café'", 1)
        .replace("mine", "café")
        .replace("test =", "id = 1\ntest =")
    )
    for name, text in {"e.toml": spec.strip(), "test.tsv": "é\n\nc"}.items():
        (tmp_path / name).write_text(text, encoding, newline=newline)
    label = {"utf-16-be": "utf-16be", "cp1252": "windows-1252"}.get(encoding)
    [cell] = read_cells(str(tmp_path / "e.toml"), label)
    assert cell.data.name == "café"
    assert list(Task(cell.data, tmp_path, False, label).test) == [("a", "A"), ("c", "C")]


def test_stored_settings_and_results_open_and_names_stay_text(run, stored):
    shutil.copytree(stored / "experiment-1", ".", dirs_exist_ok=True)
    flags = ["settings.toml", "--out", "results", "--no-train"]
    [result] = results(run(*flags, "--json"))["swap"]
    assert (result["seed"], result["exact"], result["overlap"]) == (0, 0, 50)
    assert run(*flags).split("\n\n")[1].splitlines() == [
        r"| swap                       | swap |",
        r"| -------------------------- | ---- |",
        r"""| \<script\>"a" \& \_b\|c_d' | 0.0  |""",
        r"| two lines                  | 0.0  |",
    ]

    [path] = Path("results").iterdir()
    path.write_text(path.read_text().replace('"version": 1', '"version": 2'))
    assert "upgrade lexsym" in run(*flags, code=2)


def test_every_figure_of_both_tables_has_a_cell():
    def figures(name):
        return sum(cell.paper is not None for cell in read_cells(name))

    # LexSym's table has 36 figures, and ARCHER's 52.
    assert (figures("lexsym"), figures("archer")) == (36, 52)


@pytest.mark.skipif("LEXSYM_DATA" not in os.environ, reason="LEXSYM_DATA is not set")
def test_the_bundled_data_sets_have_the_papers_sizes(root):
    folder = root / os.environ["LEXSYM_DATA"]
    named = {
        cell.data.name: cell.data for name in ("lexsym", "archer") for cell in read_cells(name)
    }
    del named["cogs-nonce"]
    tasks = {name: Task(data, folder, on_dev=False) for name, data in named.items()}
    sizes = {name: (len(it.pairs(it.train)), len(it.test_pairs)) for name, it in tasks.items()}
    assert sizes["alchemy"] == (18285, 4495)
    assert sizes["scan-jump"] == (14670, 7706)
    assert sizes["cogs"] == (24155, 21000)
    assert sizes["geo-en-query"] == (608, 205)
    source, target = tasks["alchemy"].pairs(tasks["alchemy"].train)[1]
    assert [part.split()[0] for part in source.split("|")] == ["1", "throw", "throw"]
    assert "".join(target.split()) == "1g2_3_4_5_6ooo7gggg"


def test_the_manuals_examples_run(run, root):
    page = (root / "docs/reference/training.md").read_text(encoding="utf-8")
    Path("examples").symlink_to(root / "examples")
    exec(re.search(r"(?s)```python\n(.*?)```", page)[1], {})  # noqa: S102
    Path("e.toml").write_text(re.search(r"(?s)```toml\n(.*?)```", page)[1])
    assert [cell.method.method for cell in read_cells("e.toml")] == ["none", "swap", "archer"]
