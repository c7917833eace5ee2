"""New conversations with tool calls, checked, and tokenised for a chat model.

python examples/chat.py examples/chats.jsonl HuggingFaceTB/SmolLM2-135M-Instruct
"""

import sys

import transformers

import lexsym

path, model_name = sys.argv[1:]

train = lexsym.read(path)
more = lexsym.Augmenter.fit(train).generate()
print(more.summary)

# With no spec, nothing can call a row valid. What breaks an invariant of `train` is invalid.
verdicts = lexsym.verify(more, against=train)
assert verdicts.invalid == 0, verdicts

tokenizer = transformers.AutoTokenizer.from_pretrained(model_name)
texts = [
    tokenizer.apply_chat_template(row["messages"], tools=row.get("tools"), tokenize=False)
    for row in more.records()
]
print(texts[0])
print(f"{len(texts)} conversations of {sum(map(len, tokenizer(texts).input_ids))} tokens")
