"""Spells a Llama-style language model from Hugging Face in ONNX's operators.

The graph takes `tokens` [1, N], their `positions` and the cache `past0`, `past1`, … It gives the
logits of the next token and the longer cache.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file


class Llama:
    def __init__(self, repository: str) -> None:
        self.config = json.loads(Path(hf_hub_download(repository, "config.json")).read_bytes())
        self.weights = load_file(hf_hub_download(repository, "model.safetensors"))
        self.head_width = self.config["hidden_size"] // self.config["num_attention_heads"]
        self.nodes: list[onnx.NodeProto] = []

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def weight(self, layer: str) -> str:
        """The file keeps the checkpoint's 16 bits, and so does ndops."""
        return self.add("Cast", f"model.{layer}.weight", to=TensorProto.FLOAT)

    def linear(self, x: str, layer: str) -> str:
        return self.add("MatMul", x, self.add("Transpose", self.weight(layer)))

    def norm(self, x: str, layer: str) -> str:
        epsilon = self.config["rms_norm_eps"]
        return self.add("RMSNormalization", x, self.weight(layer), epsilon=epsilon)

    def attention(self, x: str, k: int) -> str:
        heads, key_heads = self.config["num_attention_heads"], self.config["num_key_value_heads"]
        query, key, value = (self.linear(x, f"layers.{k}.self_attn.{part}_proj") for part in "qkv")
        query = self.add("RotaryEmbedding", query, "cos", "sin", "positions", num_heads=heads)
        key = self.add("RotaryEmbedding", key, "cos", "sin", "positions", num_heads=key_heads)

        inputs = [query, key, value, "", f"past{2 * k}", f"past{2 * k + 1}"]
        y = self.add("Attention", *inputs, is_causal=1, q_num_heads=heads, kv_num_heads=key_heads)
        self.nodes[-1].output.extend([f"present{2 * k}", f"present{2 * k + 1}"])
        return self.linear(y, f"layers.{k}.self_attn.o_proj")

    def feed_forward(self, x: str, k: int) -> str:
        gate, up = (self.linear(x, f"layers.{k}.mlp.{part}_proj") for part in ("gate", "up"))
        gated = self.add("Mul", self.add("Mul", gate, self.add("Sigmoid", gate)), up)
        return self.linear(gated, f"layers.{k}.mlp.down_proj")

    def logits(self) -> str:
        table = self.weight("embed_tokens")
        x = self.add("Gather", table, "tokens")
        for k in range(self.config["num_hidden_layers"]):
            normed = self.norm(x, f"layers.{k}.input_layernorm")
            x = self.add("Add", x, self.attention(normed, k))
            normed = self.norm(x, f"layers.{k}.post_attention_layernorm")
            x = self.add("Add", x, self.feed_forward(normed, k))

        last = self.add("Gather", x, self.add("Constant", value_int=-1), axis=1)
        return self.add("MatMul", self.norm(last, "norm"), self.add("Transpose", table))

    def model(self) -> onnx.ModelProto:
        speeds = self.config["rope_theta"] ** -(np.arange(0, self.head_width, 2) / self.head_width)
        angles = np.outer(np.arange(self.config["max_position_embeddings"]), speeds)
        tables = {"cos": np.cos(angles).astype("float32"), "sin": np.sin(angles).astype("float32")}

        port = helper.make_tensor_value_info
        inputs = [port(name, TensorProto.INT64, [1, "new"]) for name in ("tokens", "positions")]
        outputs = [port(self.logits(), TensorProto.FLOAT, [1, self.config["vocab_size"]])]
        heads, width = self.config["num_key_value_heads"], self.head_width
        for k in range(2 * self.config["num_hidden_layers"]):
            inputs.append(port(f"past{k}", TensorProto.FLOAT, [1, heads, "past", width]))
            outputs.append(port(f"present{k}", TensorProto.FLOAT, [1, heads, "all", width]))

        arrays = self.weights | tables
        weights = [numpy_helper.from_array(array, name) for name, array in arrays.items()]
        graph = helper.make_graph(self.nodes, "llama", inputs, outputs, weights)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 23)])
