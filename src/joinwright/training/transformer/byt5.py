"""Fine-tunes a Hugging Face ByT5 checkpoint, as the DTT paper does."""

import torch
from torch import Tensor
from torch.nn import functional

from joinwright.training.transformer.batches import Batch
from joinwright.training.transformer.learner import Learner
from joinwright.transformer.byt5 import PADDING_ID, load_byt5, token_ids
from joinwright.transformer.serializer import serialize, tokenize

_IGNORED = -100


def byt5_learner(name: str, rate: float, device: str) -> Learner:
    model = load_byt5(name).float().to(device)

    def losses(batch: Batch) -> Tensor:
        ids = token_ids([serialize(sample.prompt) for sample in batch.samples]).to(device)
        outputs = [tokenize(sample.output) for sample in batch.samples]
        wanted = token_ids(outputs, _IGNORED).to(device)
        logits = model(input_ids=ids, attention_mask=ids != PADDING_ID, labels=wanted).logits
        return functional.cross_entropy(logits.transpose(1, 2), wanted, reduction="none")

    return Learner(
        model, [torch.optim.AdamW(model.parameters(), rate)], losses, model.save_pretrained
    )
