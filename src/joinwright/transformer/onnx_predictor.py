"""Runs our own network with ONNX Runtime, by greedy decoding."""

from collections.abc import Sequence
from itertools import chain, groupby
from pathlib import Path

import numpy as np
import onnxruntime

from joinwright.errors import InvalidInput
from joinwright.threads import in_parallel
from joinwright.transformer import reading, writing
from joinwright.transformer.predictor import Prediction, Prompt
from joinwright.transformer.serializer import EOS, MAX_BYTES, SOS, detokenize, spellings

# Memory grows with the pairs of prompt bytes in a batch: about 200 bytes for each.
_PAIRS_AT_ONCE = 300_000


class OnnxPredictor:
    max_bytes = MAX_BYTES

    def __init__(self, folder: Path) -> None:
        self._encoder = _session(folder / "encoder.onnx")
        self._decoder = _session(folder / "decoder.onnx")
        self._decoder_inputs = self._decoder.get_inputs()

    def predict(self, prompts: Sequence[Prompt]) -> list[Prediction | None]:
        spelled = [spellings(prompt) for prompt in prompts]
        lengths = [-(-len(tokens) // 16) * 16 for tokens, _, _ in spelled]
        batches = []
        by_length = sorted(range(len(prompts)), key=lengths.__getitem__)
        for length, group in groupby(by_length, lengths.__getitem__):
            rows, size = list(group), max(1, _PAIRS_AT_ONCE // length**2)
            batches += [rows[start : start + size] for start in range(0, len(rows), size)]

        def answer(batch: list[int]) -> list[Prediction | None]:
            return self._generate(reading.read([spelled[row] for row in batch], lengths[batch[0]]))

        answers = chain.from_iterable(in_parallel(answer, batches))
        found = dict(zip(by_length, answers, strict=True))
        return [found[row] for row in range(len(prompts))]

    def _generate(self, prompts: reading.Reading) -> list[Prediction | None]:
        count = len(prompts.facts)
        memory = self._encoder.run(None, {"traits": prompts.traits, "relations": prompts.relations})
        past = [
            np.zeros((count, slot.shape[1], 0, slot.shape[3]), np.float32)
            for slot in self._decoder_inputs
            if slot.name.startswith("past")
        ]
        draft, rows = writing.begin(prompts), np.arange(count)
        tokens, probabilities = np.full(count, SOS, np.uint8), np.ones(count)
        written = np.zeros((count, MAX_BYTES + 1), np.uint8)
        for step in range(MAX_BYTES + 1):
            inputs = (draft.spellings, *writing.write(draft, tokens[:, None]), *memory, *past)
            names = (slot.name for slot in self._decoder_inputs)
            chances, *past = self._decoder.run(None, dict(zip(names, inputs, strict=True)))
            ended = tokens == EOS
            tokens = np.where(ended, EOS, chances[:, 0].argmax(1)).astype(np.uint8)
            probabilities[rows] *= np.where(ended, 1, chances[:, 0].max(1))
            written[rows, step] = tokens
            going = tokens != EOS
            if not going.any():
                break
            # Dropping the finished rows copies the rest, so it waits until it is worth that.
            if going.mean() <= 0.6:
                draft = writing.Draft(*(array[going] for array in draft))
                rows, tokens = rows[going], tokens[going]
                memory, past = [array[going] for array in memory], [array[going] for array in past]
        return [
            _prediction(row.tobytes(), p) for row, p in zip(written, probabilities, strict=True)
        ]


def _prediction(tokens: bytes, probability: float) -> Prediction | None:
    output, ended, _ = tokens.partition(bytes([EOS]))
    text = detokenize(output) if ended else None
    return None if text is None else Prediction(text, min(float(probability), 1.0))


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Threads share out whole batches. Within one, their number would change how sums round.
    options.intra_op_num_threads = 1
    try:
        return onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise InvalidInput(
            f"{path} cannot be loaded: {error} Make the checkpoint again with `joinwright train`."
        ) from error
