"""The pictures that a quantiser takes and gives."""

from dataclasses import dataclass

from lexsym._pickles import Pickled


@dataclass(frozen=True)
class Picture(Pickled):
    """`rgb` has red, green and blue for each pixel, row by row from the top left."""

    width: int
    height: int
    rgb: bytes

    def __repr__(self) -> str:
        return f"<Picture of {self.width} x {self.height}>"
