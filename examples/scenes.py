"""Writes a small CoGenT: python examples/scenes.py FOLDER [--train N] [--test N] [--seed S]

In training, squares have one half of the colours and triangles the other. Rings have all. Half of
the test scenes keep that pairing, and half have the opposite one. Needs Pillow.
"""

import argparse
import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw

COLOURS = {
    "red": (215, 45, 40),
    "green": (50, 170, 60),
    "blue": (50, 80, 220),
    "yellow": (230, 210, 50),
    "purple": (160, 60, 200),
    "cyan": (60, 205, 215),
}
ALL = list(COLOURS)
PAIRINGS = {
    "seen": {"square": ALL[:3], "triangle": ALL[3:], "ring": ALL},
    "unseen": {"square": ALL[3:], "triangle": ALL[:3], "ring": ALL},
}
SHAPES = list(PAIRINGS["seen"])
GRID, CELL, OVERSAMPLING = 4, 16, 4


class Thing(NamedTuple):
    shape: str
    colour: str
    cell: int


def scene(pairing: str, draw: random.Random) -> list[Thing]:
    cells = draw.sample(range(GRID * GRID), draw.randint(2, 5))
    shapes = draw.choices(SHAPES, k=len(cells))
    return [
        Thing(shape, draw.choice(PAIRINGS[pairing][shape]), cell)
        for shape, cell in zip(shapes, cells, strict=True)
    ]


def picture(things: list[Thing], draw: random.Random) -> Image.Image:
    cell = CELL * OVERSAMPLING
    image = Image.new("RGB", (GRID * cell,) * 2, (120, 120, 120))
    for thing in things:
        mask = Image.new("L", (cell, cell))
        pen, edge = ImageDraw.Draw(mask), cell * draw.uniform(0.08, 0.12)
        box = (edge, edge, cell - edge, cell - edge)
        if thing.shape == "square":
            pen.rectangle(box, fill=255)
        elif thing.shape == "triangle":
            pen.polygon([(cell / 2, edge), (edge, cell - edge), box[2:]], fill=255)
        else:
            pen.ellipse(box, outline=255, width=cell // 5)
        darkest = draw.randint(190, 220)
        light = Image.linear_gradient("L").resize(mask.size)
        light = light.point([255 - (255 - darkest) * level // 255 for level in range(256)])
        paint = Image.new("RGB", mask.size, COLOURS[thing.colour])
        row, column = divmod(thing.cell, GRID)
        corner = (column * cell + draw.randint(-2, 2), row * cell + draw.randint(-2, 2))
        image.paste(ImageChops.multiply(paint, light.convert("RGB")), corner, mask)
    return image.reduce(OVERSAMPLING)


def questions(things: list[Thing], draw: random.Random) -> Iterator[tuple[str, str]]:
    shapes, colours = [it.shape for it in things], [it.colour for it in things]
    for thing in things:
        if shapes.count(thing.shape) == 1:
            yield f"What color is the {thing.shape} ?", thing.colour
        if colours.count(thing.colour) == 1:
            yield f"What shape is the {thing.colour} thing ?", thing.shape
    colour = draw.choice(ALL)
    yield f"How many {colour} things are there ?", str(colours.count(colour))
    colour, shape = draw.choice(colours), draw.choice(SHAPES)
    is_there = any((it.shape, it.colour) == (shape, colour) for it in things)
    yield f"Is there a {colour} {shape} ?", "yes" if is_there else "no"


def write(folder: Path, name: str, pairings: list[str], draw: random.Random) -> None:
    (folder / name).mkdir(parents=True, exist_ok=True)
    with open(folder / f"{name}.jsonl", "w", encoding="utf-8") as file:
        for number, pairing in enumerate(pairings):
            things, image = scene(pairing, draw), f"{name}/{number}.png"
            picture(things, draw).save(folder / image)
            for at, (question, answer) in enumerate(questions(things, draw)):
                row = {"id": f"{number}#{at}", "image": image, "question": question}
                print(json.dumps(row | {"answer": answer, "pairing": pairing}), file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--train", type=int, default=2000, help="scenes")
    parser.add_argument("--test", type=int, default=500, help="scenes of each pairing")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    draw = random.Random(arguments.seed)
    write(arguments.folder, "train", ["seen"] * arguments.train, draw)
    write(arguments.folder, "test", list(PAIRINGS) * arguments.test, draw)


if __name__ == "__main__":
    main()
