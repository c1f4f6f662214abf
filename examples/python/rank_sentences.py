"""Ranks sentences by how well they answer a question, with all-MiniLM-L6-v2.

It needs `pip install huggingface_hub 'tokenizers>=1'`, and fetches 90 MB the first time.
"""

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Padding, Tokenizer

import ndops

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
QUESTION = "How do I bake bread?"
SENTENCES = [
    "The train to Lyon leaves at noon.",
    "Knead the dough, let it rise, and put it in a hot oven.",
    "Butter keeps for weeks in the fridge.",
]


def embed(
    model: ndops.Model, tokenizer: CompiledTokenizer, texts: list[str]
) -> NDArray[np.float32]:
    """A unit vector for each text: the direction of the mean of its tokens' vectors."""
    encodings = tokenizer.encode_batch(texts)
    ids = np.array([each.ids for each in encodings])
    mask = np.array([each.attention_mask for each in encodings])

    inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
    tokens = model.run(inputs)["last_hidden_state"]

    sums: NDArray[np.float32] = tokens.sum(axis=1, where=mask[:, :, None] == 1)
    sums /= np.linalg.norm(sums, axis=1, keepdims=True)
    return sums


def main() -> None:
    model = ndops.Model(hf_hub_download(REPOSITORY, "onnx/model.onnx"))
    tokenizer = Tokenizer.from_pretrained(REPOSITORY)
    tokenizer.padding = Padding()

    vectors = embed(model, tokenizer.compile(), [QUESTION, *SENTENCES])
    scores = vectors[1:] @ vectors[0]
    for k in np.argsort(-scores):
        print(f"{scores[k]:5.2f}  {SENTENCES[k]}")


if __name__ == "__main__":
    main()
