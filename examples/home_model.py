#!/usr/bin/env python3
"""A model for examples/home.tsv, with one fault: it hears `blue` as green after `lights`.

lexsym probe examples/home.tsv --model-program 'python3 examples/home_model.py'
"""

import json
import re
import sys

RULES = {
    r"Dim the (.+) lights\.": "dim(room={0})",
    r"Make the (.+) lights (\w+)\.": "paint(room={0}, hue={1})",
    r"(\w+) lights everywhere, please\.": "paint(hue={0})",
    r"Fade from (\w+) to (\w+)\.": "fade({0}, {1})",
    r"Is anyone in the (.+)\?": "occupied(room={0})",
    r"Call (\w+)\.": "call(who={0})",
    r"Tell (\w+) that \w+ is late\.": "message(who={0})",
}


def meaning_of(word: str) -> str:
    return word.upper() if word.lower() in ("red", "green", "blue", "amber") else word


def answer(source: str) -> str:
    for pattern, template in RULES.items():
        if match := re.fullmatch(pattern, source.replace("lights blue", "lights green")):
            return template.format(*map(meaning_of, match.groups()))
    return ""


def main() -> None:
    for line in sys.stdin.buffer:
        request = json.loads(line)
        targets = [answer(source) for source in request["sources"]]
        print(json.dumps({"id": request["id"], "targets": targets}), flush=True)


if __name__ == "__main__":
    main()
