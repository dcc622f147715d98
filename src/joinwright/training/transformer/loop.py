"""The training loop: seeded, validated, and resumable at any checkpoint."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import torch

from joinwright import progress
from joinwright.errors import InvalidInput
from joinwright.training.transformer.batches import Batch, batches_from
from joinwright.training.transformer.data import Data
from joinwright.training.transformer.learner import Learner
from joinwright.training.transformer.settings import Settings
from joinwright.training.transformer.state import STATE, load_state, read_record, save_state


@dataclass(frozen=True)
class Checkpoint:
    """A point on the loss curve. Losses are nats per output; `exact` is a share of outputs."""

    step: int
    samples: int
    cpu_seconds: float
    training_loss: float
    validation_loss: float
    validation_exact: float


@dataclass(frozen=True)
class Record:
    settings: Settings
    curve: list[Checkpoint]
    data: str = ""


def run(folder: Path, learner: Learner, data: Data, settings: Settings) -> Record:
    """Train up to `settings.last_step`, from the state in the folder if there is one."""
    state, curve = folder / STATE, []
    if state.exists():
        earlier = msgspec.json.decode(read_record(state), type=Record)
        settings.check_continues(earlier.settings, earlier.curve[-1].step)
        if earlier.data != data.fingerprint:
            raise InvalidInput(
                "This folder holds a run on other tables. Give the same --table files to resume "
                "it, or use a new folder."
            )
        load_state(state, learner)
        curve = earlier.curve
        progress.note(f"Resuming from step {curve[-1].step:,}.")
    last = curve[-1] if curve else Checkpoint(0, 0, 0, 0, 0, 0)
    while last.step < settings.last_step:
        started = time.process_time()
        stop = settings.next_stop(last.step)
        samples, loss = _train(learner, data, settings, last.step, stop)
        if not math.isfinite(loss):
            raise InvalidInput("The loss is no longer a number. Try a lower --learning-rate.")
        validation = validate(learner, data.validation, settings)
        seconds = last.cpu_seconds + time.process_time() - started
        last = Checkpoint(stop, last.samples + samples, seconds, loss / samples, *validation)
        curve.append(last)
        save_state(
            state, learner, msgspec.json.encode(Record(settings, curve, data.fingerprint)).decode()
        )
        if stop in settings.snapshots:
            (folder / f"step-{stop}").mkdir(exist_ok=True)
            learner.export(folder / f"step-{stop}")
        progress.note(
            f"Step {stop:,}: loss {last.training_loss:.3f}, validation loss "
            f"{last.validation_loss:.3f}, {last.validation_exact:.1%} of outputs exact."
        )
    return Record(settings, curve, data.fingerprint)


def _train(
    learner: Learner, data: Data, settings: Settings, start: int, stop: int
) -> tuple[int, float]:
    samples, total = 0, 0.0
    learner.module.train()
    for step in range(start, stop):
        if step in (start, settings.plain_steps):
            source = data.plain if step < settings.plain_steps else data.full
            stream = batches_from(step, source, settings.seed, settings.batch_bytes)
        batch = next(stream)
        torch.default_generator.manual_seed(settings.seed << 32 | step)
        with _precision(settings):
            loss = learner.losses(batch).sum()
        # A constant divisor weighs every output alike, whether its batch holds few or many.
        (loss * 20 / settings.batch_bytes).backward()
        torch.nn.utils.clip_grad_norm_(learner.module.parameters(), 1.0)
        for optimizer in learner.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = optimizer.defaults["lr"] * settings.rate_share(step)
            optimizer.step()
            optimizer.zero_grad()
        samples, total = samples + len(batch.samples), total + loss.item()
        progress.step("Training", step + 1, settings.steps)
    return samples, total


@torch.no_grad()
def validate(learner: Learner, batches: Sequence[Batch], settings: Settings) -> tuple[float, float]:
    """The mean loss, and the share of outputs whose every byte is likelier than all others."""
    learner.module.eval()
    with _precision(settings):
        losses = [learner.losses(batch).float() for batch in batches]
    totals = torch.cat([batch.sum(1) for batch in losses])
    worst = torch.cat([batch.amax(1) for batch in losses])
    return totals.mean().item(), ((-worst).exp() > 0.5).float().mean().item()


def _precision(settings: Settings) -> torch.autocast:
    return torch.autocast(torch.device(settings.device).type, torch.bfloat16, settings.bfloat16)
