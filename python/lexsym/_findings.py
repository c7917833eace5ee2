"""What the results of `report` and `probe` share."""

import re
from typing import Any

from lexsym import _notebook
from lexsym._pickles import Pickled


class Findings(Pickled):
    """A command's output in its three forms: text, JSON and HTML."""

    def _hold(self, text: str, figures: dict[str, Any], html: str) -> None:
        self._text = text
        self.figures = figures
        """What the command prints with `--json`."""
        self.html = html
        """A page, which has no script and loads nothing."""

    def _state(self) -> dict[str, Any]:
        return {"text": self._text, "figures": self.figures, "html": self.html}

    def _restore(self, state: dict[str, Any]) -> None:
        self._hold(state["text"], state["figures"], state["html"])

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        # Without its head, whose policy would bind the whole notebook.
        parts = re.finditer(r"(?s)<(style|main)\b.*?</\1>", self.html)
        return _notebook.verbatim("".join(part[0] for part in parts))
