"""A Hugging Face encoder-decoder, such as T5 or BART, as a model to probe.

lexsym probe test.tsv --timeout 300 --model-program 'python3 examples/hugging_face_model.py MODEL'

It needs PyTorch and transformers. In Python, give a `HuggingFaceModel` to `lexsym.probe`.
"""

import argparse
import contextlib
import json
import sys
from typing import Any

import transformers


class HuggingFaceModel:
    def __init__(self, name: str, *, prefix: str = "", limit: int = 256) -> None:
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name)
        self.network: Any = transformers.AutoModelForSeq2SeqLM.from_pretrained(name)
        self.prefix, self.limit = prefix, limit

    def __call__(self, sources: list[str]) -> list[str]:
        prompts = [self.prefix + source for source in sources]
        inputs = self.tokenizer(prompts, padding=True, return_tensors="pt")
        # A model that samples would break pairs by chance.
        outputs = self.network.generate(**inputs, max_new_tokens=self.limit, do_sample=False)
        return list(self.tokenizer.batch_decode(outputs, skip_special_tokens=True))


def main() -> None:
    parser = argparse.ArgumentParser(description="Answers the requests of `lexsym probe`.")
    parser.add_argument("model", help="a name on the hub, or a folder")
    parser.add_argument("--prefix", default="", help="a text to put before each source")
    parser.add_argument("--limit", type=int, default=256, help="the most tokens in an answer")
    arguments, replies = parser.parse_args(), sys.stdout
    # Anything else on standard output would be taken for a reply.
    with contextlib.redirect_stdout(sys.stderr):
        model = HuggingFaceModel(arguments.model, prefix=arguments.prefix, limit=arguments.limit)
        for line in sys.stdin.buffer:
            request = json.loads(line)
            reply = {"id": request["id"], "targets": model(request["sources"])}
            print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
