"""Runs a Hugging Face ByT5 checkpoint, the kind of model that the paper fine-tunes."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from joinwright.errors import InvalidInput, MissingExtra
from joinwright.threads import thread_count
from joinwright.transformer.predictor import Prediction, Prompt
from joinwright.transformer.serializer import EOS, MAX_BYTES, detokenize, serialize

try:
    import torch
    from transformers import T5ForConditionalGeneration
except ImportError as error:
    raise MissingExtra("A ByT5 checkpoint", "train") from error

# ByT5 numbers its padding, its end and its unknown token first, and then the 256 bytes.
PADDING_ID, END_ID, FIRST_BYTE_ID = 0, 1, 3
_PROMPTS_AT_ONCE = 16


def load_byt5(name: str | Path) -> Any:
    """A checkpoint in a folder or on the Hugging Face Hub."""
    # Or transformers sends the model's name and the user's token to a conversion service.
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    try:
        model = T5ForConditionalGeneration.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise InvalidInput(f"{name} cannot be loaded as a ByT5 checkpoint: {error}") from error
    if not 256 + FIRST_BYTE_ID <= model.config.vocab_size <= 512:
        raise InvalidInput(f"{name} does not read bytes. Give a ByT5 checkpoint.")
    return model


def token_ids(rows: Sequence[bytes], padding: int = PADDING_ID) -> torch.Tensor:
    ids = [torch.tensor([*(byte + FIRST_BYTE_ID for byte in row), END_ID]) for row in rows]
    return torch.nn.utils.rnn.pad_sequence(ids, batch_first=True, padding_value=padding)


class ByT5Predictor:
    max_bytes = MAX_BYTES

    def __init__(self, folder: Path) -> None:
        self._model = load_byt5(folder).to("cuda" if torch.cuda.is_available() else "cpu")

    def predict(self, prompts: Sequence[Prompt]) -> list[Prediction | None]:
        starts = range(0, len(prompts), _PROMPTS_AT_ONCE)
        threads = torch.get_num_threads()
        torch.set_num_threads(min(threads, thread_count()))
        try:
            return [p for n in starts for p in self._generate(prompts[n : n + _PROMPTS_AT_ONCE])]
        finally:
            torch.set_num_threads(threads)

    def _generate(self, prompts: Sequence[Prompt]) -> list[Prediction | None]:
        ids = token_ids([serialize(prompt) for prompt in prompts]).to(self._model.device)
        made = self._model.generate(
            ids,
            attention_mask=ids != PADDING_ID,
            max_new_tokens=MAX_BYTES + 1,
            do_sample=False,
            num_beams=1,
            output_scores=True,
            return_dict_in_generate=True,
        )
        chances = torch.stack(made.scores, 1).softmax(-1).amax(-1)
        return list(map(_prediction, made.sequences[:, 1:].tolist(), chances))


def _prediction(ids: list[int], chances: torch.Tensor) -> Prediction | None:
    if END_ID not in ids:
        return None
    length = ids.index(END_ID)
    # Any other special token becomes a marker, which is not text.
    tokens = (n - FIRST_BYTE_ID if 0 <= n - FIRST_BYTE_ID < 256 else EOS for n in ids[:length])
    text = detokenize(bytes(tokens))
    return None if text is None else Prediction(text, chances[: length + 1].prod().item())
