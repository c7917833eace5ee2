import functools
import json
import random
import shlex
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from PIL import Image

import lexsym
from lexsym._experiment.command import main
from lexsym._experiment.spec import read_cells
from lexsym.neural import Answerer, Settings, VqVae, VqVaeSettings
from lexsym.neural import __main__ as neural
from lexsym.neural._codebook import Codebook

RED, BLUE, GREY = (220, 30, 30), (30, 30, 220), (120, 120, 120)
TINY = VqVaeSettings(size=8, grid=2, codes=6, width=16, steps=200, warmup=10)


def quarters(colours, side=20):
    image = Image.new("RGB", (2, 2))
    image.putdata(colours)
    image = image.resize((side, side), Image.Resampling.NEAREST)
    return lexsym.Picture(side, side, image.tobytes())


@pytest.fixture(scope="module")
def vqvae():
    draw = random.Random(0)
    return VqVae.train(
        [quarters(draw.choices([RED, BLUE, GREY], k=4)) for _ in range(64)], settings=TINY
    )


@pytest.fixture(scope="module")
def scenes(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    line = [
        sys.executable,
        root / "examples/scenes.py",
        folder / "scenes",
        "--train=400",
        "--test=60",
    ]
    subprocess.run(line, check=True)
    return folder


def test_a_code_moves_to_the_mean_of_its_vectors():
    book = Codebook(2, 1)
    for _ in range(300):
        book(torch.tensor([[1.0], [1.2], [9.0], [9.4]]))
    assert sorted(book.vectors().flatten().tolist()) == pytest.approx([1.1, 9.2], abs=0.02)


def test_a_map_of_codes_changes_their_pixels_at_the_pictures_own_size(vqvae):
    picture = quarters([RED, GREY, GREY, BLUE], side=40)
    [[[red, _], [_, blue]]] = vqvae.encode([picture])
    same, changed = vqvae.apply([picture] * 2, [{}, {red: blue}])
    assert same == picture
    image = Image.frombytes("RGB", (changed.width, changed.height), changed.rgb)
    assert image.size == (40, 40)
    assert image.getpixel((8, 8)) == pytest.approx(BLUE, abs=50)
    assert image.getpixel((32, 32)) == pytest.approx(BLUE, abs=25)


def test_both_models_are_saved_whole(vqvae, tmp_path):
    pictures = [quarters([RED, GREY, GREY, BLUE])]
    vqvae.save(tmp_path / "vqvae.pt")
    assert VqVae.load(tmp_path / "vqvae.pt").encode(pictures) == vqvae.encode(pictures)

    rows = [
        (place, f"{a} 0 0 {b}", a if place == "top" else b)
        for place in ("top", "end")
        for a in "12"
        for b in "12"
    ]
    settings = Settings(model="vqa", width=16, steps=150, dropout=0, warmup=10, rate=0.01)
    Answerer.train(rows, settings=settings).save(tmp_path / "vqa.pt")
    answerer = Answerer.load(tmp_path / "vqa.pt")
    assert answerer.answer(rows) == [row[2] for row in rows]
    with pytest.raises(ValueError, match="3 codes, and the grid is 2 by 2"):
        answerer.answer([("top", "1 2 3")])


def test_models_of_version_1_open(root):
    [[[red, grey], [other, blue]]] = VqVae.load(root / "python/tests/stored/vqvae-1.pt").encode(
        [quarters([RED, GREY, GREY, BLUE])]
    )
    assert len({red, grey, blue}) == 3 and other not in (red, blue)
    answerer = Answerer.load(root / "python/tests/stored/answerer-1.pt")
    assert answerer.answer([("top", "1 0 0 2"), ("end", "1 0 0 2")]) == ["1", "2"]


def test_a_broken_image_and_a_wrong_grid_are_named(vqvae, tmp_path):
    (tmp_path / "a.png").write_bytes(b"\x89PNG")
    with pytest.raises(ValueError, match=r"a\.png: cannot read the image"):
        vqvae.encode([tmp_path / "a.png"])
    with pytest.raises(ValueError, match="`size` must be `grid` times"):
        VqVaeSettings(size=48, grid=16)


def test_the_command_swaps_colours_through_the_vqvae(scenes, command, tmp_path):
    train, program = scenes / "scenes/train.jsonl", [sys.executable, "-m", "lexsym.neural"]
    settings = [f"--set={it}" for it in ("size=32", "grid=4", "width=24", "steps=500")]
    assert neural.main(["train-vqvae", str(train), "-o", str(tmp_path / "vq.pt"), *settings]) == 0
    plugin = shlex.join([*program, "quantiser", "vq.pt"])
    command("augment", train, "--count", 20, "-o", "more.jsonl", "--quantiser-program", plugin)
    old = {row["id"]: row for row in map(json.loads, train.read_text().splitlines())}
    new = list(map(json.loads, (tmp_path / "more.jsonl").read_text().splitlines()))
    assert len(new) == 20
    changed = 0
    for row in new:
        with (
            Image.open(tmp_path / row["image"]) as made,
            Image.open(train.parent / old[row["id"].split("~")[0]]["image"]) as parent,
        ):
            assert made.size == parent.size
            changed += made.convert("RGB").tobytes() != parent.tobytes()
    # A question may count a colour that is not there.
    assert changed >= 15


def test_swaps_help_with_unseen_pairings(scenes, capsys, monkeypatch):
    # Two of the methods train the same VQ-VAE on the same pictures.
    train = functools.cache(VqVae.train)
    monkeypatch.setattr(
        VqVae, "train", lambda paths, settings, checkpoint: train(tuple(paths), settings=settings)
    )
    (scenes / "short.toml").write_text("""version = 1
seeds = 1
data.scenes = { train = "scenes/train.jsonl", test = "scenes/test.jsonl", category = "pairing" }
models.vqvae = { size = 32, grid = 4, width = 24, steps = 600 }
models.vqa = { width = 32, dropout = 0, steps = 700 }
methods.codes = { method = "swap", on = "codes" }
[[runs]]
data = "scenes"
model = "vqa"
quantiser = "vqvae"
methods = ["none", "swap", "codes"]
""")
    assert main([str(scenes / "short.toml"), "--folder", str(scenes), "--json"]) == 0
    cells = json.loads(capsys.readouterr().out)["cells"]
    none, swap, codes = (cell["results"][0]["categories"] for cell in cells)
    assert none["seen"] - none["unseen"] > max(10, swap["seen"] - swap["unseen"])
    assert swap["unseen"] > none["unseen"]
    assert codes != none


def test_the_papers_settings_build_its_models():
    cell = [cell for cell in read_cells("cogent") if cell.data.name == "cogent"][-1]
    pictures = [lexsym.Picture(480, 320, bytes(480 * 320 * 3))]
    [grid] = VqVae.train(pictures, settings=replace(cell.quantiser, steps=1)).encode(pictures)
    assert (len(grid), len(grid[0])) == (16, 16)
    assert (cell.settings.batch * cell.settings.accumulate, cell.method.on) == (1024, "codes")
