"""The ONNX files of the model benchmarks: as published, or else exported once by PyTorch."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from huggingface_hub import hf_hub_download

MINILM = "Xenova/all-MiniLM-L6-v2"
SMOLLM2 = "HuggingFaceTB/SmolLM2-135M-Instruct"
CACHE = Path.home() / ".cache/ndops-benchmarks"


def minilm() -> Path:
    return Path(hf_hub_download(MINILM, "onnx/model.onnx"))


def minilm_int8() -> Path:
    return Path(hf_hub_download(MINILM, "onnx/model_quantized.onnx"))


def resnet18() -> Path:
    return exported("resnet18", export_resnet18)


def dinov2() -> Path:
    return exported("dinov2", export_dinov2)


def smollm2() -> Path:
    return exported("smollm2", export_smollm2)


def exported(name: str, export: Callable[[Any, Path], None]) -> Path:
    folder = CACHE / name
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=CACHE) as temporary:
            draft = Path(temporary, name)
            draft.mkdir()
            export(import_module("torch"), draft / "model.onnx")
            draft.rename(folder)
    return folder / "model.onnx"


def export_image_model(torch: Any, network: Any, path: Path) -> None:
    torch.onnx.export(
        network.eval(),
        (torch.zeros(2, 3, 224, 224),),
        path,
        input_names=["images"],
        dynamic_shapes=({0: "batch"},),
        verbose=False,
    )


def export_resnet18(torch: Any, path: Path) -> None:
    network = import_module("torchvision.models").resnet18()
    weights = hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors")
    network.load_state_dict(import_module("safetensors.torch").load_file(weights))
    export_image_model(torch, network, path)


def export_dinov2(torch: Any, path: Path) -> None:
    network = import_module("transformers").AutoModel.from_pretrained("facebook/dinov2-small")
    export_image_model(torch, network, path)


def export_smollm2(torch: Any, path: Path) -> None:
    """Its inputs are the tokens, a mask and the cache, and its outputs the logits and the cache."""
    transformers = import_module("transformers")
    network = transformers.AutoModelForCausalLM.from_pretrained(SMOLLM2, dtype=torch.float32)
    config = network.config

    class Decoder(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.network = network

        def forward(self, tokens: Any, mask: Any, past: list[Any]) -> list[Any]:
            cache = transformers.DynamicCache()
            for layer in range(config.num_hidden_layers):
                cache.update(past[2 * layer], past[2 * layer + 1], layer)
            logits = self.network(tokens, attention_mask=mask, past_key_values=cache).logits
            return [logits, *(part for each in cache.layers for part in (each.keys, each.values))]

    parts = range(2 * config.num_hidden_layers)
    past = [torch.zeros(1, config.num_key_value_heads, 5, config.head_dim) for _ in parts]
    varies = torch.export.Dim.DYNAMIC
    torch.onnx.export(
        Decoder().eval(),
        (torch.ones(1, 3, dtype=torch.int64), torch.ones(1, 8, dtype=torch.int64), past),
        path,
        input_names=["tokens", "mask", *(f"past{k}" for k in parts)],
        output_names=["logits", *(f"present{k}" for k in parts)],
        dynamic_shapes=({1: varies}, {1: varies}, [{2: "past"} for _ in parts]),
        verbose=False,
    )
