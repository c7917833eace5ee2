"""A composition procedure for examples/home.tsv, as a program.

lexsym verify more.tsv --composition-program 'python3 examples/home_judge.py'
"""

import json
import re
import sys

ROOM = "(kitchen|bedroom|living room|attic)"
HUE = "(red|green|blue|amber)"
RULES = {
    rf"Dim the {ROOM} lights\.": "dim(room={0})",
    rf"Make the {ROOM} lights {HUE}\.": "paint(room={0}, hue={1})",
    rf"{HUE} lights everywhere, please\.": "paint(hue={0})",
    rf"Fade from {HUE} to {HUE}\.": "fade({0}, {1})",
    rf"Is anyone in the {ROOM}\?": "occupied(room={0})",
    r"Call (\w+)\.": "call(who={0})",
    r"Tell (\w+) that \w+ is late\.": "message(who={0})",
}


def meaning_of(word: str) -> str:
    return word.upper() if re.fullmatch(HUE, word.lower()) else word


def judge(source: str, target: str) -> dict[str, str]:
    for pattern, template in RULES.items():
        if match := re.fullmatch(pattern, source, re.IGNORECASE):
            expected = template.format(*map(meaning_of, match.groups()))
            if target == expected:
                return {"verdict": "valid"}
            return {"verdict": "invalid", "cause": "wrong meaning", "expected": expected}
    return {"verdict": "unknown", "cause": "no rule for this sentence"}


def main() -> None:
    for line in sys.stdin.buffer:
        request = json.loads(line)
        judgements = [judge(source, target) for source, target in request["examples"]]
        print(json.dumps({"id": request["id"], "judgements": judgements}), flush=True)


if __name__ == "__main__":
    main()
