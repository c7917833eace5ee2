"""Token classification with `transformers`' Trainer, on new rows in each epoch.

python examples/tagger.py examples/travel.conll distilbert/distilbert-base-uncased
"""

import sys
from typing import Any

import datasets
import transformers

import lexsym
from lexsym.datasets import Transform
from lexsym.transformers import EpochCallback

path, model_name = sys.argv[1:]

# A table as the Hub has them: lists of tokens, and tags that are class labels.
rows = [{"tokens": row["tokens"], "tags": row["tags"]} for row in lexsym.read(path).records()]
labels = {tag[2:] for row in rows for tag in row["tags"] if tag != "O"}
names = ["O", *(f"{prefix}-{label}" for label in sorted(labels) for prefix in "BI")]
features = {
    "tokens": datasets.List(datasets.Value("string")),
    "tags": datasets.List(datasets.ClassLabel(names=names)),
}
table = datasets.Dataset.from_list(rows, datasets.Features(features))

transform = Transform(lexsym.Augmenter.fit(table, leave=0.5))
tokenizer = transformers.AutoTokenizer.from_pretrained(model_name)
seen: set[str] = set()


def collate(batch: list[dict[str, Any]]) -> Any:
    """Each piece of a token gets that token's tag."""
    words = [row["tokens"] for row in batch]
    seen.update(map(" ".join, words))
    pieces = tokenizer(words, is_split_into_words=True, padding=True)
    pieces["labels"] = [
        [-100 if word is None else row["tags"][word] for word in pieces.word_ids(at)]
        for at, row in enumerate(batch)
    ]
    return pieces.convert_to_tensors("pt")


transformers.Trainer(
    transformers.AutoModelForTokenClassification.from_pretrained(model_name, num_labels=len(names)),
    transformers.TrainingArguments(
        "tagger", num_train_epochs=4, remove_unused_columns=False, save_strategy="no"
    ),
    data_collator=collate,
    train_dataset=table.with_transform(transform),
    callbacks=[EpochCallback(transform)],
).train()
print(f"trained on {len(seen)} sentences, made from {len(table)}")
