"""Fine-tunes all-MiniLM-L6-v2 to route a shop's messages, and saves it as classifier.onnx.

It needs `pip install huggingface_hub 'tokenizers>=1' tqdm`, and fetches 90 MB the first time.
messages.tsv was written and labelled by a language model. classify.c serves the result:

    python fine_tune.py
    cc classify.c -o classify $(pkg-config --cflags --libs ndops-c)
    ./classify classifier.onnx $(cat question.txt)
"""

from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Padding, Tokenizer
from tqdm import tqdm

import ndops

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
CLASSES = ["billing", "delivery", "account", "product"]
QUESTION = "The courier never showed up with my box."
WIDTH, BATCH, EPOCHS, LEARNING_RATE = 384, 8, 3, 2e-4

Example = tuple[str, str]


def inputs_for(
    tokenizer: CompiledTokenizer, examples: list[Example]
) -> dict[str, NDArray[np.int64]]:
    encodings = tokenizer.encode_batch([text for _, text in examples])
    ids = np.array([each.ids for each in encodings])
    return {
        "input_ids": ids,
        "attention_mask": np.array([each.attention_mask for each in encodings]),
        "token_type_ids": np.zeros_like(ids),
        "labels": np.array([CLASSES.index(label) for label, _ in examples]),
    }


def add_classifier(graph: ndops.Graph) -> None:
    """A linear layer on the first token's vector, and its loss."""
    graph.weights["head.weight"] = np.zeros((WIDTH, len(CLASSES)), np.float32)
    graph.weights["head.bias"] = np.zeros(len(CLASSES), np.float32)

    first = graph.call("take", "last_hidden_state", 0, axis=1)
    logits = graph.call("xw_plus_b", first, "head.weight", "head.bias")
    graph.add("probabilities", "softmax", logits)

    losses = graph.call("sparse_softmax_cross_entropy_loss_with_logits", "labels", logits)
    graph.add("loss", "reduce_mean", losses)


def train(graph: ndops.Graph, tokenizer: CompiledTokenizer, examples: list[Example]) -> None:
    generator = np.random.default_rng(0)
    order = [k for _ in range(EPOCHS) for k in generator.permutation(len(examples))]
    batches = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]

    trainer = ndops.Trainer(graph, "loss", "adamw", weight_decay=0.01, max_gradient_norm=1)
    with tqdm(batches, unit="step") as progress:
        for batch in progress:
            trainer.learning_rate = LEARNING_RATE * (1 - trainer.step_count / len(batches))
            loss = trainer.step(inputs_for(tokenizer, [examples[k] for k in batch]))
            progress.set_postfix(loss=f"{loss:.3f}")


def main() -> None:
    lines = Path(__file__).with_name("messages.tsv").read_text(encoding="utf-8").splitlines()
    examples = [(label, text) for label, text in (line.split("\t") for line in lines)]
    held_out = examples[::5]

    source = Tokenizer.from_pretrained(REPOSITORY)
    source.padding = Padding()
    tokenizer = source.compile()

    graph = ndops.Graph.load(hf_hub_download(REPOSITORY, "onnx/model.onnx"))
    add_classifier(graph)
    train(graph, tokenizer, [each for each in examples if each not in held_out])

    inputs = inputs_for(tokenizer, held_out)
    right = np.sum(graph.run("probabilities", inputs).argmax(axis=1) == inputs["labels"])
    print(f"{right} of {len(held_out)} held-out messages are routed correctly")

    graph.save("classifier.onnx", outputs=["probabilities"])
    [question] = tokenizer.encode_batch([QUESTION])
    Path("question.txt").write_text(" ".join(map(str, question.ids)))


if __name__ == "__main__":
    main()
