"""Rows with pictures or codes, and a quantiser through `serve`."""

import json
import random
import re
import shlex
import struct
import sys
import zlib

import pytest
from PIL import Image

import lexsym

PAINTS = {"dax": (200, 0, 0), "wif": (0, 200, 0), "lug": (0, 0, 200), "zup": (200, 200, 0)}
PALETTE = [(90, 90, 90), *PAINTS.values()]


class Exact:
    def fit(self, pictures):
        self.size = pictures[0].width, pictures[0].height

    def encode(self, pictures):
        pixels = (struct.iter_unpack("3B", picture.rgb) for picture in pictures)
        return [[[PALETTE.index(pixel) for pixel in row]] for row in pixels]

    def apply(self, pictures, maps):
        for (codes,), moves in zip(self.encode(pictures), maps, strict=True):
            yield lexsym.Picture(*self.size, painted(moves.get(code, code) for code in codes))


def painted(codes):
    return bytes(level for code in codes for level in PALETTE[code])


def png(codes, *, is_interlaced=False):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", len(codes), 1, 8, 2, 0, 0, is_interlaced)
    passes = [codes[::8], codes[4::8], codes[2::4], codes[1::2]] if is_interlaced else [codes]
    data = b"IDAT" + zlib.compress(b"".join(b"\0" + painted(it) for it in passes))
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, [header, data, b"IEND"]))


def scenes():
    """The question, codes and answer of scenes with a thing on the left of a backdrop."""
    for code in random.Random(0).choices(range(1, len(PALETTE)), k=80):
        yield "What colour is it?", [code, 0], list(PAINTS)[code - 1]


@pytest.fixture
def train(tmp_path):
    (tmp_path / "in").mkdir()
    rows = []
    for nth, (question, codes, answer) in enumerate(scenes()):
        (tmp_path / f"in/{nth}.png").write_bytes(png(codes))
        rows.append({"image_filename": f"{nth}.png", "question": question, "answer": answer})
    (tmp_path / "train.json").write_text(json.dumps({"info": {}, "questions": rows}))
    return tmp_path / "train.json"


def test_rows_with_pictures_are_read_and_never_swapped_without_them(train):
    data = lexsym.read(train, images=train.parent / "in")
    assert data.fields == ("source", "image", "target")
    assert data[3][1] == "3.png"
    assert data[3:].image_paths()[0] == str(train.parent / "in/3.png")
    with pytest.raises(lexsym.UsageError, match="lexsym augment"):
        lexsym.Augmenter.fit(data)
    assert lexsym.read(train, image=()).fields == ("source", "target")


def test_codes_are_a_field_like_any_other():
    rows = [(q, f"{codes[0]} 0 {100 + nth}", a) for nth, (q, codes, a) in enumerate(scenes())]
    augmenter = lexsym.Augmenter.fit(lexsym.Dataset(rows, fields=("question", "codes", "answer")))
    for nth, (_, codes, answer) in enumerate(augmenter.batch(rows, range(len(rows)))):
        assert answer != rows[nth][2]
        assert codes == f"{list(PAINTS).index(answer) + 1} 0 {100 + nth}"


def test_a_served_quantiser_paints_the_new_pictures(train, command):
    program = ["--quantiser-program", shlex.join([sys.executable, __file__])]
    command("augment", train, "--images", "in", "-o", "out.jsonl", *program)
    learned = json.loads(command("induce", "out.jsonl", "--json", *program).stdout)
    assert learned["meanings"] == {word: [str(nth + 1)] for nth, word in enumerate(PAINTS)}


class Ends:
    """Prints the height, the first and the last pixel of each picture."""

    apply = None

    def encode(self, pictures):
        for picture in pictures:
            print("pixels", picture.height, *picture.rgb[:3], *picture.rgb[-3:])
        return [[[0]]] * len(pictures)


def test_pictures_are_read_as_people_save_them(command, tmp_path):
    from lexsym.neural._vqvae import _opened

    both = [*PALETTE[1], *PALETTE[3]]
    image = Image.new("RGB", (32, 16), PALETTE[1])
    image.paste(PALETTE[3], (16, 0, 32, 16))
    grey, tiny = Image.new("L", (32, 16), 80), Image.new("RGB", (1, 1), PALETTE[1])
    kinds = {
        "upper.PNG": (image, {}, both),
        "upper.JPG": (image, {}, both),
        "alpha.png": (image.convert("RGBA"), {}, both),
        "palette.png": (image.quantize(2), {}, both),
        "clear.png": (image, {"transparency": PALETTE[1]}, [0, 0, 0, *PALETTE[3]]),
        "grey.png": (grey, {}, [80] * 6),
        "grey-alpha.png": (grey.convert("LA"), {}, [80] * 6),
        "16-bit.png": (Image.new("I;16", (32, 16), 80 * 257), {}, [80] * 6),
        "grey.jpg": (grey, {}, [80] * 6),
        "progressive.jpeg": (image, {"progressive": True}, both),
        "cmyk.jpg": (image.convert("CMYK"), {}, both),
        "tiny.png": (tiny, {}, [*PALETTE[1]] * 2),
        "tiny.jpg": (tiny, {}, [*PALETTE[1]] * 2),
    }
    wanted = {"interlaced.png": both} | {name: ends for name, (_, _, ends) in kinds.items()}
    # Each is known by its height.
    for height, (name, (kind, options, _)) in enumerate(kinds.items(), 2):
        kind.resize((kind.width, height), Image.Resampling.NEAREST).save(tmp_path / name, **options)
    (tmp_path / "interlaced.png").write_bytes(png([1] * 4 + [3] * 4, is_interlaced=True))
    program = shlex.join([sys.executable, __file__, "ends"])

    def read(*names, code):
        rows = "".join(f"{name},What is it?,this\n" for name in names)
        (tmp_path / "a.csv").write_text(f"image,question,answer\n{rows}")
        return command("induce", "a.csv", "--quantiser-program", program, code=code).stderr

    printed = re.findall(r"pixels ([\d ]+)", read(*wanted, code=3))
    seen = sorted(list(map(int, line.split())) for line in printed)
    for (name, ends), (_, *sent) in zip(wanted.items(), seen, strict=True):
        assert sent == pytest.approx(ends, abs=4), name
        trained_on = _opened(tmp_path / name).tobytes()
        assert [*trained_on[:3], *trained_on[-3:]] == pytest.approx(ends, abs=4), name

    whole = (tmp_path / "progressive.jpeg").read_bytes()
    size = whole.index(b"\xff\xc2") + 5
    for content, cause in [
        (whole[:-12], "is damaged"),
        (whole[:size] + b"\xfd\xe8" * 2 + whole[size + 4 :], "has 65000 x 65000 pixels"),
    ]:
        (tmp_path / "bad.jpg").write_bytes(content)
        assert cause in read("bad.jpg", code=2)
        with pytest.raises(lexsym.InputError, match=r"bad\.jpg"):
            _opened(tmp_path / "bad.jpg")


if __name__ == "__main__":
    lexsym.serve(Ends() if sys.argv[1:] else Exact())
