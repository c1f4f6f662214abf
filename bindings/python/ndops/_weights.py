"""A graph's weights, by name."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from . import _arrays, _core
from ._arrays import Array
from ._names import Path, chosen_names, name_of, path_of


class Weights(Mapping[str, Array]):
    """Reading one gives a copy. Setting one copies it too, and adds it if its name is new."""

    def __init__(self, graph: _core.Graph) -> None:
        self._graph = graph
        self._names = dict.fromkeys(graph.describe()[0])

    def __len__(self) -> int:
        return len(self._names)

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._names))

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __repr__(self) -> str:
        return f"<weights {list(self)}>"

    def __getitem__(self, name: str) -> Array:
        if name not in self._names:
            raise KeyError(f"the graph has no weight {name!r}")
        return self._graph.weight(name)

    def __setitem__(self, name: str, value: Any) -> None:
        """Python's own numbers take the weight's dtype, and as a new weight floats are float32."""
        name = name_of(name, "a weight's name")
        array = _arrays.readable(value)
        if _arrays.is_literal(value):
            usual = np.float32 if array.dtype.kind == "f" else array.dtype
            dtype = self[name].dtype if name in self else usual
            array = _arrays.literal_as(array, np.dtype(dtype))
        self._graph.set_weight(name, array)
        self._names[name] = None

    def update(self, weights: Mapping[str, Any]) -> None:
        for name, value in weights.items():
            self[name] = value

    def save(self, path: Path, names: Any = None) -> None:
        """Writes them, or those that are named, as a safetensors file."""
        self._graph.save_weights(path_of(path), chosen_names(names, "the weights"))

    def load(self, path: Path, *, skip_unknown: bool = False) -> list[str]:
        """Replaces those that a safetensors file has, and gives their names."""
        return list(self._graph.load_weights(path_of(path), bool(skip_unknown)))
