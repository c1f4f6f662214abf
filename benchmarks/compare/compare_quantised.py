"""Speed, memory and loss of accuracy with each value of `quantize`, for docs/models.md.

The text is the prose of the project's own manual, which neither model has been trained on.
"""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import model_files
import numpy as np
import workloads
from compare import in_own_process
from compare_models import print_row
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from runtimes import Run, with_ndops

MODES = {"float32": None, "int8": "int8", "int4": "int4"}
DOCS = Path(__file__).resolve().parents[2] / "docs"
SENTENCES = 500
PASSAGES = 16
PASSAGE_TOKENS = 256


def paragraphs() -> list[str]:
    manual = "\n\n".join(path.read_text("utf-8") for path in sorted(DOCS.glob("*.md")))
    blocks = re.sub(r"```.*?```", "", manual, flags=re.DOTALL).split("\n\n")
    return [" ".join(block.split()) for block in blocks if block.lstrip()[:1].isalpha()]


def encode(repository: str, texts: list[str]) -> list[NDArray[np.int64]]:
    file = hf_hub_download(repository, "tokenizer.json")
    tokenizer = import_module("transformers").PreTrainedTokenizerFast(tokenizer_file=file)
    return [np.array([ids]) for ids in tokenizer(texts)["input_ids"]]


def embeddings(run: Run, sentences: list[NDArray[np.int64]]) -> NDArray[Any]:
    means = np.array([run(workloads.encoder_feeds(ids))[0][0].mean(axis=0) for ids in sentences])
    units: NDArray[Any] = means / np.linalg.norm(means, axis=1, keepdims=True)
    return units


def nearest_neighbours(vectors: NDArray[Any]) -> Any:
    return np.argmax(vectors @ vectors.T - 2 * np.eye(len(vectors)), axis=1)


def predictions(run: Run, passages: NDArray[np.int64]) -> tuple[float, NDArray[Any]]:
    """The perplexity, and the likeliest next token at each place."""
    surprises, choices = [], []
    for ids in passages:
        logits = run(workloads.decoder_feeds(ids[None]))[0][0, :-1]
        logits -= logits.max(axis=1, keepdims=True)
        surprises.append(np.log(np.exp(logits).sum(axis=1)) - logits[range(len(logits)), ids[1:]])
        choices.append(logits.argmax(axis=1))
    return float(np.exp(np.mean(surprises))), np.array(choices)


def speed_and_memory(workload: workloads.Workload, quantize: str | None) -> workloads.Measurement:
    runtime = partial(with_ndops, quantize)
    return in_own_process(workloads.measure, workload, workload.file(), runtime)


def evaluate(task: Callable[[Run, Any], Any], path: Path, quantize: str | None, text: Any) -> Any:
    return task(with_ndops(quantize)(path), text)


def show_minilm() -> None:
    prose = re.split(r"(?<=\.) (?=[A-Z])", " ".join(paragraphs()))
    chosen = [each for each in dict.fromkeys(prose) if 30 < len(each) < 400][:SENTENCES]
    sentences = encode(model_files.MINILM, chosen)

    speeds = ["10 queries, ms", "16×96 tokens, ms", "Peak MB"]
    print_row("MiniLM", *speeds, "Mean cosine", "Least cosine", "Same nearest neighbour")
    print_row("---", *["--:"] * 6)
    exact = None
    for name, quantize in MODES.items():
        queries = speed_and_memory(workloads.QUERIES, quantize)
        batch = speed_and_memory(workloads.BATCH, quantize)
        vectors = in_own_process(evaluate, embeddings, model_files.minilm(), quantize, sentences)
        exact = vectors if exact is None else exact
        cosines = (vectors * exact).sum(axis=1)
        print_row(
            name,
            f"{queries.seconds * 1e3:.1f}",
            f"{batch.seconds * 1e3:.0f}",
            f"{queries.peak_bytes / 1e6:.0f}",
            f"{cosines.mean():.4f}",
            f"{cosines.min():.4f}",
            f"{np.mean(nearest_neighbours(vectors) == nearest_neighbours(exact)):.1%}",
        )
    print(f"\nAgainst float32's embeddings of {len(sentences)} sentences.\n")


def show_smollm2() -> None:
    (ids,) = encode(model_files.SMOLLM2, ["\n\n".join(paragraphs())])
    passages = ids[0, : PASSAGES * PASSAGE_TOKENS].reshape(PASSAGES, PASSAGE_TOKENS)

    speeds = ["Prompt, tokens/s", "Generation, tokens/s", "Peak MB"]
    print_row("SmolLM2", *speeds, "Perplexity", "Same next token")
    print_row("---", *["--:"] * 5)
    exact = None
    for name, quantize in MODES.items():
        prompt = speed_and_memory(workloads.PROMPT, quantize)
        generation = speed_and_memory(workloads.GENERATION, quantize)
        perplexity, choices = in_own_process(
            evaluate, predictions, model_files.smollm2(), quantize, passages
        )
        exact = choices if exact is None else exact
        print_row(
            name,
            f"{workloads.PROMPT_TOKENS / prompt.seconds:.0f}",
            f"{workloads.GENERATED_TOKENS / generation.seconds:.0f}",
            f"{generation.peak_bytes / 1e6:.0f}",
            f"{perplexity:.1f}",
            f"{np.mean(choices == exact):.1%}",
        )
    print(f"\nAgainst float32's choices in {PASSAGES} passages of {PASSAGE_TOKENS} tokens.\n")


def main() -> None:
    shows = {"minilm": show_minilm, "smollm2": show_smollm2}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", choices=shows, help="only this one")
    chosen = parser.parse_args().model
    for name in [chosen] if chosen else shows:
        shows[name]()


if __name__ == "__main__":
    main()
