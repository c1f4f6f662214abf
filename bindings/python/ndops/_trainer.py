"""Training a graph's weights."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, Literal, overload

from . import _core
from ._graph import Graph, finish
from ._names import Path, chosen_names, name_of, names_of, path_of


class _Setting:
    """A number that the library keeps under the attribute's name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, trainer: "Trainer | None", owner: type) -> float:
        return self if trainer is None else trainer._trainer.get(self._name)  # type: ignore[return-value]

    def __set__(self, trainer: "Trainer", value: float) -> None:
        if not isinstance(value, Real):
            raise TypeError(f"{self._name} must be a number, got {type(value).__name__}")
        trainer._trainer.set(self._name, float(value))


class Trainer:
    """Lowers the sum of `loss` by changing the graph's weights in place, as torch.optim would.

    By default it trains the weights that the loss depends on, but for integers, masks and batch
    norm's statistics. The settings are attributes too, and may change between steps.
    """

    # A misspelt setting is an error.
    __slots__ = ("_graph", "_trainer", "_workspace")

    learning_rate = _Setting()
    weight_decay = _Setting()
    max_gradient_norm = _Setting()
    momentum = _Setting()
    beta1 = _Setting()
    beta2 = _Setting()
    epsilon = _Setting()

    def __init__(
        self,
        graph: Graph,
        loss: str,
        optimizer: Literal["sgd", "adam", "adamw"] = "adamw",
        *,
        weights: Iterable[str] | None = None,
        **settings: float,
    ) -> None:
        if not isinstance(graph, Graph):
            raise TypeError(f"a trainer needs a Graph, got {type(graph).__name__}")

        self._graph, self._workspace = graph, _core.Workspace()
        self._trainer = _core.Trainer(
            graph._graph,
            name_of(loss, "the loss"),
            name_of(optimizer, "the optimizer"),
            chosen_names(weights, "the weights"),
        )
        known = [name for name, each in vars(Trainer).items() if isinstance(each, _Setting)]
        for name, value in settings.items():
            if name not in known:
                raise TypeError(f"there is no setting '{name}', only {', '.join(known)}")
            setattr(self, name, value)

    @property
    def weights(self) -> tuple[str, ...]:
        """The names of those that it trains."""
        return self._trainer.weights()

    @property
    def step_count(self) -> int:
        return int(self._trainer.get("step_count"))

    @property
    def gradient_norm(self) -> float:
        """That of the latest step, before clipping."""
        return self._trainer.get("gradient_norm")

    @overload
    def step(self, inputs: Mapping[str, Any] | None = None) -> float: ...
    @overload
    def step(self, inputs: Mapping[str, Any] | None, outputs: Iterable[str]) -> list[Any]: ...

    def step(
        self, inputs: Mapping[str, Any] | None = None, outputs: Iterable[str] | None = None
    ) -> float | list[Any]:
        """Updates the weights, and gives the loss, or a list of it and `outputs`, from before that.

        A step that fails changes nothing. One whose loss or gradient is not finite fails.
        """
        names = [] if outputs is None else names_of(outputs, "the outputs")
        arrays = self._graph._arrays_for(inputs)
        loss, results = self._trainer.step(self._workspace, arrays, names)
        return loss if outputs is None else [loss, *finish(results, inputs, arrays)]

    def save(self, path: Path) -> None:
        """Writes the trained weights, and all else that resuming to the same bits takes."""
        self._trainer.save(path_of(path))

    def load(self, path: Path) -> None:
        """Resumes, settings included, from a trainer with the same optimizer and weights."""
        self._trainer.load(path_of(path))

    def __reduce__(self) -> str:
        raise TypeError("a Trainer cannot be copied or pickled: use its save and load")
