"""Rows with pictures or codes, and a quantiser through `serve`."""

import json
import random
import shlex
import struct
import sys
import zlib

import pytest

import lexsym

PAINTS = {"dax": (200, 0, 0), "wif": (0, 200, 0), "lug": (0, 0, 200), "zup": (200, 200, 0)}
PALETTE = [(90, 90, 90), *PAINTS.values()]


class Exact:
    def fit(self, pictures):
        self.size = pictures[0][:2]

    def encode(self, pictures):
        pixels = (struct.iter_unpack("3B", picture.rgb) for picture in pictures)
        return [[[PALETTE.index(pixel) for pixel in row]] for row in pixels]

    def apply(self, pictures, maps):
        for (codes,), moves in zip(self.encode(pictures), maps, strict=True):
            yield lexsym.Picture(*self.size, painted(moves.get(code, code) for code in codes))


def painted(codes):
    return bytes(level for code in codes for level in PALETTE[code])


def png(codes):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", len(codes), 1, 8, 2, 0, 0, 0)
    data = b"IDAT" + zlib.compress(b"\0" + painted(codes))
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


if __name__ == "__main__":
    lexsym.serve(Exact())
