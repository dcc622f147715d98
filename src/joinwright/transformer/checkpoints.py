"""Finds the predictor that a `model` argument names."""

from functools import cache
from os import PathLike
from pathlib import Path

from joinwright.errors import InvalidInput
from joinwright.llm import LLM
from joinwright.transformer.llm_predictor import LLMPredictor
from joinwright.transformer.predictor import Predictor

Model = str | PathLike[str] | Predictor | LLM
SHIPPED = Path(__file__).parent / "weights"


def load_predictor(model: Model = "transformer") -> Predictor:
    """The shipped model for "transformer", a folder's checkpoint, an LLM, or a predictor."""
    if isinstance(model, Predictor):
        return model
    if isinstance(model, LLM):
        return LLMPredictor(model)
    if model == "transformer":
        return _shipped()
    if isinstance(model, str | PathLike):
        if is_network(Path(model)):
            return _network(Path(model))
        if Path(model, "config.json").is_file():
            from joinwright.transformer.byt5 import ByT5Predictor

            return ByT5Predictor(Path(model))
    raise InvalidInput(
        f"{model!r} is not a model. Give 'auto', 'rules', 'transformer', an LLM, or a folder that "
        "`joinwright train` wrote."
    )


def is_network(folder: Path) -> bool:
    return (folder / "encoder.onnx").is_file()


@cache
def _shipped() -> Predictor:
    return _network(SHIPPED)


def _network(folder: Path) -> Predictor:
    from joinwright.transformer.onnx_predictor import OnnxPredictor

    return OnnxPredictor(folder)
