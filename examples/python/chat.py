"""Chats with SmolLM2-135M-Instruct in 4 bits. Each line of the standard input is a message.

It needs `pip install huggingface_hub onnx safetensors 'tokenizers>=1'`, and fetches 270 MB the
first time.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from llama_to_onnx import Llama
from tokenizers import Tokenizer

import ndops

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
FILE = Path.home() / ".cache/ndops-examples/smollm2.onnx"
OPENING = "<|im_start|>system\nYou are a helpful assistant."
END_OF_TURN = 2
LONGEST_ANSWER = 256
REPETITION_PENALTY = 1.0


class Conversation:
    def __init__(self, model: ndops.Model) -> None:
        self.model = model
        self.length = 0
        self.cache = {port.name: np.zeros((1, 3, 0, 64), np.float32) for port in model.inputs[2:]}

    def logits_after(self, tokens: list[int]) -> np.ndarray:
        positions = range(self.length, self.length + len(tokens))
        feeds = {"tokens": np.array([tokens]), "positions": np.array([positions]), **self.cache}
        logits, *cache = self.model.run(feeds).values()

        # Fed back as it is, the cache grows in place.
        self.cache = dict(zip(self.cache, cache, strict=True))
        self.length += len(tokens)
        return np.ravel(logits)

    def answer(self, tokens: list[int]) -> Iterator[int]:
        logits = self.logits_after(tokens)

        # So small a model repeats itself if it may, and more so in 4 bits.
        penalties = np.zeros_like(logits)
        for _ in range(LONGEST_ANSWER):
            token = int(np.argmax(logits - penalties))
            if token == END_OF_TURN:
                break
            yield token
            penalties[token] += REPETITION_PENALTY
            logits = self.logits_after([token])


def model_file() -> Path:
    if not FILE.exists():
        FILE.parent.mkdir(parents=True, exist_ok=True)
        draft = FILE.with_suffix(".draft.onnx")
        onnx.save(Llama(REPOSITORY).model(), draft)
        draft.rename(FILE)
    return FILE


def main() -> None:
    conversation = Conversation(ndops.Model(model_file(), quantize="int4"))
    tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json")).compile()
    print("Type a message, and end with Ctrl-D.", file=sys.stderr)

    for line in sys.stdin:
        opening = "" if conversation.length else OPENING
        tokens = [
            *tokenizer.encode(f"{opening}<|im_end|>\n<|im_start|>user\n").ids,
            *tokenizer.encode(line.strip(), encode_special_tokens=True).ids,
            *tokenizer.encode("<|im_end|>\n<|im_start|>assistant\n").ids,
        ]

        stream = tokenizer.decode_stream()
        for token in conversation.answer(tokens):
            print(stream.step(token) or "", end="", flush=True)
        print("\n")


if __name__ == "__main__":
    main()
